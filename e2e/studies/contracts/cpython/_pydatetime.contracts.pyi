# @ ensures result == (year % 400 == 0 if year % 100 == 0 else year % 4 == 0)
def _is_leap(year: int) -> bool: ...

# @ verified
def _days_before_year(year: int) -> int: ...

# @ ensures raised("AssertionError") <==> not 1 <= month <= 12
# @ ensures result == (28 + _is_leap(year) if month == 2 else 30 if month in (4, 6, 9, 11) else 31)
def _days_in_month(year: int, month: int) -> int: ...

# @ requires 1 <= month <= 12
def _days_before_month(year: int, month: int) -> int: ...

# @ ghost_ensures raised("AssertionError") <==> not is_date(year, month, day)
# @ ensures result == _days_before_year(year) + _days_before_month(year, month) + day
def _ymd2ord(year: int, month: int, day: int) -> int: ...

# @ ghost_ensures is_date(result[0], result[1], result[2])
# @ ensures _ymd2ord(result[0], result[1], result[2]) == n
def _ord2ymd(n: int) -> tuple[int, int, int]: ...

# Week 1 holds the year's first Thursday. Day 1 was a Monday.
# @ ensures result % 7 == 1 and 1 <= result + 3 - _days_before_year(year) <= 7
def _isoweek1monday(year: int) -> int: ...

# A year has a week 53 if it starts or ends on a Thursday.
# @ ensures raised("ValueError") <==> not (1 <= year <= 9999 and 1 <= day <= 7 and (
# @     1 <= week <= 52 or week == 53 and (_ymd2ord(year, 1, 1) % 7 == 4 or _ymd2ord(year, 12, 31) % 7 == 4)))
# @ ensures result == _ord2ymd(_isoweek1monday(year) + 7 * (week - 1) + day - 1)
def _isoweek_to_gregorian(year: int, week: int, day: int) -> tuple[int, int, int]:
    # @ proof last_weekday(year, _ymd2ord(year, 1, 1))
    ...

# @ ghost_ensures raised("ValueError") <==> not (1 <= year <= 9999 and is_date(year, month, day))
# @ ensures result == (year, month, day)
def _check_date_fields(year: int, month: int, day: int) -> tuple[int, int, int]: ...

# The nearest integer to a / b, and the even one in a tie.
# @ ensures raised("ZeroDivisionError") <==> b == 0
# @ ensures 2 * abs(a - result * b) <= abs(b)
# @ ensures 2 * abs(a - result * b) == abs(b) ==> result % 2 == 0
def _divide_and_round(a: int, b: int) -> int: ...

# @ verified
def _is_ascii_digit(c: str) -> bool: ...

# @ requires len(tstr) == 8 and tstr[2] == tstr[5] == ":" and forall i in (0, 1, 3, 4, 6, 7) :: "0" <= tstr[i] <= "9"
# @ ghost_ensures result == [field(tstr, 0), field(tstr, 3), field(tstr, 6), 0]
def _parse_hh_mm_ss_ff(tstr: str) -> list[int]:
    while ...:
        # @ invariant comp <= 2 and pos == 3 * comp and len(time_comps) == 4 and time_comps[3] == 0
        # @ invariant comp >= 1 ==> has_sep and time_comps[0] == field(tstr, 0)
        # @ invariant comp >= 2 ==> time_comps[1] == field(tstr, 3)
        ...
