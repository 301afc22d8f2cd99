"""A proof that relies on a contract in another package."""

from examples.money.cents import share

TAX_PERCENT = 20


# @ requires gross >= 0
# @ ensures result[0] + result[1] == gross
# @ ensures result[0] >= 0 and result[1] >= 0
def withhold(gross: int) -> tuple[int, int]:
    """Splits a payment into what is paid out and what is kept as tax."""
    tax = share(gross, TAX_PERCENT)
    return gross - tax, tax
