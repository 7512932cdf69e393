% Peterson's lock for two threads.
MODULE Peterson =
TYPE Id = 0 .. 1
VAR wants: Id -> Bool := {0 -> false, 1 -> false}
    turn: Id := 0
    inside: SET[Id] := {}

PROC Acquire(id) =
  wants(id) := true;
  turn := 1 - id;
  BEGIN ~wants(1 - id) => SKIP [] turn = id => SKIP END

PROC Run(id) =
  DO Acquire(id);
     inside := inside + {id};
     inside := inside - {id};
     wants[id] := false
  OD

THREAD Zero = Run(0)
THREAD One = Run(1)
INVARIANT exclusive: inside.size <= 1
POSSIBLE enters: 1 IN inside
END Peterson

MODULE TurnFirst EXTENDS Peterson =
PROC Acquire(id) =
  turn := 1 - id;
  wants(id) := true;
  DO wants(1 - id) /\ turn # id => SKIP OD
END TurnFirst
