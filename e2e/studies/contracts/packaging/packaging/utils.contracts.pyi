# @ ensures raised("InvalidName") <==> validate and not _validate_regex.fullmatch(name)
# @ ensures "_" not in result and "." not in result and "--" not in result
# @ ensures name == name.lower() and "_" not in name and "." not in name and "--" not in name ==> result == name
def canonicalize_name(name: str, *, validate: bool = False) -> str: ...

# @ ensures result ==> name != "" and name[0] != "-" and name[-1] != "-" and "--" not in name
# @ ensures result ==> forall c in name :: c == "-" or "a" <= c <= "z" or "0" <= c <= "9"
def is_normalized_name(name: str) -> bool: ...
