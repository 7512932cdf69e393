% Three philosophers, each of whom needs two forks.
MODULE Dining =
CONST N := 3
TYPE Fork = 0 .. N - 1
VAR taken: SET[Fork] := {}
    eating: SET[Fork] := {}

APROC Take(fork) = << ~(fork IN taken) => taken := taken + {fork} >>
PROC TakeBoth(left: Fork, right: Fork) = Take(left); Take(right)
PROC Dine(seat: Fork) =
  VAR right := (seat + 1) // N |
    TakeBoth(seat, right);
    eating := eating + {seat};
    << eating := eating - {seat}; taken := taken - {seat, right} >>;
    Dine(seat)

THREAD Kant = Dine(0)
THREAD Hume = Dine(1)
THREAD Mill = Dine(2)
INVARIANT apart: fork IN eating ==> ~((fork + 1) // N IN eating)
END Dining

MODULE Ordered EXTENDS Dining =
PROC TakeBoth(left: Fork, right: Fork) = left < right => Take(left); Take(right) [] left > right => Take(right); Take(left)
END Ordered
