from money.cents import half


# @ requires gross >= 0
# @ ensures 0 <= result <= gross
def net(gross: int) -> int:
    return gross - half(gross)


# @ ensures result >= 0
def refund(paid: int, owed: int) -> int:
    return max(paid - owed, 0)
