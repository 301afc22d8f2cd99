from shop.money import clamp

LIMIT = 100


# @ requires price >= 0
# @ ensures 0 <= result <= price
def discounted(price: int, off: int) -> int:
    return price - clamp(off, 0, price)


# @ requires 0 <= n <= LIMIT
# @ ghost_ensures result == twice(n)
def pairs(n: int) -> int:
    total = 0
    i = 0
    while i < n:
        total += 2
        i += 1
    return total
