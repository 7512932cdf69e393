% Two tellers pay out of one account. Each looks at the balance, and then takes the money.
MODULE Bank =

CONST Opening := 3
TYPE  Amount = 1 .. Opening
VAR   balance := Opening
      paid    := 0

PROC Withdraw(amount) =
      balance >= amount =>
        << balance := balance - amount; paid := paid + amount >>
  [*] SKIP

THREAD Left  = Withdraw(2)
THREAD Right = Withdraw(2)

INVARIANT conserved: balance + paid = Opening
INVARIANT covered:   balance >= 0

SCOPE Int = -3 .. 6

% expect covered fails

END Bank
