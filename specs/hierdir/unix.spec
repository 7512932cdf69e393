% Unix: a lookup reads one name a step and holds no lock between steps. A rename is one step.

INCLUDE "race.spec"

MODULE Unix EXTENDS Race =

PROC Lookup() = Walk()

% Exactly one of the three steps fits the next name. Under a locking protocol it may have to wait.
PROC Walk() =
     Descend(); Walk()
  [] FollowLink(); Lookup()
  [] Finish()

APROC Descend() =
  VAR entry := Read(here, rest.head) | entry IS Dir /\ rest.size > 1 =>
    Hold(entry); started := true; here := entry; rest := rest.tail

APROC FollowLink() =
  VAR entry := Read(here, rest.head) | entry IS Link =>
    LetGo(); started := true; here := root; rest := entry + rest.tail

APROC Finish() =
  VAR entry := Read(here, rest.head) | ~entry IS Link =>
    LetGo();
    BEGIN
         rest.size = 1                  => Answer(entry)
      [] rest.size > 1 /\ ~entry IS Dir => Answer(nil)
    END

% The locking protocols replace these.
FUNC  Read(dir, name) -> Entry = Get(dir, name)
APROC Hold(dir) = SKIP
APROC LetGo() = SKIP

END Unix

MODULE UnixLink EXTENDS Unix = INIT LinkTree()  THREAD mover = LinkRenames()  END UnixLink
MODULE UnixLift EXTENDS Unix = INIT LiftTree()  THREAD mover = LiftRenames()  END UnixLift
