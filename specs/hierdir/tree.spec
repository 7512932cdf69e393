% A hierarchical directory as Unix keeps it: each directory maps single names to what they stand for, and "."
% and ".." are entries like any other.
%
% The idea is the second specification of lecture 10 of MIT's 6.826 (Eric Brewer, 1991), which has only the
% lookup. Create and Rename are added here, and must keep the dots right.
%
% run: --engine explicit --module Tree
% run: --engine explicit --module Dotted --only implements.Flat
% expect implements.Flat fails
% run: --engine explicit --module Empty --only implements.Flat
% expect implements.Flat fails

INCLUDE "flat.spec"

MODULE Tree [File] IMPLEMENTS Flat EXPORT Create, Rename, Lookup =

TYPE
  Name  = STRING
  Path  = SEQ[Name]
  Link  = Path
  Node  = UNION[File, Link, NULL]     % what callers see of an entry: a directory is nil
  Dir   = REF[Name -> Entry]
  Entry = UNION[File, Link, Dir]

CONST
  dots:    SET[Name] := {".", ".."}
  targets: SET[Link] := {{"a"}}       % the links that callers make; each one more multiplies the states

VAR root: Dir := (Name -> Entry){"." -> root}.new      % the root has no ".."

SCOPE File = 1, STRING = {"a", "b"}, SEQ = 2, REF = 3, DEPTH = 8

% What a path leads to, across so many links at most. A directory answers only for a name, so the empty path
% leads nowhere.
FUNC Search(path, hops: 0 .. 2) -> Entry RAISES failure =
  VAR here: Entry := root, rest := path |
    DO rest # {} /\ here IS Dir /\ here^!(rest.head) => here := here^(rest.head); rest := rest.tail OD;
    IF    here IS Link /\ hops > 0                => RET Search(here + rest, hops - 1)
      [*] here IS Link \/ rest # {} \/ path = {}  => RAISE failure
      [*] RET here
    FI

FUNC Shown(entry) -> Node = entry IS Dir => RET nil [*] RET entry

FUNC Lookup(path) -> Node RAISES failure = Shown(Search(path, 2))

% The directory that holds, or would hold, a path's last name. Asking for its "." makes sure that it is one.
FUNC Parent(path) -> Dir RAISES failure =
      path = {} \/ path.last IN dots => RAISE failure
  [*] RET Search(path.reml ++ ".", 2)

% Whether a directory is `top` or lies below it. It would not return if ".." led round in a circle, so
% terminates.Under says that it never does.
FUNC Under(dir, top: Dir) -> Bool = dir = top \/ dir^!".." /\ Under(dir^(".."), top)

APROC Create(path, node) RAISES failure =
  VAR parent := Parent(path), name := path.last |
    IF    parent^!name => RAISE failure
      [*] node # nil   => parent^(name) := node
      [*] VAR dir: Dir := (Name -> Entry){"." -> dir, ".." -> parent}.new | parent^(name) := dir
    FI

% One entry moves, however much lies below it. A directory learns its new parent, and may not move into itself.
APROC Rename(old: Path, new: Path) RAISES failure =
  VAR from := Parent(old), to := Parent(new) |
    IF    ~from^!(old.last) \/ to^!(new.last) => RAISE failure
      [*] VAR entry := from^(old.last) |
            IF    entry IS Dir /\ Under(to, entry) => RAISE failure
              [*] entry IS Dir                     => VAR dir: Dir := entry | dir^("..") := to
              [*] SKIP
            FI;
            from^ := from^{old.last -> };
            to^(new.last) := entry
    FI

% The table treats ".." as spelling and gives the root for the empty path, so callers keep to other paths.
FUNC Agreed(path) -> Bool = path # {} /\ ~(".." IN path.asSet)

STEPS Create(path, node) WHERE Agreed(path) /\ (node IS Link ==> node IN targets),
      Rename(old, new)   WHERE Agreed(old) /\ Agreed(new),
      Lookup(path)       WHERE Agreed(path)

% Whether a name, other than a dot, stands for a directory.
FUNC IsChild(dir, name) -> Bool = ~(name IN dots) /\ dir^!name /\ dir^(name) IS Dir

INVARIANT dotIsSelf:        dir^!"." /\ dir^(".") = dir
INVARIANT onlyRootOrphan:   dir^!".." = (dir # root)
INVARIANT childKnowsParent: IsChild(dir, name) ==> dir^(name)^("..") = dir
INVARIANT oneName:  IsChild(dir, name) /\ IsChild(dir, name') /\ dir^(name) = dir^(name') ==> name = name'
INVARIANT attached: Under(dir, root)

END Tree

% Neither restriction can go.
MODULE Dotted EXTENDS Tree = FUNC Agreed(path) -> Bool = path # {}               END Dotted
MODULE Empty  EXTENDS Tree = FUNC Agreed(path) -> Bool = ~(".." IN path.asSet)   END Empty
