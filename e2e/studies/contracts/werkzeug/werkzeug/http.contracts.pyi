# @ ensures raised("ValueError") <==> '"' in etag
# @ ensures result == ('W/"' if weak else '"') + etag + '"'
def quote_etag(etag: str, weak: bool = False) -> str: ...

# @ ensures not etag <==> result == (None, None)
def unquote_etag(etag: str | None) -> tuple[str, bool] | tuple[None, None]: ...

# @ ensures start is None and stop is None ==> result == (length is None or length >= 0)
# @ ensures (start is None) != (stop is None) ==> not result
# @ ensures start is not None and stop is not None ==> result == (0 <= start < stop and (length is None or start < length))
def is_byte_range_valid(start: int | None, stop: int | None, length: int | None) -> bool: ...
