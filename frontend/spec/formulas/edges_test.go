package formulas_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"bmc/frontend/spec/formulas"
	"bmc/system/model"
	"bmc/system/term"
)

// arrival is a state, and what leads to it: the start, a thread, or a call with its arguments.
type arrival struct{ cause, state string }

// match compares the arrivals of the interpreter with those of the System, and notes the states that are new.
// Encoded lists the latter, for the formulas as a view rewrites them.
func (c *comparison) match(interpreted map[arrival]model.State, encoded func(view) (map[arrival]model.Values, error)) error {
	allowed, err := encoded(func(t *term.Term) *term.Term { return t })
	if err != nil {
		return err
	}
	inOrder := func(a, b arrival) int { return cmp.Or(cmp.Compare(a.cause, b.cause), cmp.Compare(a.state, b.state)) }
	for _, a := range slices.SortedFunc(maps.Keys(interpreted), inOrder) {
		values, found := allowed[a]
		if !found {
			return fmt.Errorf("the encoding lacks: %s to %s", a.cause, c.show(interpreted[a]))
		}
		if known, met := c.layouts[a.state]; !met {
			c.layouts[a.state], c.waiting = values, append(c.waiting, interpreted[a])
		} else if !slices.Equal(known, values) {
			return fmt.Errorf("stored in two ways: %s, as %v and %v", c.show(interpreted[a]), known, values)
		}
	}
	if !c.exact {
		allowed, err = encoded(c.surely.Rewrite)
	}
	for a, values := range allowed {
		if interpreted[a] == nil {
			state, _ := c.decode(values)
			return fmt.Errorf("the encoding adds: %s to %s", a.cause, c.show(state))
		}
	}
	return err
}

type view func(*term.Term) *term.Term

func key(words []uint64) string {
	var text []byte
	for _, word := range words {
		text = binary.AppendUvarint(text, word)
	}
	return string(text)
}

func (c *comparison) decode(values model.Values) (model.State, error) {
	for i, slot := range c.system.Slots {
		if values[i] >= uint64(slot.Var.Size()) {
			return nil, fmt.Errorf("out of its range: %s = %d", slot.Name, values[i])
		}
	}
	known := key(values)
	if c.decoded[known] == nil {
		c.decoded[known] = c.machine.Pack(nil, c.encoder.Globals(values))
	}
	return c.decoded[known], nil
}

func (c *comparison) compareInitial() error {
	const cause = "the start"
	interpreted := map[arrival]model.State{}
	if err := c.machine.Initial(c.ctx, func(state model.State) bool {
		interpreted[arrival{cause, key(state)}] = state
		return true
	}); err != nil {
		return err
	}
	return c.match(interpreted, func(seen view) (map[arrival]model.Values, error) {
		encoded := map[arrival]model.Values{}
		solutions, err := c.solutions(seen(c.system.Init), c.slots()...)
		for _, values := range solutions {
			state, err := c.decode(values)
			if err != nil {
				return nil, err
			}
			encoded[arrival{cause, key(state)}] = values
		}
		return encoded, err
	})
}

// compareEdges passes over edges that change nothing, which the encoding may leave out.
func (c *comparison) compareEdges(from model.State, here *term.Rewriter) error {
	var edges model.Edges
	if err := c.machine.Next(c.ctx, from, &edges); err != nil {
		return err
	}
	interpreted := map[arrival]model.State{}
	for i := range edges.Moves {
		if edge := edges.At(i); !slices.Equal(edge.To, from) {
			interpreted[arrival{c.cause(from, edge), key(edge.To)}] = edge.To
		}
	}
	c.edges += len(interpreted)
	return c.match(interpreted, func(seen view) (map[arrival]model.Values, error) {
		encoded := map[arrival]model.Values{}
		for move := range c.system.Moves {
			if err := c.fire(move, func(t *term.Term) *term.Term { return seen(here.Rewrite(t)) }, encoded); err != nil {
				return nil, err
			}
		}
		maps.DeleteFunc(encoded, func(a arrival, _ model.Values) bool { return a.state == key(from) })
		return encoded, nil
	})
}

func (c *comparison) cause(from model.State, edge model.Edge) string {
	if edge.Move < len(c.program.Threads) {
		return c.program.Threads[edge.Move].Name
	}
	if c.causes[edge.Move] == "" {
		step := c.machine.Step(from, edge)
		for _, arg := range step.Args {
			step.Move += " " + arg.Value.Text
		}
		c.causes[edge.Move] = step.Move
	}
	return c.causes[edge.Move]
}

func (c *comparison) encodedCause(step formulas.Step) string {
	if step.IsThread {
		return c.program.Threads[step.Index].Name
	}
	action := c.program.Actions[step.Index]
	text := action.Name
	for i, arg := range step.Args {
		text += " " + c.program.Printer().Text(action.Params[i].Type, arg)
	}
	return text
}

// fire adds each edge that a move of the System has from a state.
func (c *comparison) fire(index int, here view, encoded map[arrival]model.Values) error {
	move, next := c.system.Moves[index], c.slots()
	guard := here(move.Guard)
	if guard.IsFalse() {
		return nil
	}
	for _, update := range move.Updates {
		next[update.Slot] = update.Value
	}
	shown := rewriteAll(here, next)
	for _, v := range term.Vars(append([]*term.Term{guard}, shown...)...) {
		if !slices.Contains(move.Inputs, v) {
			return fmt.Errorf("a variable is no input: in %s", move.Name)
		}
	}
	if step := c.encoder.Step(model.Firing{Move: index, Inputs: make([]uint64, len(move.Inputs))}); !step.IsThread {
		shown = append(shown, move.Inputs[:c.encoder.Arguments(c.program.Actions[step.Index])]...)
	}
	solutions, err := c.solutions(guard, shown...)
	for _, solution := range solutions {
		values, step := solution[:len(next)], c.encoder.Step(model.Firing{Move: index, Inputs: solution[len(next):]})
		to, err := c.decode(values)
		if err != nil {
			return err
		}
		encoded[arrival{c.encodedCause(step), key(to)}] = values
	}
	return err
}
