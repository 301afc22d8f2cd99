# @ requires allow_buffer_alias("scanline", "result")
# @ requires filter_unit >= 1 and len(scanline) == len(previous) == len(buffer("result"))
# @ requires scanline == buffer("result")
# @ ghost_ensures forall k in range(len(scanline)) :: (
# @     buffer("result")[k] == (old_buffer("scanline")[k] + left(buffer("result"), k, filter_unit)) % 256)
# @ loop 1 invariant forall k in range(min(i, len(scanline))) :: (
# @     buffer("result")[k] == (old_buffer("scanline")[k] + left(buffer("result"), k, filter_unit)) % 256)
def undo_filter_sub(filter_unit: int, scanline: bytearray, previous: bytearray, result: bytearray) -> None: ...

# @ requires allow_buffer_alias("scanline", "result")
# @ requires filter_unit >= 1 and len(scanline) == len(previous) == len(buffer("result"))
# @ ghost_ensures forall k in range(len(scanline)) :: (
# @     buffer("result")[k] == (old_buffer("scanline")[k] + previous[k]) % 256)
def undo_filter_up(filter_unit: int, scanline: bytearray, previous: bytearray, result: bytearray) -> None: ...

# @ requires allow_buffer_alias("scanline", "result")
# @ requires filter_unit >= 1 and len(scanline) == len(previous) == len(buffer("result"))
# @ ghost_ensures forall k in range(len(scanline)) :: (
# @     buffer("result")[k] == (old_buffer("scanline")[k] + (left(buffer("result"), k, filter_unit) + previous[k]) // 2) % 256)
# @ loop 1 invariant forall k in range(min(i, len(scanline))) :: (
# @     buffer("result")[k] == (old_buffer("scanline")[k] + (left(buffer("result"), k, filter_unit) + previous[k]) // 2) % 256)
def undo_filter_average(filter_unit: int, scanline: bytearray, previous: bytearray, result: bytearray) -> None: ...

# @ requires allow_buffer_alias("scanline", "result")
# @ requires filter_unit >= 1 and len(scanline) == len(previous) == len(buffer("result"))
# @ ghost_ensures forall k in range(len(scanline)) :: (
# @     buffer("result")[k] == (old_buffer("scanline")[k] + paeth(left(buffer("result"), k, filter_unit), previous[k], left(previous, k, filter_unit))) % 256)
# @ loop 1 invariant forall k in range(min(i, len(scanline))) :: (
# @     buffer("result")[k] == (old_buffer("scanline")[k] + paeth(left(buffer("result"), k, filter_unit), previous[k], left(previous, k, filter_unit))) % 256)
def undo_filter_paeth(filter_unit: int, scanline: bytearray, previous: bytearray, result: bytearray) -> None: ...
