% Two-phase commit over a set of messages.
MODULE Commit[Site] =
TYPE Vote = RECORD[site, yes: Bool]
     Decision = RECORD[commit: Bool]
     Message = UNION[Vote, Decision]
VAR sent: SET[Message] := {}
    state: Site -> STRING := {}
CONST Final := {"committed", "aborted"}

INIT DO VAR site | ~state!site => state(site) := "working" OD

APROC Cast(site, yes: Bool) = <<
  state(site) = "working" =>
    sent := sent + {Vote{site := site, yes := yes}};
    BEGIN yes => state(site) := "ready" [] ~yes => state(site) := "aborted" END >>

FUNC Decided() = (EXISTS message | message IN sent /\ message IS Decision)

APROC Decide() = <<
  ~Decided() => BEGIN
       (ALL site | Vote{site := site, yes := true} IN sent) => sent := sent + {Decision{commit := true}}
    [] sent := sent + {Decision{commit := false}}
  END >>

APROC Learn(site) = <<
  VAR decision | decision IN sent /\ ~(state(site) IN Final) =>
    BEGIN decision.commit => state(site) := "committed" [*] state(site) := "aborted" END >>

INVARIANT agreed: {state(site1), state(site2)} # Final
INVARIANT once: ~({Decision{commit := true}, Decision{commit := false}} <= sent)
POSSIBLE commits: (ALL site | state(site) = "committed")
SCOPE STRING = {}
END Commit

MODULE Impatient EXTENDS Commit =
APROC GiveUp(site) = << state(site) = "ready" => state(site) := "aborted" >>
END Impatient
