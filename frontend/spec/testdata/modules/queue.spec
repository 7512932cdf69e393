% A ring buffer beside the queue that it implements.
MODULE Ring[Item] EXPORT Put, Get =
CONST Size := 3
TYPE Slot = 0 .. Size - 1
     Queue = SEQ[Item]
VAR slots: Slot -> Item := {}
    first: Slot := 0
    count: 0 .. Size := 0
    queue := Queue{}
    agreed := true

APROC Put(item) RAISES full = <<
      count = Size => RAISE full
  [*] slots((first + count) // Size) := item; count := count + 1; queue := queue ++ item >>

APROC Get() -> Item RAISES empty = <<
      count = 0 => RAISE empty
  [*] VAR item := slots(first) |
        agreed := item = queue.head;
        slots := slots{first -> }; first := (first + 1) // Size; count := count - 1;
        queue := queue.tail; RET item >>

APROC Spoil() = << count := 0 >>

FUNC From(slot, n: 0 .. Size) -> Queue = n = 0 => RET {} [*] RET {slots(slot)} + From((slot + 1) // Size, n - 1)

INVARIANT refines: From(first, count) = queue
INVARIANT agrees: agreed
INVARIANT placed: (ALL i: Slot | i < count ==> slots((first + i) // Size) = queue(i))
POSSIBLE wraps: first = 2 /\ count = 2 /\ queue.last # queue.reml.last
SCOPE SEQ = Size
END Ring

MODULE Overwriting EXTENDS Ring =
APROC Put(item) = <<
  slots((first + count) // Size) := item;
  BEGIN count < Size => count := count + 1; queue := queue ++ item [*] SKIP END >>
END Overwriting
