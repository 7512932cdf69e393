% Recursion on numbers and sequences.
MODULE Sorting =
TYPE N = 0 .. 3
     S = SEQ[N]
VAR s := S{}
    seen: SET[N] := {}

FUNC Gcd(n1, n2) -> N = n2 = 0 => RET n1 [*] RET Gcd(n2, n1 // n2)
FUNC Even(n) -> Bool = n = 0 \/ Odd(n - 1)
FUNC Odd(n) -> Bool = n > 0 /\ Even(n - 1)
FUNC Insert(n, s) -> S = s = {} \/ n <= s.head => RET {n} + s [*] RET {s.head} + Insert(n, s.tail)
FUNC Least(set: SET[N]) -> N RAISES empty = VAR n | n IN set /\ (ALL n' | n' IN set ==> n <= n') => RET n [*] RAISE empty

APROC Add(n) = << s.size < 3 => s := Insert(n, s); seen := seen + {n} >>

INVARIANT sorted: (ALL i: Int | i + 1 < s.size ==> s(i) <= s(i + 1))
INVARIANT members: s.asSet = seen /\ (s # {} ==> Least(seen) = s(0))
INVARIANT divides: n1 > 0 ==> n1 // Gcd(n1, n2) = 0 /\ n2 // Gcd(n1, n2) = 0
INVARIANT parity: Even(n) = (n / 2 * 2 = n)
SCOPE SEQ = 3
END Sorting

MODULE Careless EXTENDS Sorting =
FUNC Gcd(n1, n2) -> N = n1 = n2 => RET n1 [] n1 > n2 => RET Gcd(n1 - n2, n2) [] n1 < n2 => RET Gcd(n1, n2 - n1)
FUNC Least(set: SET[N]) -> N = VAR n | n IN set => RET n
END Careless
