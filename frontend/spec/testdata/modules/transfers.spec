% Transfers between accounts, with a record of the last one.
MODULE Transfers =
TYPE Name = STRING
     Account = RECORD[balance: 0 .. 4, frozen: Bool]
     Receipt = RECORD[from: Name, to: Name, amount: Int]
VAR accounts: Name -> Account := {}
    last: UNION[NULL, Receipt] := nil

INIT DO VAR name | ~accounts!name => accounts(name) := Account{balance := 2, frozen := false} OD

APROC Debit(name, amount: Int) RAISES {frozen, poor} = <<
      accounts(name).frozen => RAISE frozen
  [*] accounts(name).balance < amount => RAISE poor
  [*] accounts(name).balance := accounts(name).balance - amount >>

APROC Credit(name, amount: Int) RAISES frozen = <<
      accounts(name).frozen => RAISE frozen
  [*] accounts[name].balance := accounts[name].balance + amount >>

APROC Transfer(from: Name, to: Name, amount: Int) -> Bool RAISES frozen = <<
  Debit(from, amount) EXCEPT frozen, poor => RET false;
  Credit(to, amount) EXCEPT frozen => BEGIN Credit(from, amount); RET false END;
  last := Receipt{from := from, to := to, amount := amount};
  RET true >>

APROC Freeze(name) = << accounts(name).frozen := true >>

STEPS Transfer(a, b, n) WHERE a # b /\ n > 0, Freeze
INVARIANT conserved: accounts("ann").balance + accounts("bob").balance = 4
INVARIANT positive: last IS Receipt ==> last.amount > 0
POSSIBLE broke: (EXISTS name | accounts(name).balance = 0 /\ accounts(name).frozen)
SCOPE STRING = {"ann", "bob"}, Int = 0 .. 4
END Transfers

MODULE NoRefund EXTENDS Transfers =
APROC Transfer(from: Name, to: Name, amount: Int) RAISES frozen, poor = << Debit(from, amount); Credit(to, amount) >>
END NoRefund
