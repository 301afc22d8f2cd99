# @ requires alphabet != ""
# @ ghost_ensures raised("ValueError") <==> not written_in(number, alphabet)
# @ ghost_ensures result == luhn_sum(digits(number, alphabet), len(alphabet)) % len(alphabet)
def checksum(number: str, alphabet: str = ...) -> int: ...

# @ requires alphabet != ""
# @ ghost_ensures raised("InvalidFormat") <==> number == "" or not written_in(number, alphabet)
# @ ghost_ensures raised("InvalidChecksum") <==> written_in(number, alphabet) and checksum(number, alphabet) != 0
# @ ensures result == number
def validate(number: str, alphabet: str = ...) -> str: ...

# @ requires alphabet != ""
# @ ghost_ensures result <==> number != "" and written_in(number, alphabet) and checksum(number, alphabet) == 0
def is_valid(number: str, alphabet: str = ...) -> bool: ...

# @ requires alphabet != "" and all(c in alphabet for c in number)
# @ requires forall i in range(len(alphabet)) :: alphabet.index(alphabet[i]) == i
# @ ensures len(result) == 1 and checksum(number + result, alphabet) == 0
def calc_check_digit(number: str, alphabet: str = ...) -> str:
    # @ proof check_digit_completes(number, alphabet, checksum(number + alphabet[0], alphabet))
    ...
