from twin import one


# @ ensures result > 0
def either() -> int:
    return one()
