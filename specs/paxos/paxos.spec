% Single-decree Paxos (Lamport, "The Part-Time Parliament"): acceptors agree on one value, though any number of
% leaders compete. A message that has been sent stays in its set, so it may arrive late, twice or never.
%
% Every type is a range or an ENUM, so the constants are the only bounds. Try --set Ballots=3.
%
% run: --module Paxos
% run: --module Faithless --only agreement
% expect agreement fails

MODULE Paxos =

CONST Acceptors = 3
      Ballots   = 2

TYPE Acceptor = IN 1 .. Acceptors
     Ballot   = IN 1 .. Ballots
     Value    = ENUM[tea, coffee]
     Vote     = [ballot, value]

VAR joined   := (Acceptor -> IN 0 .. Ballots){* -> 0}  % the latest ballot that each has taken part in
    lastVote := (Acceptor -> Vote + Null){* -> nil}
    % The messages.
    promises:  (Acceptor, Ballot) -> (Vote + Null) := {}  % each reports its sender's last vote
    proposals: Ballot -> Value                     := {}
    votes:     SET (Acceptor, Ballot)              := {}

FUNC IsMajority(group: SET Acceptor) = 2 * group.size > Acceptors

% An acceptor promises to vote in no earlier ballot.
APROC Promise(acceptor, ballot) = <<
  ballot > joined(acceptor) =>
    joined(acceptor) := ballot;
    promises(acceptor, ballot) := lastVote(acceptor) >>

% A value is safe if no promise from the group reports a vote, or the latest vote that one reports is for it.
FUNC IsSafe(value, ballot, group: SET Acceptor) -> Bool =
  VAR reported: SET Vote := {acceptor :IN group | promises(acceptor, ballot) IS Vote | promises(acceptor, ballot)} |
    RET reported = {} \/ (EXISTS latest :IN reported | latest.value = value /\ (ALL vote :IN reported | vote.ballot <= latest.ballot))

% A ballot's leader proposes once, when it has heard from a majority.
APROC Propose(ballot, value) = <<
  VAR group: SET Acceptor |
       ~proposals!ballot /\ IsMajority(group) /\ (ALL acceptor :IN group | promises!(acceptor, ballot))
    /\ IsSafe(value, ballot, group) => proposals(ballot) := value >>

FUNC MayVote(acceptor, ballot) = ballot >= joined(acceptor)

APROC Accept(acceptor, ballot :IN proposals.dom) = <<
  MayVote(acceptor, ballot) =>
    joined(acceptor) := ballot;
    lastVote(acceptor) := Vote{ballot := ballot, value := proposals(ballot)};
    votes + := {(acceptor, ballot)} >>

FUNC Chosen() = {ballot | IsMajority({acceptor | (acceptor, ballot) IN votes}) | proposals(ballot)}

INVARIANT agreement: Chosen().size <= 1
POSSIBLE  decides:   Chosen() # {}

END Paxos

% An acceptor breaks its promise, and votes in a ballot that it had abandoned.
MODULE Faithless EXTENDS Paxos =

FUNC MayVote(acceptor, ballot) = true

END Faithless
