from money.cents import half


# @ requires gross >= 0
def net(gross: int) -> int:
    return gross - half(gross)


def refund(paid: int, owed: int) -> int:
    if paid < owed:
        return 0
    return paid - owed
