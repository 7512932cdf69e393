% Flat, Tree and Both with links to only two places, the root and /a. That leaves few enough states to visit
% each one, so these need no solver.

INCLUDE "both.spec"

MODULE SmallFlat EXTENDS Flat =
STEPS Create(path, node) WHERE node IS Link ==> node <= Link{"a"},
      Rename
END SmallFlat

MODULE SmallTree EXTENDS Tree =
STEPS TreeCreate(path, node) WHERE node IS Link ==> node <= Link{"a"},
      TreeRename
END SmallTree

MODULE SmallBoth EXTENDS Both =
STEPS CreateBoth(path, node) WHERE Direct(path) /\ (node IS Link ==> node <= Link{"a"}),
      RenameBoth(old, new)   WHERE Direct(old) /\ Direct(new)
END SmallBoth
