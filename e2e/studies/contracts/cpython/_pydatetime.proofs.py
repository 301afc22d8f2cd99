def is_date(year: int, month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= _days_in_month(year, month)


# @ ensures _days_before_year(1) == 0
# @ ensures _days_before_year(year + 1) == _days_before_year(year) + 365 + _is_leap(year)
def year_length(year: int) -> None:
    pass


# @ requires 1 <= month < 12
# @ ensures _days_before_month(year, 1) == 0
# @ ensures _days_before_month(year, month + 1) == _days_before_month(year, month) + _days_in_month(year, month)
def month_length(year: int, month: int) -> None:
    pass


# @ requires first == _ymd2ord(year, 1, 1)
# @ ensures _ymd2ord(year, 12, 31) % 7 == 4 <==> first % 7 == (3 if _is_leap(year) else 4)
def last_weekday(year: int, first: int) -> None:
    assert _ymd2ord(year, 12, 31) == first + 364 + _is_leap(year)


# @ requires first < last
# @ ensures _days_before_year(first) + 365 + _is_leap(first) <= _days_before_year(last)
# @ decreases last - first
def years_follow(first: int, last: int) -> None:
    year_length(last - 1)
    if first < last - 1:
        years_follow(first, last - 1)


# @ requires is_date(a[0], a[1], a[2]) and is_date(b[0], b[1], b[2]) and a < b
# @ ensures _ymd2ord(a[0], a[1], a[2]) < _ymd2ord(b[0], b[1], b[2])
def keeps_order(a: tuple[int, int, int], b: tuple[int, int, int]) -> None:
    if a[0] < b[0]:
        years_follow(a[0], b[0])


# @ requires is_date(year, month, day)
# @ ensures _ord2ymd(_ymd2ord(year, month, day)) == (year, month, day)
def round_trip(year: int, month: int, day: int) -> None:
    date, back = (year, month, day), _ord2ymd(_ymd2ord(year, month, day))
    if date < back:
        keeps_order(date, back)
    elif back < date:
        keeps_order(back, date)


# @ requires 0 <= at < len(text) - 1
def field(text: str, at: int) -> int:
    return 10 * (ord(text[at]) - 48) + ord(text[at + 1]) - 48
