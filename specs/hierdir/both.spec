% The flat directory and the tree, run in step: where they agree, and where they do not.

INCLUDE "tree.spec"

MODULE Both EXTENDS Tree =

% Each side fails or succeeds by itself, so if only one of them refuses a call, sameTree breaks.
APROC CreateBoth(path, node) =
  BEGIN Create(path, node)     EXCEPT failure => SKIP END;
  BEGIN TreeCreate(path, node) EXCEPT failure => SKIP END

APROC RenameBoth(old: Path, new: Path) =
  BEGIN Rename(old, new)     EXCEPT failure => SKIP END;
  BEGIN TreeRename(old, new) EXCEPT failure => SKIP END

% Callers spell a directory as its key, since the two read ".." differently. That is enough to build every tree.
FUNC Direct(path) -> Bool = path # {} /\ IsFolder(path.reml)

STEPS CreateBoth(path, node) WHERE Direct(path),
      RenameBoth(old, new)   WHERE Direct(old) /\ Direct(new)

% The directory of the tree that has the place of a folder's key.
FUNC Twin(path) -> Dir =
  VAR dir := root, rest := path |
    DO rest # {} => dir := dir^(rest.head); rest := rest.tail OD;
    RET dir

% Whether an entry is what the table has at a key: the same file, the same link, or that very directory.
FUNC Matches(entry, key: Path) -> Bool =
      table(key) IS File => VAR file: File := table(key) | RET entry = file
  [*] table(key) IS Link => VAR link: Link := table(key) | RET entry = link
  [*] RET entry = Twin(key)

INVARIANT sameTree:
  IsFolder(path) /\ ~(name IN dots) ==>
       table!(path ++ name) = Twin(path)^!name
    /\ (table!(path ++ name) ==> Matches(Twin(path)^(name), path ++ name))

FUNC FlatFinds(path) -> Bool = BEGIN VAR node  := Lookup(path)     | RET true END EXCEPT failure => RET false
FUNC TreeFinds(path) -> Bool = BEGIN VAR entry := TreeLookup(path) | RET true END EXCEPT failure => RET false

% Whether a path expands to nothing: it is empty, or its last name is a link that expands to nothing.
FUNC Vanishes(path, hops) -> Bool =
      path = {} => RET true
  [*] BEGIN
        VAR key := Key(path) | RET hops > 0 /\ table!key /\ table(key) IS Link /\ Vanishes(table(key), hops - 1)
      END EXCEPT failure => RET false

FUNC NoLinkGoesUp() -> Bool = (ALL path | table!path /\ table(path) IS Link ==> ~(".." IN table(path).asSet))

INVARIANT sameLookup:
  ~(".." IN path.asSet) /\ NoLinkGoesUp() /\ ~Vanishes(path, maxHops) ==>
    FlatFinds(path) = TreeFinds(path) /\ (FlatFinds(path) ==> Matches(TreeLookup(path), Resolve(path)))

% Where they differ, the table gives the root and the tree fails.
FUNC OnlyFlatFinds(path) -> Bool = BEGIN RET Resolve(path) = {} /\ ~TreeFinds(path) END EXCEPT failure => RET false

POSSIBLE emptyPath:      OnlyFlatFinds({})
POSSIBLE emptyLink:      (EXISTS name | OnlyFlatFinds({name}) /\ ~(name IN dots))
POSSIBLE upFromMissing:  ~table!Path{"a"} /\ OnlyFlatFinds({"a", ".."})
POSSIBLE upFromFile:     table!Path{"a"} /\ table(Path{"a"}) IS File /\ OnlyFlatFinds({"a", ".."})
POSSIBLE upFromRoot:     OnlyFlatFinds({"..", ".."})

END Both
