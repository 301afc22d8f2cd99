method divide_SALT(a: int, b: int) returns (q: int)
  requires a >= SALT && b > 0
  ensures q * b <= a < q * b + b
{
  q := 0;
  var r := a;
  while r >= b
    invariant q * b + r == a && r >= 0
    decreases r
  {
    q := q + 1;
    r := r - b;
  }
}
