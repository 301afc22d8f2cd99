from money.cents import half


# @ verified
def one() -> int:
    return half(2)
