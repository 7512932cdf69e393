package export

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bmc/system/model"
	"bmc/system/source"
	"bmc/system/term"
)

// maxPromela bounds the text in bytes. Promela cannot share a subexpression, so deep chains multiply out.
const maxPromela = 256 << 20

// SPIN has room for 2,048 labels: one for each statement of the d_step in hand, and one for each place where an earlier
// d_step ends. So a long move is cut into pieces, and there is a limit on the cuts.
const longestStep, mostCuts = 1024, 1000

// defaultVector is the bytes that SPIN gives a state unless it is told otherwise.
const defaultVector = 1024

// promela writes a system as one process that loops over d_steps, one for each move. The process is always at
// the head of its loop, so SPIN stores exactly the model's states.
type promela struct {
	body        bytes.Buffer
	system      *model.System
	slots       map[*term.Term]int
	names       []string
	isRead      []bool
	temporaries int
	cuts        int
}

func writePromela(ctx context.Context, w io.Writer, system *model.System, initial []uint64, targets []target) error {
	p := &promela{system: system, slots: slotIndex(system), isRead: make([]bool, len(system.Slots))}
	for i, slot := range system.Slots {
		p.names = append(p.names, identifier(i, slot.Name))
	}
	p.print("\nactive proctype model() {\nend:\n\tdo\n")
	for _, t := range targets {
		p.print("\t", comment("if this assertion is violated, "+t.meaning()), "\n\t:: d_step { ")
		p.expression(t.goal)
		p.print(" -> assert(false) }\n")
	}
	for _, move := range system.Moves {
		if err := ctx.Err(); err != nil {
			return err
		}
		p.move(move)
	}
	if len(targets)+len(system.Moves) == 0 {
		p.print("\t:: false\n")
	}
	p.print("\tod")
	p.keepUnreadSlots()
	p.print("\n}\n")
	if p.body.Len() > maxPromela {
		return refuse("the model takes more than %d MiB as Promela, which cannot share subexpressions; aiger can", maxPromela>>20)
	}
	if p.cuts > mostCuts {
		return refuse("the model's moves write more slots than SPIN can take; aiger has no such limit")
	}
	if _, err := io.WriteString(w, p.declarations(initial)); err != nil {
		return err
	}
	_, err := p.body.WriteTo(w)
	return err
}

var notInIdentifiers = regexp.MustCompile(`[^A-Za-z0-9]+`)

// identifier is unique and no keyword by its number, and readable by what it keeps of the slot's name.
func identifier(index int, name string) string {
	const longest = 40
	name = notInIdentifiers.ReplaceAllString(name, "_")
	return fmt.Sprintf("s%d_%s", index, name[:min(len(name), longest)])
}

func comment(text string) string {
	return "/* " + strings.ReplaceAll(source.Printable(text), "*", `\x2a`) + " */"
}

func (p *promela) print(parts ...string) {
	for _, part := range parts {
		p.body.WriteString(part)
	}
}

func (p *promela) declarations(initial []uint64) string {
	var out strings.Builder
	out.WriteString("/* Check with: spin -a FILE && cc -O2 -DSAFETY -o pan pan.c && ./pan -m1000000 */\n\n")
	if size := p.vectorSize(); size > defaultVector {
		fmt.Fprintf(&out, "c_decl {\n\\#ifndef VECTORSZ\n\\#define VECTORSZ %d\n\\#endif\n}\n\n", size)
	}
	firstWith := map[*term.Sort]int{}
	for i, slot := range p.system.Slots {
		var legend string
		if first, ok := firstWith[slot.Var.Sort]; ok && slices.Equal(slot.Values, p.system.Slots[first].Values) {
			legend = "as " + p.names[first]
		} else {
			legend, firstWith[slot.Var.Sort] = legendOf(slot), i
		}
		fmt.Fprintf(&out, "unsigned %s : %d = %d;\t%s\n", p.names[i], slotWidth(slot), initial[i], comment(slot.Name+": "+legend))
	}
	if p.temporaries > 0 {
		fmt.Fprintf(&out, "hidden int next[%d];\n", p.temporaries)
	}
	return out.String()
}

// vectorSize is enough bytes for a state. C packs bit fields into words of 32 bits, and splits none.
func (p *promela) vectorSize() int {
	const word, overhead = 32, 128
	words, free := 0, 0
	for _, slot := range p.system.Slots {
		if slotWidth(slot) > free {
			words, free = words+1, word
		}
		free -= slotWidth(slot)
	}
	return 4*words + overhead
}

func legendOf(slot model.Slot) string {
	entries := make([]string, len(slot.Values))
	for value, name := range slot.Values {
		entries[value] = fmt.Sprintf("%d %s", value, name)
	}
	return strings.Join(entries, ", ")
}

// move writes one d_step, or a long move as several in an atomic sequence, between which SPIN stores no state. Updates
// read the old state, so a value that depends on a slot that the move has assigned by then is worked out beforehand.
func (p *promela) move(move model.Move) {
	type assignment struct {
		text  string
		value *term.Term // follows the text, unless it is nil
	}
	var early, late []assignment
	assigned := map[*term.Term]bool{}
	for _, update := range move.Updates {
		if slices.ContainsFunc(term.Vars(update.Value), func(v *term.Term) bool { return assigned[v] }) {
			saved := fmt.Sprintf("next[%d]", len(early))
			early = append(early, assignment{saved + " = ", update.Value})
			late = append(late, assignment{p.names[update.Slot] + " = " + saved, nil})
		} else {
			late = append(late, assignment{p.names[update.Slot] + " = ", update.Value})
		}
		assigned[p.system.Slots[update.Slot].Var] = true
	}
	p.temporaries = max(p.temporaries, len(early))
	statements := slices.Concat(early, late)
	if len(statements) == 0 {
		statements = []assignment{{"skip", nil}}
	}

	opening, closing := "d_step { ", " }"
	if len(statements) > longestStep {
		opening, closing = "atomic { d_step { ", " } }"
	}
	p.print("\t", comment(move.Name), "\n\t:: ", opening)
	p.expression(move.Guard)
	for i, statement := range statements {
		switch {
		case i == 0:
			p.print(" -> ")
		case i%longestStep == 0:
			p.print(" };\n\t\td_step { ")
			p.cuts++
		default:
			p.print("; ")
		}
		if p.print(statement.text); statement.value != nil {
			p.expression(statement.value)
		}
	}
	p.print(closing, "\n")
}

// keepUnreadSlots reads, where the process never gets to, the slots that nothing else reads. SPIN would leave
// them out of its states and count fewer.
func (p *promela) keepUnreadSlots() {
	for i, name := range p.names {
		if !p.isRead[i] {
			p.print(";\n\t", name, " >= 0\t/* never reached: keeps the slot in the state */")
		}
	}
}

func (p *promela) expression(t *term.Term) {
	if p.body.Len() > maxPromela {
		return
	}
	switch t.Op {
	case term.OpConst:
		p.print(strconv.FormatUint(t.Value, 10))
	case term.OpVar:
		p.isRead[p.slots[t]] = true
		p.print(p.names[p.slots[t]])
	case term.OpNot:
		p.print("!")
		p.expression(t.Args[0])
	case term.OpAnd:
		p.join(t.Args, " && ")
	case term.OpOr:
		p.join(t.Args, " || ")
	case term.OpEq:
		p.join(t.Args, " == ")
	default:
		p.choice(t, 0, uint64(len(t.Args)-1))
	}
}

func (p *promela) join(operands []*term.Term, operator string) {
	p.print("(")
	for i, operand := range operands {
		if i > 0 {
			p.print(operator)
		}
		p.expression(operand)
	}
	p.print(")")
}

// choice writes the branches in [from, to) of an Ite or a Case as a binary search on the selector.
func (p *promela) choice(t *term.Term, from, to uint64) {
	if to-from == 1 {
		p.expression(t.Branch(from))
		return
	}
	middle := (from + to) / 2
	p.print("(")
	p.expression(t.Args[0])
	p.print(" < ", strconv.FormatUint(middle, 10), " -> ")
	p.choice(t, from, middle)
	p.print(" : ")
	p.choice(t, middle, to)
	p.print(")")
}
