% Tree locking: lock coupling with one lock for each level of the tree, not one for each directory.

INCLUDE "coupling.spec"

% A directory's level is its distance from the root at the moment the lock is taken. So a rename that lifts a
% directory takes it out from under the reader's lock, and a link still sends the reader back empty-handed.
MODULE Levels EXTENDS Coupling =

TYPE Lock = 0 .. 3

FUNC LockOf(dir) -> Lock =
      Within(dir, 0) => RET 0
  [*] Within(dir, 1) => RET 1
  [*] Within(dir, 2) => RET 2
  [*] RET 3

% Whether at most so many edges lead from the root to a directory.
FUNC Within(dir, edges: 0 .. 2) -> Bool =
  dir = root \/ edges > 0 /\ (EXISTS above: Dir | (EXISTS name | Read(above, name) = dir) /\ Within(above, edges - 1))

END Levels

MODULE LevelsLink EXTENDS Levels = INIT LinkTree()  THREAD mover = LinkRenames()  END LevelsLink
MODULE LevelsLift EXTENDS Levels = INIT LiftTree()  THREAD mover = LiftRenames()  END LevelsLift

% Two additions close both holes.
MODULE Repaired EXTENDS Levels =

% A link is an edge like any other: the reader crosses it in one step, and it counts towards levels.
FUNC Read(dir, name) -> Entry = Across(dir, name)

% A rename waits until the reader is nowhere at or below its shallowest lock, since levels there may change.
FUNC MayCommit() -> Bool = (ALL lock, lock' | lock IN MoverLocks() /\ lock' IN readerHand ==> lock' < lock)

END Repaired

MODULE RepairedLink EXTENDS Repaired = INIT LinkTree()  THREAD mover = LinkRenames()  END RepairedLink
MODULE RepairedLift EXTENDS Repaired = INIT LiftTree()  THREAD mover = LiftRenames()  END RepairedLift

% Neither addition is enough alone.
MODULE OnlyWaiting  EXTENDS RepairedLink = FUNC Read(dir, name) -> Entry = Get(dir, name)  END OnlyWaiting
MODULE OnlyCrossing EXTENDS RepairedLift = FUNC MayCommit() -> Bool = true                 END OnlyCrossing
