# @ requires amount >= 0
# @ ensures 0 <= result <= amount
def half(amount: int) -> int:
    return amount // 2
