% A hierarchical directory as one table from whole paths to what they name.
%
% The idea is the first specification of lecture 10 of MIT's 6.826 (Eric Brewer, 1991). That one lets a caller
% name an entry ".", can resolve one path in two ways, and never returns from a link to itself. This one
% refuses such names, reads a path from left to right, and follows only so many links.
%
% run: --only rooted --only dotless --only connected
% run: --engine explicit --scope SEQ=1

MODULE Flat [File] EXPORT Create, Rename, Lookup =

TYPE
  Name   = STRING
  Path   = SEQ[Name]                  % always read from the root, which is the empty path
  Link   = Path
  Folder = NULL                       % a directory holds nothing itself: its entries are the longer keys
  Node   = UNION[File, Link, Folder]
  Hops   = 0 .. maxHops

CONST
  maxHops := 2                        % the most links that one lookup follows
  dots: SET[Name] := {".", ".."}

VAR table: Path -> Node := {Path{} -> nil}

SCOPE File = 1, STRING = {"a", "b"}, SEQ = 2, DEPTH = 8

FUNC IsFolder(path) -> Bool = table!path /\ table(path) IS Folder

% The key that a path leads to. The loop moves names from `rest` to `here` until it meets a link, whose text
% then takes the place of `here`.
%
% ".." is a matter of spelling: it takes back the name before it, which need not exist, and at the root it
% does nothing.
FUNC Expand(path, hops) -> Path RAISES failure =
  VAR here := Path{}, rest := path |
    DO rest # {} /\ IsFolder(here) =>
      VAR name := rest.head |
        rest := rest.tail;
        BEGIN
              name = "."                     => SKIP
          [*] name = ".."                    => BEGIN here # {} => here := here.reml [*] SKIP END
          [*] rest # {} /\ rest.head = ".."  => rest := rest.tail
          [*] here := here ++ name
        END
    OD;
    BEGIN
          ~table!here                        => RAISE failure
      [*] table(here) IS Link /\ hops > 0    => RET Expand(table(here) + rest, hops - 1)
      [*] table(here) IS Link \/ rest # {}   => RAISE failure     % too many links, or a file in mid-path
      [*] RET here
    END

FUNC Resolve(path) -> Path RAISES failure = Expand(path, maxHops)

FUNC Lookup(path) -> Node RAISES failure = table(Resolve(path))

% The key of the entry that a path names, whether or not it exists. A link in the last place is not followed.
FUNC Key(path) -> Path RAISES failure =
      path = {} \/ path.last IN dots => RAISE failure
  [*] VAR parent := Resolve(path.reml) |
        BEGIN IsFolder(parent) => RET parent ++ path.last [*] RAISE failure END

APROC Create(path, node) RAISES failure =
  VAR key := Key(path) |
    BEGIN table!key => RAISE failure [*] table[key] := node END

% Every key at or below the old one is spelt anew. That much work in one atomic step is the price of the table.
APROC Rename(old: Path, new: Path) RAISES failure =
  VAR from := Key(old), to := Key(new) |
    BEGIN
          ~table!from \/ table!to \/ from < to => RAISE failure
      [*] DO VAR below: Path | table!(from + below) =>
            table := table{to + below -> table(from + below)}{from + below -> }
          OD
    END

% Together these say that the keys form a tree. No step breaks them from any state where all three hold.
INVARIANT rooted:    IsFolder({})
INVARIANT dotless:   table!path ==> path.asSet * dots = {}
INVARIANT connected: table!path /\ path # {} ==> IsFolder(path.reml)

% A link is followed: some path leads to a file and is not its key.
POSSIBLE throughLink:
  (EXISTS path | table!path /\ table(path) IS Link /\ table!(table(path)) /\ Lookup(path) IS File)

% A link may name itself, and terminates.Expand holds all the same.
POSSIBLE linkLoop: (EXISTS path | table!path /\ table(path) IS Link /\ table(path) = path)

END Flat
