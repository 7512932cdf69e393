% Lock coupling: each directory has a lock, and whoever walks down takes the child's before letting go of the
% parent's. So nobody overtakes anybody on the way down. A link sends the reader back to the root with no lock
% in hand, and there it can be overtaken.

INCLUDE "unix.spec"

MODULE Coupling EXTENDS Unix =

TYPE
  Lock = Dir
  Hand = SET[Lock]                            % empty, or one lock

FUNC LockOf(dir) -> Lock = dir

% ---- The reader has one hand

VAR readerHand: Hand := {}

PROC Lookup() = Enter(); Walk()

APROC Enter() = Hold(root); started := true

% A thread waits only for the other's locks, so locks are re-entrant.
APROC Hold(dir) = VAR lock := LockOf(dir) | ~(lock IN MoverLocks()) => readerHand := {lock}

APROC LetGo() = readerHand := {}

% ---- The mover has three
%
% It needs both parents at once. It couples down to where the ways to them fork, and keeps that lock so that it
% never has to climb back. From there it couples to the old parent, then to the new one.

VAR
  forkHand: Hand := {}
  oldHand:  Hand := {}
  newHand:  Hand := {}
  oldDir: Dir := root                         % how far it has come along the old path
  oldRest: Path := {}                         % and the names that remain
  newDir: Dir := root
  newRest: Path := {}

FUNC MoverLocks() -> SET[Lock] = forkHand + oldHand + newHand

PROC Rename(old: Path, new: Path) = Start(old, new); Couple()

PROC Couple() =
     TowardsFork(); Couple()
  [] TowardsOld(); Couple()
  [] TowardsNew(); Couple()
  [] Commit()

% A hand with a directory's lock in it. There is no outcome, so the step waits, while the reader has that lock.
APROC Take(dir) -> Hand = VAR lock := LockOf(dir) | ~(lock IN readerHand) => RET {lock}

APROC Start(old: Path, new: Path) =
  forkHand := Take(root); oldDir := root; oldRest := old; newDir := root; newRest := new

FUNC AboveFork() -> Bool =
  oldDir = newDir /\ oldRest.size > 1 /\ newRest.size > 1 /\ oldRest.head = newRest.head

APROC TowardsFork() =
  AboveFork() =>
    oldDir := Get(oldDir, oldRest.head); oldRest := oldRest.tail;
    newDir := oldDir; newRest := newRest.tail;
    forkHand := Take(oldDir)

APROC TowardsOld() =
  ~AboveFork() /\ oldRest.size > 1 =>
    oldDir := Get(oldDir, oldRest.head); oldRest := oldRest.tail; oldHand := Take(oldDir)

APROC TowardsNew() =
  oldRest.size = 1 /\ newRest.size > 1 =>
    newDir := Get(newDir, newRest.head); newRest := newRest.tail; newHand := Take(newDir)

APROC Commit() =
  oldRest.size = 1 /\ newRest.size = 1 /\ MayCommit() =>
    Move(oldDir, oldRest.head, newDir, newRest.head);
    forkHand := {}; oldHand := {}; newHand := {}

FUNC MayCommit() -> Bool = true

END Coupling

MODULE CouplingLink EXTENDS Coupling = INIT LinkTree()  THREAD mover = LinkRenames()  END CouplingLink
MODULE CouplingLift EXTENDS Coupling = INIT LiftTree()  THREAD mover = LiftRenames()  END CouplingLift

% Why the fork is kept. This rename couples to its old parent and then walks to the new one from the root again.
% It waits for the root while the reader, who has the root, waits for the old parent.
MODULE Rewalk EXTENDS Coupling =

FUNC AboveFork() -> Bool = false

PROC Rename(old: Path, new: Path) = Start(old, new); ReachOld(); Couple()

PROC ReachOld() =
     << TowardsOld(); forkHand := {} >>; ReachOld()
  [] << oldRest.size = 1 => newHand := Take(root) >>

END Rewalk
