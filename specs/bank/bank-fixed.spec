% The repair: a teller looks and takes in one atomic command.
INCLUDE "bank.spec"

MODULE FixedBank EXTENDS Bank =

APROC Withdraw(amount) =
  << balance >= amount => balance := balance - amount; paid := paid + amount
     [*] SKIP >>

END FixedBank
