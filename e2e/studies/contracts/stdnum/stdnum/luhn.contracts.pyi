# @ requires alphabet == "0123456789"
# @ ensures raised("ValueError") <==> not all(c in alphabet for c in number)
# @ ensures 0 <= result < 10
def checksum(number: str, alphabet: str = ...) -> int: ...

# @ requires alphabet == "0123456789"
# @ ensures raised("InvalidFormat") <==> not (number and all(c in alphabet for c in number))
# @ ensures raised("InvalidChecksum") <==> number != "" and all(c in alphabet for c in number) and checksum(number) != 0
# @ ensures result == number
def validate(number: str, alphabet: str = ...) -> str: ...

# @ requires alphabet == "0123456789"
# @ ensures result <==> number != "" and all(c in alphabet for c in number) and checksum(number) == 0
def is_valid(number: str, alphabet: str = ...) -> bool: ...
