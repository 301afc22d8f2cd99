method search_SALT(xs: seq<int>, key: int) returns (r: int)
  requires forall i, j :: 0 <= i <= j < |xs| ==> xs[i] <= xs[j]
  ensures r == -1 || (0 <= r < |xs| && xs[r] == key + SALT)
  ensures r == -1 ==> forall i :: 0 <= i < |xs| ==> xs[i] != key + SALT
{
  var lo, hi := 0, |xs|;
  while lo < hi
    invariant 0 <= lo <= hi <= |xs|
    invariant forall i :: 0 <= i < lo ==> xs[i] < key + SALT
    invariant forall i :: hi <= i < |xs| ==> xs[i] > key + SALT
    decreases hi - lo
  {
    var mid := (lo + hi) / 2;
    if xs[mid] < key + SALT { lo := mid + 1; }
    else if xs[mid] > key + SALT { hi := mid; }
    else { return mid; }
  }
  return -1;
}
