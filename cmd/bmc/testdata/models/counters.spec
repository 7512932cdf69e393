MODULE Careless =
VAR n: 0 .. 3 := 0
APROC Add(k: 1 .. 2) = << n + k <= 3 => n := n + k >>
INVARIANT small: n < 3
END Careless

MODULE Careful =
VAR n: 0 .. 3 := 0
APROC Add(k: 1 .. 2) = << n + k <= 2 => n := n + k >>
INVARIANT small: n < 3
POSSIBLE full: n = 2
END Careful
