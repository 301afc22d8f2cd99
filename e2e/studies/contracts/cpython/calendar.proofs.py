# @ ensures leapdays(first, first) == 0
# @ ensures leapdays(first, year + 1) == leapdays(first, year) + isleap(year)
def counts_leap_years(first: int, year: int) -> None:
    pass
