% Clients put requests in a short queue, and a server takes them out. Is every request served in the end?

MODULE Queue =

CONST Clients = 3
      Room    = 2

TYPE Id = IN 1 .. Clients

VAR queue: SEQ Id := {}

APROC Put(id) = << queue.size < Room => queue ++ := id >>

APROC Take() = << queue # {} => queue := queue.tail >>

THREAD Client(id) =
  DO true =>
    asking:  Put(id);
    waiting: << ~(id IN queue) => SKIP >>
  OD

THREAD Server = DO true => Take() OD

INVARIANT once:   queue.rng.size = queue.size
INVARIANT awaits: id IN queue ==> Client(id) AT waiting

% Threads are weakly fair, which is enough to start, and for each request that is in the queue.
EVENTUALLY used:   queue # {}
EVENTUALLY served: id IN queue ~> ~(id IN queue)

% It is not enough to get in: the others can fill the queue each time that there is room.
% expect Queue.admitted fails
EVENTUALLY admitted:   Client(id) AT asking ~> id IN queue
LIVE       admissible: id IN queue

SCOPE SEQ = Room

END Queue

% A client that finds room again and again gets in.
MODULE Polite EXTENDS Queue =

FAIR STRONG Client

END Polite

% The server takes the newest request, so the others can keep an old one buried.
% expect Stack.served fails
MODULE Stack EXTENDS Polite =

APROC Take() = << queue # {} => queue := queue.reml >>

END Stack
