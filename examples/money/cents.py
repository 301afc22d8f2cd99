"""Arithmetic on whole cents."""


# @ requires amount >= 0 and 0 <= percent <= 100
# @ ensures 0 <= result <= amount
def share(amount: int, percent: int) -> int:
    """Returns a percentage of an amount, rounded half up."""
    return (amount * percent + 50) // 100
