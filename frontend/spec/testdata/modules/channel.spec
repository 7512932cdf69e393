% The alternating-bit protocol over channels that lose messages.
MODULE AlternatingBit[M] =
TYPE Packet = RECORD[bit: Bool, m]
VAR data: SEQ[Packet] := {}
    acks: SEQ[Bool] := {}
    given: SEQ[M] := {}
    got: SEQ[M] := {}

PROC Send(m, bit: Bool) =
  given := given ++ m;
  DO << data = {} => data := data ++ {bit := bit, m := m} >>
  [] VAR ack: Bool | << acks # {} => ack := acks.head; acks := acks.tail >>; BEGIN ack = bit => RET [*] SKIP END
  OD

PROC Receive() -> Packet = << data # {} => VAR packet := data.head | data := data.tail; RET packet >>
FUNC Fresh(packet, wanted: Bool) = packet.bit = wanted

APROC Lose() = <<
     VAR before: SEQ[Packet], packet, after: SEQ[Packet] | data = before ++ packet + after => data := before + after
  [] acks := acks.reml >>

THREAD Sender = VAR m1, m2 | Send(m1, true); Send(m2, false)
THREAD Receiver = VAR wanted := true |
  DO VAR packet | << packet := Receive() >>;
    BEGIN Fresh(packet, wanted) => got := got ++ packet.m; wanted := ~wanted [*] SKIP END;
    acks := {packet.bit}
  OD
STEPS Lose
INVARIANT inOrder: got <= given
POSSIBLE delivered: got.size = 2 /\ got(0) # got(1)
END AlternatingBit

MODULE NoBit EXTENDS AlternatingBit =
FUNC Fresh(packet, wanted: Bool) = true
END NoBit
