def step(xs: list[int], a: int, b: int) -> int:
    try:
        xs[a] += a // b
        if b > 0 and xs[-b] % b or a < -1:
            raise KeyError
    except ZeroDivisionError:
        return -7 % (a - 9)
    except LookupError:
        xs.append(b)
    else:
        return xs[0] if a else len(xs[1:b])
    finally:
        xs[-1] -= 1
    return xs[-1] * 2


def flow(a: int, b: int) -> tuple[int, int, int]:
    xs = [5, -3, 8]
    first = step(xs, a, b)
    return first, xs[-1], len(xs)
