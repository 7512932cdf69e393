% Every safety question of these modules holds in every scope.

MODULE Signs =
VAR level := 0
    poured := 0
    drained := 0
APROC Pour(n: Int) = << n > 0 => level := level + n; poured := poured + n >>
APROC Drain(n: Nat) = << n <= level => level := level - n; drained := drained + n >>
INVARIANT behind: drained <= poured
END Signs

MODULE Halves =
CONST Step := 2
VAR n := 0
APROC Up(k: Int) = << n := n + Step * k >>
INVARIANT even: n // 2 = 0
INVARIANT rounds: (n - 1) / -2 = 0 - n / 2
END Halves

MODULE Range =
VAR phase: 0 .. 3 := 0
    laps := 0
APROC Tick() = << phase < 3 => phase := phase + 1 [*] phase := 0; laps := laps + 1 >>
FUNC Total() -> Int = 4 * laps + phase
INVARIANT counted: Total() >= 0
END Range

MODULE Accounts [Account] =
VAR funds: Account -> Int := {}
APROC Open(a: Account) = << ~funds!a => funds(a) := 0 >>
APROC Deposit(a: Account, n: Int) = << n > 0 => funds(a) := funds(a) + n >>
APROC Move(a: Account, b: Account, n: Int) RAISES poor =
  << 0 < n /\ n <= funds(a) => funds(a) := funds(a) - n; funds(b) := funds(b) + n [*] RAISE poor >>
FUNC Some() -> Bool = VAR a: Account | funds!a => RET true [*] RET false
INVARIANT solvent: (ALL a: Account | funds!a ==> funds(a) >= 0)
END Accounts

MODULE Filled [Account] =
VAR funds: Account -> Int := {* -> 5}
APROC Pay(a: Account, n: Nat) = << n <= funds(a) => funds(a) := funds(a) - n >>
INVARIANT solvent: (ALL a: Account | funds(a) >= 0)
END Filled

MODULE Versions [Key, Datum] =
TYPE Entry = RECORD[version: Int, datum: Datum]
VAR store: Key -> Entry := {}
    cache: Key -> Entry := {}
APROC Create(key, datum) = << ~store!key => store(key) := Entry{version := 0, datum := datum} >>
APROC Write(key, datum) = << store(key) := Entry{version := store(key).version + 1, datum := datum} >>
APROC Fetch(key) = << cache(key) := store(key) >>
APROC Evict(key) = << cache := cache{key -> } >>
INVARIANT fresh: cache!key /\ cache(key).version = store(key).version ==> cache(key).datum = store(key).datum
END Versions

MODULE Names =
VAR asked: SET[STRING] := {}
    granted: SET[STRING] := {}
    using: SET[STRING] := {}
APROC Ask(s: STRING) = << s # "root" => asked := asked + {s} >>
APROC Grant(s: STRING) = << s IN asked => granted := granted + {s} >>
APROC Use() = << VAR s: STRING | s IN granted => using := using + {s} >>
INVARIANT humble: ~("root" IN using)
INVARIANT polite: using <= asked
END Names

MODULE Owner [Client] =
VAR holder: UNION[NULL, Client] := nil
    inside: SET[Client] := {}
APROC Take(client) = << holder = nil => holder := client; inside := inside + {client} >>
APROC Drop(client) = << client IN inside => holder := nil; inside := inside - {client} >>
INVARIANT alone: client1 IN inside /\ client2 IN inside ==> client1 = client2
END Owner

MODULE TicketMap [Client] =
VAR next := 0
    serving := 0
    ticket: Client -> Int := {}
    inside: SET[Client] := {}
APROC Draw(client) = << ~ticket!client => ticket(client) := next; next := next + 1 >>
APROC Enter(client) = << ticket(client) = serving => inside := inside + {client} >>
APROC Leave(client) = << client IN inside => inside := inside - {client}; ticket := ticket{client -> }; serving := serving + 1 >>
INVARIANT alone: client1 IN inside /\ client2 IN inside ==> client1 = client2
END TicketMap

MODULE TicketThreads =
VAR next := 0
    serving := 0
    inside := 0
PROC Round() = VAR mine := 0 |
  << mine := next; next := next + 1 >>;
  << mine = serving => inside := inside + 1 >>;
  << inside := inside - 1; serving := serving + 1 >>
THREAD Client(id: 1 .. 2) = DO true => Round() OD
INVARIANT alone: inside <= 1
END TicketThreads

MODULE Queue =
VAR queue: SEQ[Int] := {}
    issued := 0
    last := -1
APROC Put() = << queue := queue ++ issued; issued := issued + 1 >>
APROC Get() = << ASSERT queue = {} \/ queue.head > last; last := queue.head; queue := queue.tail >>
INVARIANT behind: last < issued
END Queue

MODULE Stated =
VAR n := 0
    others: SET[STRING] := {}
APROC Up(s: STRING) = << n := n + 1; others := others + {s} >>
INVARIANT within: n <= 5
SCOPE Int = 0 .. 5
END Stated

MODULE Descending =
FUNC Total(s: SEQ[Int]) -> Int = s = {} => RET 0 [] s # {} => RET s.head + Total(s.tail)
FUNC Steps(from: Int, to: Int) -> Int = from >= to => RET 0 [*] RET 1 + Steps(from + 1, to)
END Descending

MODULE Handling =
VAR n := 0
APROC Take() RAISES empty = << n > 0 => n := n - 1 [*] RAISE empty >>
THREAD Worker = DO true => << n := n + 2 >>; Take() OD
END Handling
