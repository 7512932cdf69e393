% A write-back cache of one line, beside the memory that it should look like.
MODULE Cache[Addr, Data] =
TYPE Memory = Addr -> Data
     Line = RECORD[addr, data, dirty: Bool]
VAR memory
    ideal: Memory
    line: UNION[Line, NULL] := nil

INIT (ALL addr | memory!addr) => ideal := memory

FUNC Hit(addr) = line IS Line /\ line.addr = addr
FUNC Peek(addr) -> Data = Hit(addr) => RET line.data [*] RET memory(addr)

APROC Evict() = << BEGIN line IS Line /\ line.dirty => memory := memory{line.addr -> line.data} [*] SKIP END; line := nil >>
APROC Load(addr) = << Hit(addr) => SKIP [*] Evict(); line := {addr := addr, data := memory(addr), dirty := false} >>
APROC Read(addr) -> Data = << Load(addr); RET line.data >>
APROC Write(addr, data) = << Load(addr); line.data := data; line.dirty := true; ideal(addr) := data >>

STEPS Read, Write, Evict

% INVARIANT
%      Peek(addr) = ideal(addr)
%   /\ line IS Line /\ ~line.dirty ==> line.data = memory(line.addr)

POSSIBLE stale: memory # ideal
END Cache

MODULE Forgetful EXTENDS Cache =
APROC Evict() = << line := nil >>
END Forgetful
