% In each module some safety question has a witness, in a wide enough scope. Each is a trap for one part of the translation.

MODULE Far =
VAR n := 0
APROC Up() = << n := n + 1 >>
INVARIANT near: n < 1000
END Far

MODULE Counting =
VAR met: SET[STRING] := {}
APROC Meet(s: STRING) = << met := met + {s} >>
INVARIANT few: met.size < 40
END Counting

MODULE Crowd [Person] =
VAR met: SET[Person] := {}
APROC Meet(person) = << met := met + {person} >>
INVARIANT few: ~(EXISTS a: Person, b: Person, c: Person | {a, b, c} <= met /\ a # b /\ b # c /\ a # c)
END Crowd

MODULE Undefined [Key] =
VAR m: Key -> Nat := {}
APROC Put(key) = << m(key) := 1 >>
INVARIANT valued: m(key) = m(key)
END Undefined

MODULE Otherwise =
VAR bad := false
    n := 0
APROC Up() = << n := n + 1 >>
APROC Try() = << BEGIN VAR i: Int | n < i /\ i < 100 => SKIP END [*] bad := true >>
INVARIANT good: ~bad
END Otherwise

MODULE OtherwiseUnknown =
VAR bad := false
    met: SET[Int] := {}
APROC Meet(i: Int) = << met := met + {i} >>
APROC Try() = << met.size < 30 => SKIP [*] bad := true >>
INVARIANT good: ~bad
END OtherwiseUnknown

MODULE Raising =
VAR n := 0
APROC Up() RAISES full = << n := n - 1; RAISE full [] n := n + 1 >>
INVARIANT positive: n >= 0
END Raising

MODULE Looping =
VAR n := 0
APROC Sum(k: Nat) = << VAR i := 0 | DO i < k => i := i + 1; n := n + i OD >>
INVARIANT small: n # 5050
END Looping

MODULE Recursing =
VAR n := 0
FUNC Sum(k: Int) -> Int = k <= 0 => RET 0 [*] RET k + Sum(k - 1)
APROC Up() = << n := n + 1 >>
INVARIANT small: Sum(n) # 5050
END Recursing

MODULE Squares =
VAR n := 0
APROC Square(k: Int) = << n := k * k >>
INVARIANT other: n # 10000
END Squares

MODULE Family [Id] =
VAR n := 0
THREAD Worker(id) = << n := n + 1 >>
INVARIANT few: n <= 20
END Family

MODULE Spinning =
VAR done := false
THREAD Worker = VAR i := 0 | DO i < 50 => i := i + 1 OD; done := true
INVARIANT busy: ~done
END Spinning

MODULE Overflow =
VAR n := 0
    small: 0 .. 99 := 0
APROC Up() = << n := n + 1 >>
APROC Copy() = << small := n >>
END Overflow

MODULE Stuck =
VAR n := 0
THREAD Worker = DO true => << n < 100 => n := n + 1 >> OD
END Stuck

MODULE Ambiguous =
FUNC Sign(k: Int) -> Bool = k >= 100 => RET true [] k <= 100 => RET false
END Ambiguous

MODULE Circling =
FUNC Down(k: Int) -> Int = k <= 0 => RET 0 [*] k = 100 => RET Down(k) [*] RET Down(k - 1)
END Circling

MODULE Forking =
FUNC Down(k: Int) -> Int = k <= 0 => RET 0 [] k > 0 => RET Down(k - 1) [] k = 100 => RET Down(k - 2) + 1
END Forking

MODULE Dying =
VAR n := 0
APROC Take() RAISES full = << n < 100 => n := n + 1 [*] RAISE full >>
THREAD Worker = DO true => Take() OD
END Dying

MODULE Nested =
CONST Evens := {k :IN {1, 2, 3} | | 2 * k}
VAR bad := false
APROC Try(k: Int) = << VAR j := 0 | IF k IN Evens => j := 2 [*] j := 4 FI; k = 100 /\ j IN Evens => bad := true >>
INVARIANT good: ~bad
END Nested
