% A lock that many may hold to read, or one to write. Each call says whether it got the lock.
MODULE Lock =

VAR readers: 0 .. 2 := 0
    writing: Bool := false

APROC TryRead() -> Bool = <<
  ~ writing /\ readers < 2 => readers := readers + 1; RET true [*] RET false >>

APROC TryWrite() -> Bool = <<
  ~ writing /\ readers = 0 => writing := true; RET true [*] RET false >>

APROC EndRead() = << readers > 0 => readers := readers - 1 >>

APROC EndWrite() = << writing => writing := false >>

INVARIANT exclusive: ~ (writing /\ readers > 0)
POSSIBLE shared: readers = 2

END Lock
