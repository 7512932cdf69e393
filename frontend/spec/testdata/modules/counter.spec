% A counter that threads raise by compare-and-swap, giving up after two tries.
MODULE Counter =
VAR count := 0
    wins := 0

APROC Swap(old: Int, new: Int) -> Bool = << count = old => count := new; wins := wins + 1; RET true [*] RET false >>

PROC Increment() RAISES busy =
  VAR tries := 0 |
    DO tries < 2 => VAR seen := count | BEGIN Swap(seen, seen + 1) => RET [*] tries := tries + 1 END OD;
    RAISE busy

THREAD A = Increment() EXCEPT busy => SKIP
THREAD B = Increment(); Increment()
INVARIANT exact: count = wins
POSSIBLE three: count = 3
END Counter

MODULE Blind EXTENDS Counter =
APROC Swap(old: Int, new: Int) -> Bool = << count := new; wins := wins + 1; RET true >>
END Blind
