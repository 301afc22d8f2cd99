CENTS = 100


def to_cents(units: int) -> int:
    return units * CENTS
