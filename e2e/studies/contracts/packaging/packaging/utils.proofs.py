# @ requires is_normalized_name(name)
# @ ensures canonicalize_name(name) == name
def normalized_names_stay(name: str) -> None:
    pass
