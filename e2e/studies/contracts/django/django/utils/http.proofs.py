# @ requires n >= 0
# @ decreases n
def numeral(n: int) -> str:
    return (numeral(n // 36) if n >= 36 else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[n % 36]
