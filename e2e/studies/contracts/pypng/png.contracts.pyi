# @ requires allow_buffer_alias("scanline", "result")
# @ requires filter_unit >= 1 and len(scanline) == len(previous) == len(buffer("result"))
# @ requires scanline == buffer("result")
# @ ghost_ensures forall k in range(len(scanline)) :: (
# @     buffer("result")[k] == decoded(1, filter_unit, old_buffer("scanline"), previous, k))
# @ loop 1 invariant forall k in range(min(i, len(scanline))) :: (
# @     buffer("result")[k] == decoded(1, filter_unit, old_buffer("scanline"), previous, k))
def undo_filter_sub(filter_unit: int, scanline: bytearray, previous: bytearray, result: bytearray) -> None: ...

# @ requires allow_buffer_alias("scanline", "result")
# @ requires filter_unit >= 1 and len(scanline) == len(previous) == len(buffer("result"))
# @ ghost_ensures forall k in range(len(scanline)) :: (
# @     buffer("result")[k] == decoded(2, filter_unit, old_buffer("scanline"), previous, k))
# @ loop 1 invariant forall k in range(min(i, len(scanline))) :: (
# @     buffer("result")[k] == decoded(2, filter_unit, old_buffer("scanline"), previous, k))
def undo_filter_up(filter_unit: int, scanline: bytearray, previous: bytearray, result: bytearray) -> None: ...

# @ requires allow_buffer_alias("scanline", "result")
# @ requires filter_unit >= 1 and len(scanline) == len(previous) == len(buffer("result"))
# @ ghost_ensures forall k in range(len(scanline)) :: (
# @     buffer("result")[k] == decoded(3, filter_unit, old_buffer("scanline"), previous, k))
# @ loop 1 invariant forall k in range(min(i, len(scanline))) :: (
# @     buffer("result")[k] == decoded(3, filter_unit, old_buffer("scanline"), previous, k))
def undo_filter_average(filter_unit: int, scanline: bytearray, previous: bytearray, result: bytearray) -> None: ...

# @ requires allow_buffer_alias("scanline", "result")
# @ requires filter_unit >= 1 and len(scanline) == len(previous) == len(buffer("result"))
# @ ghost_ensures forall k in range(len(scanline)) :: (
# @     buffer("result")[k] == decoded(4, filter_unit, old_buffer("scanline"), previous, k))
# @ loop 1 invariant forall k in range(min(i, len(scanline))) :: (
# @     buffer("result")[k] == decoded(4, filter_unit, old_buffer("scanline"), previous, k))
# @ loop 1 invariant ai == i - filter_unit and len(buffer("result")) == len(scanline) == len(previous)
# @ loop 1 invariant forall k in range(i, len(scanline)) :: scanline[k] == old_buffer("scanline")[k]
def undo_filter_paeth(filter_unit: int, scanline: bytearray, previous: bytearray, result: bytearray) -> None: ...
