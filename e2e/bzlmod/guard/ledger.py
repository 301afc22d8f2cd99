from money.cents import half

FEE = 3


def charge(amount: int) -> int:
    return amount + FEE


# @ requires amount >= 0
# @ ensures result >= 3
def deposit(amount: int) -> int:
    return charge(half(amount))


# @ requires source is not target
# @ mutates target
# @ ensures len(target) == len(old(target)) + 1
def record(source: list[int], target: list[int]) -> None:
    target.append(len(source))
