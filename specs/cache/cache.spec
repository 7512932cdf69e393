% A write-back cache in front of a disk, in three drafts. docs/spec-tutorial.md walks through them.
%
% expect Hasty.implements.Store fails
% expect Explained.implements.Store fails

INCLUDE "store.spec"

% A Put only changes a line of the cache. The cache writes lines back, and makes room, when it likes.
MODULE Hasty [Key, Value] IMPLEMENTS Store EXPORT Get, Put =

CONST capacity := 2

VAR disk:  Key -> Value := {}
    lines: Key -> Value := {}
    dirty: SET[Key] := {}           % the lines that the disk has yet to see
    sent:  Key -> Value := {}       % the writes that are on their way to it

FUNC HasRoom(key) -> Bool = lines!key \/ lines.dom.size < capacity

APROC Get(key) -> Value RAISES missing =
      lines!key => RET lines(key)
  [*] ~disk!key => RAISE missing
  [*] HasRoom(key) => lines(key) := disk(key); RET disk(key)

APROC Put(key, value) = HasRoom(key) => lines(key) := value; dirty := dirty + {key}

% Writing a line back takes time, during which callers go on.
APROC Send(key) = key IN dirty /\ ~sent!key => sent(key) := lines(key)
APROC Land(key) = disk(key) := sent(key); sent := sent{key -> }; dirty := dirty - {key}

APROC Evict(key) = lines!key /\ ~(key IN dirty) => lines := lines{key -> }

STEPS Get, Put, Send, Land, Evict

SCOPE Key = 3, Value = 2

END Hasty

% What the cache's state means. With this each step is judged by itself.
MODULE Explained EXTENDS Hasty =

ABSTRACTION FUNCTION Store.contents = (\ key | (key IN dirty => lines(key) [*] disk(key)))

END Explained

% A line that has changed while it was being written stays dirty.
MODULE Cache EXTENDS Explained =

APROC Land(key) =
  disk(key) := sent(key); sent := sent{key -> };
  IF lines(key) = disk(key) => dirty := dirty - {key} [*] SKIP FI

INVARIANT sentIsDirty:   sent!key ==> key IN dirty
INVARIANT dirtyIsCached: key IN dirty ==> lines!key
INVARIANT cleanIsOnDisk: lines!key /\ ~(key IN dirty) ==> disk!key /\ disk(key) = lines(key)

END Cache
