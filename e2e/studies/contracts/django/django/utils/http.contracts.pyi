# @ ensures raised("ValueError") <==> i < 0
# @ ghost_ensures result == numeral(i)
# @ loop 1 invariant i >= 0 and (numeral(i) if i else "") + b36 == numeral(old(i))
def int_to_base36(i: int) -> str: ...

# @ ensures len(s) > 13 ==> raised("ValueError")
# @ ghost_ensures len(s) <= 13 and is_numeral(s) ==> not raised("ValueError")
# @ ensures result == int(s, 36)
def base36_to_int(s: str) -> int: ...

# @ ensures not result.startswith("//")
# @ ensures result == ("/%2F" + url[2:] if url[:2] == "//" else url)
def escape_leading_slashes(url: str) -> str: ...

# @ ensures pattern == "" ==> not result
# @ ensures pattern != "" and pattern.lower()[0] != "." ==> result == (host == pattern.lower())
# @ ensures pattern != "" and pattern.lower()[0] == "." ==> result == (
# @     host == pattern.lower()[1:] or host.endswith(pattern.lower()))
def is_same_domain(host: str, pattern: str) -> bool: ...
