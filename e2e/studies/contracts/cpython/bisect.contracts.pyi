# @ requires hi is None and forall j in range(len(a)), i in range(j) :: a[i] <= a[j]
# @ requires lo <= len(a)
# @ ensures raised("ValueError") <==> lo < 0
# @ ensures lo <= result <= len(a)
# @ ensures forall i in range(lo, len(a)) :: (i < result <==> a[i] < x)
def bisect_left(a: list[int], x: int, lo: int = 0, hi: int | None = None, *, key: None = None) -> int: ...

# @ requires hi is None and forall j in range(len(a)), i in range(j) :: a[i] <= a[j]
# @ requires lo <= len(a)
# @ ensures raised("ValueError") <==> lo < 0
# @ ensures lo <= result <= len(a)
# @ ensures forall i in range(lo, len(a)) :: (i < result <==> a[i] <= x)
def bisect_right(a: list[int], x: int, lo: int = 0, hi: int | None = None, *, key: None = None) -> int: ...
