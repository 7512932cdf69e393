% A stack as a linked list, which can be reversed in place.
MODULE List =
TYPE Value = 0 .. 1
     Node = REF[RECORD[value, next: Link]]
     Link = UNION[NULL, Node]
     Values = SEQ[Value]
VAR top: Link := nil
    model: Values := {}

FUNC Contents(link) -> Values = link = nil => RET {} [*] RET {link^.value} + Contents(link^.next)
FUNC Reversed(values) -> Values = values = {} => RET values [*] RET Reversed(values.tail) ++ values.head

APROC Push(value) = << top := {value := value, next := top}.new; model := {value} + model >>
APROC Pop() -> Value = << top IS Node => VAR value := top^.value | top := top^.next; model := model.tail; RET value >>
APROC Reverse() = <<
  VAR done: Link := nil |
    DO top # nil => VAR node: Node := top | top := node^.next; node^.next := done; done := node OD;
    top := done; model := Reversed(model) >>

INVARIANT same: Contents(top) = model
SCOPE REF = 3, SEQ = 3, DEPTH = 4
END List

MODULE Knotted EXTENDS List =
APROC Reverse() = << top^.next IS Node => top^.next^.next := top; top := top^.next; model := Reversed(model) >>
END Knotted
