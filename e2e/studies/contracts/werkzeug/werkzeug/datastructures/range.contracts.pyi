class Range:
    # @ ensures result is not None ==> length is not None and 0 <= result[0] < result[1] <= length
    # @ ensures result is not None ==> self.units == "bytes" and len(self.ranges) == 1
    # @ ensures result is not None ==> length is not None and result[0] == self.ranges[0][0] % length
    def range_for_length(self, length: int | None) -> tuple[int, int] | None: ...
