# @ requires '"' not in etag
# @ ensures unquote_etag(quote_etag(etag, weak)) == (etag, weak)
def etag_round_trip(etag: str, weak: bool) -> None:
    pass
