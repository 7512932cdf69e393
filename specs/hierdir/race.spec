% One thread looks a path up while another renames. This file sets the stage: the tree, what it means for the
% lookup to be right, and three scenarios. unix.spec, coupling.spec and levels.spec each replace Lookup and Rename.
%
% The race, lock coupling and tree locking are from lecture 10 of MIT's 6.826 (Eric Brewer, 1991).

MODULE Race[File] =

% The tree of tree.spec without "." and "..", which no scenario uses.
TYPE
  Name   = STRING
  Path   = SEQ[Name]
  Link   = Path
  Dir    = REF[Name -> Entry]
  Entry  = UNION[File, Link, Dir, NULL]       % nil stands for "no such name"
  Result = UNION[File, Dir, NULL]
  Table  = Name -> Entry

VAR
  root: Dir := Table{}.new
  wanted: Path := {}                          % what the reader looks up
  here: Dir := root                           % how far it has come
  rest: Path := {}                            % and the names that it has yet to read
  started := false
  finished := false
  answer: Result := nil
  % A ghost, which no protocol reads: every answer that was true at some moment of the lookup.
  fair: SET[Result] := {}

SCOPE File = 1, REF = 5, DEPTH = 4

INVARIANT atomic: finished ==> answer IN fair
POSSIBLE  answered: finished

% ---- Reading the tree in an instant

FUNC Get(dir, name) -> Entry = dir^!name => RET dir^(name) [*] RET nil

% Where a path without links leads. As a FUNC it would be tried on thousands of paths that no scenario uses.
APROC Plain(path) -> Result =
  VAR at: Entry := root, names := path |
    DO names # {} /\ at IS Dir => at := Get(at, names.head); names := names.tail OD;
    BEGIN names = {} /\ ~at IS Link => RET at [*] RET nil END

% Where a name leads, across a link if it is one. No scenario has a link whose text goes through another.
FUNC Across(dir, name) -> Result =
  VAR entry := Get(dir, name) | BEGIN entry IS Link => RET Plain(entry) [*] RET entry END

% What the lookup would answer if it took no time.
FUNC Truth() -> Result =
  VAR at: Result := root, names := wanted |
    DO names # {} /\ at IS Dir => at := Across(at, names.head); names := names.tail OD;
    BEGIN names = {} => RET at [*] RET nil END

% ---- What every protocol does in the end

APROC Answer(result) = started := true; finished := true; answer := result

% The tree changes nowhere else, so this is the one place that keeps the ghost up to date.
APROC Move(from: Dir, old: Name, to: Dir, new: Name) =
  to^[new] := from^(old);
  from^ := from^{old -> };
  BEGIN
        ~started  => fair := {Truth()}
    [*] ~finished => fair := fair + {Truth()}
    [*] SKIP
  END

% ---- The ideal, where each operation is one step

PROC Lookup() = << Answer(Truth()) >>

PROC Rename(old: Path, new: Path) =
  << Move(Plain(old.reml), old.last, Plain(new.reml), new.last) >>

% ---- The scenarios: a tree, a path to look up, and renames that are all valid

APROC Stage(table, path) = root^ := table; wanted := path; rest := path; fair := {Truth()}

% /a/b/g never exists. But the directory that was /a/b gets a g after it has moved away.
APROC LectureTree() =
  VAR file,
      c := Table{"d" -> file}.new, b := Table{"c" -> c}.new, a := Table{"b" -> b}.new, e := Table{}.new |
    Stage({"a" -> a, "e" -> e}, {"a", "b", "g"})
PROC LectureRenames() = Rename({"a", "b"}, {"e", "h"}); Rename({"e", "h", "c", "d"}, {"e", "h", "g"})

% /a/a is a link to /b. Before the rename there is no /b, and after it no /a.
APROC LinkTree() = VAR a := Table{"a" -> Link{"b"}}.new | Stage({"a" -> a}, {"a", "a"})
PROC LinkRenames() = Rename({"a"}, {"b"})

% Like the lecture's, but the directory moves one level up.
APROC LiftTree() =
  VAR file, b := Table{"f" -> file}.new, a := Table{"b" -> b}.new | Stage({"a" -> a}, {"a", "b", "g"})
PROC LiftRenames() = Rename({"a", "b"}, {"x"}); Rename({"x", "f"}, {"x", "g"})

% A module plays the lecture's scenario unless it replaces INIT and the mover.
INIT LectureTree()
THREAD reader = Lookup()
THREAD mover  = LectureRenames()

END Race

MODULE RaceLink EXTENDS Race = INIT LinkTree()  THREAD mover = LinkRenames()  END RaceLink
MODULE RaceLift EXTENDS Race = INIT LiftTree()  THREAD mover = LiftRenames()  END RaceLift
