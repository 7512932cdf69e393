% A ledger of accounts, with payments that are held before they are settled.
% It has no SCOPE: what is proved is true of any number of accounts and of all amounts.

MODULE Ledger [Account] =

TYPE Entry = [funds: Int, held: Int]
VAR  books: Account -> Entry := {}

APROC Open(account) = << ~books!account => books(account) := {funds := 0, held := 0} >>

APROC Deposit(account, amount: Int) = << amount > 0 => books(account).funds + := amount >>

% Sets some funds aside for a payment.
APROC Hold(account, amount: Int) RAISES poor =
  << 0 < amount /\ books(account).held + amount <= books(account).funds => books(account).held + := amount
     [*] RAISE poor >>

% Pays out what is held. It need not look at the funds.
APROC Settle(from: Account, to: Account) =
  << VAR amount := books(from).held |
       books(from) := {funds := books(from).funds - amount, held := 0};
       books(to).funds + := amount >>

INVARIANT solvent: books!account ==> books(account).funds >= 0

END Ledger

% Solvency alone is not inductive. With the reason for it, it is.
MODULE Explained EXTENDS Ledger =

INVARIANT covered: books!account ==> 0 <= books(account).held /\ books(account).held <= books(account).funds

END Explained
