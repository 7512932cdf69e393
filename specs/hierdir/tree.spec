% A hierarchical directory as Unix keeps it: each directory maps single names to what they stand for, and "."
% and ".." are entries like any other.
%
% The idea is the second specification of lecture 10 of MIT's 6.826 (Eric Brewer, 1991), which has only the
% lookup. Create and Rename are added here, and must keep the dots right.

INCLUDE "flat.spec"

% Flat supplies the types and the limit on links. Its table stays empty here, and comes to life in both.spec.
MODULE Tree EXTENDS Flat =

TYPE
  Dir   = REF[Name -> Entry]
  Entry = UNION[File, Link, Dir]

VAR root: Dir := (Name -> Entry){"." -> root}.new      % the root has no ".."

SCOPE REF = 3

% What a path leads to. A directory answers only for a name, so the empty path leads nowhere.
FUNC Search(path, hops) -> Entry RAISES failure =
  VAR here: Entry := root, rest := path |
    DO rest # {} /\ here IS Dir /\ here^!(rest.head) => here := here^(rest.head); rest := rest.tail OD;
    BEGIN
          here IS Link /\ hops > 0                => RET Search(here + rest, hops - 1)
      [*] here IS Link \/ rest # {} \/ path = {}  => RAISE failure
      [*] RET here
    END

FUNC TreeLookup(path) -> Entry RAISES failure = Search(path, maxHops)

% The directory that holds, or would hold, a path's last name. Asking for its "." makes sure that it is one.
FUNC Parent(path) -> Dir RAISES failure =
      path = {} \/ path.last IN dots => RAISE failure
  [*] RET TreeLookup(path.reml ++ ".")

% Whether a directory is `top` or lies below it. It would not return if ".." led round in a circle, so
% terminates.Under says that it never does.
FUNC Under(dir, top: Dir) -> Bool = dir = top \/ dir^!".." /\ Under(dir^(".."), top)

APROC TreeCreate(path, node) RAISES failure =
  VAR parent := Parent(path), name := path.last |
    BEGIN
          parent^!name   => RAISE failure
      [*] node IS File   => VAR file: File := node | parent^[name] := file
      [*] node IS Link   => VAR link: Link := node | parent^[name] := link
      [*] VAR dir: Dir := (Name -> Entry){"." -> dir, ".." -> parent}.new | parent^[name] := dir
    END

% One entry moves, however much lies below it. A directory learns its new parent, and may not move into itself.
APROC TreeRename(old: Path, new: Path) RAISES failure =
  VAR from := Parent(old), to := Parent(new) |
    BEGIN
          ~from^!(old.last) \/ to^!(new.last) => RAISE failure
      [*] VAR entry := from^(old.last) |
            BEGIN
                  entry IS Dir /\ Under(to, entry) => RAISE failure
              [*] entry IS Dir                     => VAR dir: Dir := entry | dir^[".."] := to
              [*] SKIP
            END;
            from^ := from^{old.last -> };
            to^[new.last] := entry
    END

STEPS TreeCreate, TreeRename

% Whether a name, other than a dot, stands for a directory.
FUNC IsChild(dir, name) -> Bool = ~(name IN dots) /\ dir^!name /\ dir^(name) IS Dir

INVARIANT dotIsSelf:      dir^!"." /\ dir^(".") = dir
INVARIANT onlyRootOrphan: dir^!".." = (dir # root)
INVARIANT childKnowsParent:  IsChild(dir, name) ==> dir^(name)^("..") = dir
INVARIANT parentKnowsChild:
  dir # root ==> (EXISTS name | IsChild(dir^(".."), name) /\ dir^("..")^(name) = dir)
INVARIANT oneName:  IsChild(dir, name) /\ IsChild(dir, name') /\ dir^(name) = dir^(name') ==> name = name'
INVARIANT attached: Under(dir, root)

% Flat's two questions, put to the tree.
POSSIBLE throughLink:
  (EXISTS name, name' | root^!name /\ root^!name' /\ root^(name) = Link{name'} /\ TreeLookup({name}) IS File)
POSSIBLE linkLoop: (EXISTS name | root^!name /\ root^(name) = Link{name})

END Tree
