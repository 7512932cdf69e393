% One use of each form of the later notation, as a start for fuzzing.
MODULE Tour =
CONST Top = 2
TYPE N = IN 1 .. Top
     Hue = ENUM[red, green]
     Cell = [n, hue]
VAR cells := (N -> Cell + Null){* -> nil}
    edges: SET (N, N) := {}
    log: SEQ Hue := {}
    start :IN {1, 2}
FUNC Next(n) = {to: N | (n, to) IN edges} + {n}
FUNC Shade(n) = (cells(n) IS Cell => cells(n).hue [*] Hue.red)
APROC Link(n, n' :IN cells.dom) = << IF ~((n, n') IN edges) => edges + := {(n, n')} [*] SKIP FI >>
APROC Flip() = << VAR (a, b) :IN edges | (a, b) := (b, a); edges \/ := {(a, b)}; ASSERT a IN 1 .. Top >>
THREAD Painter(n) = DO log.size < 2 => busy: cells(n) := Cell{n := n, hue := green}{hue := Shade(n)}; log ++ := red OD
STEPS Link, Flip
INVARIANT (\ n | Next(n).max).rng <= N.all /\ (ALL i :IN log.dom | log.sub(0, i) = {hue :IN log | hue = red}.sub(0, i))
POSSIBLE both: Painter(1) AT busy /\ Painter(2) AT busy
END Tour
