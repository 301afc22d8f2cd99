from billing.tax import net


# @ requires price >= 0
# @ ensures result >= 0
def total(price: int) -> int:
    return net(price) * 2
