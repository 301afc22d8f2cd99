def written_in(number: str, alphabet: str) -> bool:
    return all(c in alphabet for c in number)


# @ requires written_in(number, alphabet)
def digits(number: str, alphabet: str) -> list[int]:
    return [alphabet.index(c) for c in reversed(number)]


# @ requires base > 0
def luhn_sum(ds: list[int], base: int) -> int:
    """Every second digit is doubled, and the digits of the double are added."""
    return sum(ds[::2]) + sum(2 * d // base + 2 * d % base for d in ds[1::2])


# @ requires base > 0 and len(a) == len(b) > 0 and forall i in range(1, len(a)) :: a[i] == b[i]
# @ ensures luhn_sum(a, base) - a[0] == luhn_sum(b, base) - b[0]
def lowest_counts_once(a: list[int], b: list[int], base: int) -> None:
    assert [2 * d // base + 2 * d % base for d in a[1::2]] == [2 * d // base + 2 * d % base for d in b[1::2]]
    assert a[::2] == [a[0]] + b[::2][1:]
    assert b[::2] == [b[0]] + b[::2][1:]


# @ requires base > 0 and completed == total + (base - total % base if total % base > 0 else 0)
# @ ensures completed % base == 0
def completes(total: int, completed: int, base: int) -> None:
    if total % base > 0:
        assert completed == base * (total // base + 1)


# @ requires written_in(number, alphabet) and alphabet != "" and ck == checksum(number + alphabet[0], alphabet)
# @ requires alphabet.index(alphabet[-ck]) == (len(alphabet) - ck if ck > 0 else 0)
# @ ensures checksum(number + alphabet[-ck], alphabet) == 0
def check_digit_completes(number: str, alphabet: str, ck: int) -> None:
    a, b = digits(number + alphabet[-ck], alphabet), digits(number + alphabet[0], alphabet)
    assert a[0] == alphabet.index(alphabet[-ck]) and b[0] == 0
    lowest_counts_once(a, b, len(alphabet))
    completes(luhn_sum(b, len(alphabet)), luhn_sum(a, len(alphabet)), len(alphabet))
