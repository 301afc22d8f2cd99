from acme import core, table


# @ ensures result > 0
def both() -> int:
    return core.one() + table.size()
