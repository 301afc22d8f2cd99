"""A token bucket whose level stays between empty and full, whichever methods are called."""


class Bucket:
    # @ invariant 0 <= self.tokens <= self.capacity

    # @ requires capacity >= 0
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.tokens = capacity

    # @ mutates self
    # @ requires n >= 0
    # @ ensures result <==> old(self).tokens >= n
    # @ ensures self.tokens == old(self).tokens - (n if result else 0)
    # @ ensures self.capacity == old(self).capacity
    def take(self, n: int) -> bool:
        if self.tokens < n:
            return False
        self.tokens -= n
        return True

    # @ mutates self
    # @ requires n >= 0
    def refill(self, n: int) -> None:
        self.tokens = min(self.tokens + n, self.capacity)

    # @ ensures 0 <= result <= self.capacity
    @property
    def room(self) -> int:
        return self.capacity - self.tokens


# @ requires capacity >= 0 and forall n in requests :: n >= 0
# @ ensures 0 <= result <= capacity
def served(capacity: int, requests: list[int]) -> int:
    bucket, spent = Bucket(capacity), 0
    for n in requests:
        if bucket.take(n):
            spent += n
    return spent
