% One thread looks a path up while another renames. The race, lock coupling and tree locking are from lecture 10 of
% MIT's 6.826 (Eric Brewer, 1991).
%
% run: --engine explicit --set scenario=lecture
% expect Unix.implements.Atomic fails
% expect Rewalk.deadlock fails
% run: --engine explicit --set scenario=link
% expect Unix.implements.Atomic fails
% expect Coupling.implements.Atomic fails
% expect Rewalk.implements.Atomic fails
% expect Levels.implements.Atomic fails
% expect OnlyWaiting.implements.Atomic fails
% expect OnlyCrossing.implements.Atomic fails
% run: --engine explicit --set scenario=lift
% expect Rewalk.deadlock fails
% expect Unix.implements.Atomic fails
% expect Levels.implements.Atomic fails
% expect OnlyCrossing.implements.Atomic fails

% The ideal, where each operation is one step. It has the tree of tree.spec without the dots, which no scenario uses.
MODULE Atomic [File] EXPORT Lookup, Rename =

TYPE
  Name     = STRING
  Path     = SEQ[Name]
  Link     = Path
  Dir      = REF[Table]
  Table    = Name -> Entry
  Entry    = UNION[File, Link, Dir, NULL]       % nil stands for "no such name"
  Found    = ENUM[nothing, aFile, aDirectory]
  Scenario = ENUM[lecture, link, lift]

CONST scenario: Scenario := lecture

VAR root: Dir := Table{}.new

SCOPE File = 1, STRING = {"a"}, SEQ = 4, REF = 5, DEPTH = 8

% lecture: /a/b/g never exists, but the directory that was /a/b gets a g after it has moved away.
% link:    /a/a is a link to /b. Before the rename there is no /b, and after it no /a.
% lift:    like the lecture's, but the directory moves one level up.
INIT VAR file |
  IF scenario = lecture =>
       root^ := {"a" -> Table{"b" -> Table{"c" -> Table{"d" -> file}.new}.new}.new, "e" -> Table{}.new}
  [] scenario = link => root^ := {"a" -> Table{"a" -> Link{"b"}}.new}
  [] scenario = lift => root^ := {"a" -> Table{"b" -> Table{"f" -> file}.new}.new}
  FI

THREAD reader = scenario = link => Lookup({"a", "a"}) [] scenario # link => Lookup({"a", "b", "g"})
THREAD mover =
     scenario = lecture => Rename({"a", "b"}, {"e", "h"}); Rename({"e", "h", "c", "d"}, {"e", "h", "g"})
  [] scenario = link    => Rename({"a"}, {"b"})
  [] scenario = lift    => Rename({"a", "b"}, {"x"}); Rename({"x", "f"}, {"x", "g"})

FUNC Get(dir, name) -> Entry = dir^!name => RET dir^(name) [*] RET nil

% What a path leads to. As a FUNC it would be tried on thousands of paths that no scenario uses.
APROC Follow(path) -> Entry =
  VAR here: Entry := root, rest := path |
    DO rest # {} /\ here IS Dir => here := Get(here, rest.head); rest := rest.tail OD;
    IF here IS Link => RET Follow(here + rest) [*] rest = {} => RET here [*] RET nil FI

FUNC Kind(entry) -> Found = (entry IS File => aFile [*] entry IS Dir => aDirectory [*] nothing)

APROC Move(from: Dir, old: Name, to: Dir, new: Name) = to^(new) := from^(old); from^ := from^{old -> }

APROC Lookup(path) -> Found = RET Kind(Follow(path))
APROC Rename(old: Path, new: Path) = Move(Follow(old.reml), old.last, Follow(new.reml), new.last)

END Atomic

% A lookup reads one name a step, and holds no lock between steps. At a link it starts again from the root.
MODULE Unix EXTENDS Atomic IMPLEMENTS Atomic =

PROC Lookup(path) -> Found =
  VAR here: Entry := root, rest := path |
    Enter();
    DO rest # {} /\ here IS Dir =>
      << here := Read(here, rest.head); rest := rest.tail; Hold((rest # {} => here [*] nil)) >>
    OD;
    IF here IS Link => RET Lookup(here + rest) [*] rest = {} => RET Kind(here) [*] RET nothing FI

% The locking protocols replace these.
PROC  Enter() = SKIP
APROC Read(dir, name) -> Entry = RET Get(dir, name)
APROC Hold(entry) = SKIP

END Unix

% Lock coupling: whoever walks down takes the child's lock before letting go of the parent's, so nobody is overtaken
% on the way. But a link sends the reader back to the root with no lock in hand.
MODULE Coupling EXTENDS Unix =

TYPE
  Lock = Dir
  Hand = ENUM[reading, fork, left, right]       % the reader has one hand, and the mover three

VAR held: Hand -> Lock := {}

FUNC LockOf(dir) -> Lock = dir

% It waits only for the other thread's hands, so locks are re-entrant.
APROC Take(hand, dir) =
  VAR lock := LockOf(dir) |
    (ALL other :IN held.dom | held(other) = lock ==> (other = reading) = (hand = reading)) => held(hand) := lock

PROC  Enter() = Take(reading, root)
APROC Hold(entry) = entry IS Dir => Take(reading, entry) [] ~entry IS Dir => held := held{reading -> }

% Takes a hand down a path.
PROC Couple(hand, dir, path) -> Dir =
  VAR here := dir, rest := path |
    DO rest # {} => << here := Get(here, rest.head); rest := rest.tail; Take(hand, here) >> OD;
    RET here

% A rename needs both parents at once. It couples down to where the ways to them fork, and keeps that lock so that
% it never has to climb back.
PROC Rename(old: Path, new: Path) =
  VAR common := Path{}, from := old.reml, to := new.reml |
    DO from # {} /\ to # {} /\ from.head = to.head => common := common ++ from.head; from := from.tail; to := to.tail OD;
    Take(fork, root);
    VAR top := Couple(fork, root, common) | Commit(Couple(left, top, from), old.last, Couple(right, top, to), new.last)

APROC Commit(from: Dir, old: Name, to: Dir, new: Name) =
  MayCommit() => Move(from, old, to, new); held := held{fork -> }{left -> }{right -> }

FUNC MayCommit() -> Bool = true

END Coupling

% Why the fork is kept. This rename couples to its old parent, and then walks to the new one from the root again.
% It waits for the root while the reader, who has the root, waits for the old parent.
MODULE Rewalk EXTENDS Coupling =

PROC Rename(old: Path, new: Path) =
  Take(left, root);
  VAR from := Couple(left, root, old.reml) | Take(right, root); Commit(from, old.last, Couple(right, root, new.reml), new.last)

END Rewalk

% Tree locking: one lock for each level. A directory's level is its distance from the root at the moment the lock is
% taken, so a rename that lifts a directory takes it out from under the reader's lock.
MODULE Levels EXTENDS Coupling =

TYPE Lock = 0 .. 3

FUNC LockOf(dir) -> Lock = (Within(dir, 0) => 0 [*] Within(dir, 1) => 1 [*] Within(dir, 2) => 2 [*] 3)

% Whether at most so many edges lead from the root to a directory.
APROC Within(dir, edges: 0 .. 2) -> Bool =
  RET dir = root \/ edges > 0 /\ (EXISTS above: Dir | (EXISTS name :IN above^.dom | Read(above, name) = dir) /\ Within(above, edges - 1))

END Levels

% Two additions close both holes.
MODULE Repaired EXTENDS Levels =

% A link is an edge like any other: the reader crosses it in one step, and it counts towards levels.
APROC Read(dir, name) -> Entry = VAR entry := Get(dir, name) | RET (entry IS Link => Follow(entry) [*] entry)

% A rename waits until the reader is nowhere at or below its shallowest lock, since levels there may change.
FUNC MayCommit() -> Bool = held!reading /\ held!fork ==> held(reading) < held(fork)

END Repaired

% Neither addition is enough alone.
MODULE OnlyWaiting  EXTENDS Repaired = APROC Read(dir, name) -> Entry = RET Get(dir, name)  END OnlyWaiting
MODULE OnlyCrossing EXTENDS Repaired = FUNC MayCommit() -> Bool = true                      END OnlyCrossing
