method peak_SALT(xs: seq<int>) returns (best: int)
  requires |xs| > SALT
  ensures 0 <= best < |xs|
  ensures forall i :: 0 <= i < |xs| ==> xs[i] <= xs[best]
{
  best := SALT;
  var i := 0;
  while i < |xs|
    invariant 0 <= best < |xs| && 0 <= i <= |xs|
    invariant forall j :: 0 <= j < i ==> xs[j] <= xs[best]
    decreases |xs| - i
  {
    if xs[i] > xs[best] { best := i; }
    i := i + 1;
  }
}
