def magic() -> None:
    print()
