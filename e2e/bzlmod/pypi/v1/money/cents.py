def half(amount: int) -> int:
    return (amount - amount % 2) // 2
