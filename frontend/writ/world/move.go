package world

import (
	"strconv"

	"bmc/frontend/writ/sexpr"
)

func (c *Checker) move(d, call *sexpr.Datum) {
	index := len(c.world.Moves)
	move, clauses := &Move{Text: d, Call: call}, d.Items[1:]
	c.world.Moves = append(c.world.Moves, move)
	if len(clauses) > 0 && !clauses[0].IsList {
		move.Name, clauses = clauses[0].Text, clauses[1:]
	}
	if first, taken := c.moves[move.Name]; taken {
		c.report.Redeclared(&d.Items[1], &c.world.Moves[first].Text.Items[1], "a move")
	} else if move.Name != "" {
		c.moves[move.Name] = index
	} else {
		move.Name, move.Unnamed = "#"+strconv.Itoa(index), true
	}

	var when, do *sexpr.Datum
	for i := range clauses {
		switch clause := &clauses[i]; {
		case clause.Head() == "when" && when == nil:
			when = clause
		case clause.Head() == "do" && do == nil:
			do = clause
		case clause.Head() == "when" || clause.Head() == "do":
			c.report.Errorf(clause, "a transition has only one (%s ...)", clause.Head())
		default:
			c.unexpected(clause, "(when GUARD) or (do EFFECT...)", "when", "do")
			return
		}
	}
	s := c.newScope(inMove)
	var conditions []*Guard
	if when == nil {
		c.report.Errorf(d, "this transition has no (when GUARD); (when (and)) is always true")
	} else if c.shaped(when, "(when GUARD), with several guards joined by (and ...)", "a?") {
		conditions = append(conditions, s.guard(&when.Items[1]))
	}
	for i := 1; do != nil && i < len(do.Items); i++ {
		effects := len(move.Effects)
		if source := s.effect(move, &do.Items[i]); len(source.Arrows) > 0 && len(move.Effects) == effects {
			conditions = append(conditions, defined(source))
		}
	}
	move.When = junction(And, conditions...)
	for _, effect := range move.Effects {
		if len(effect.Value.Arrows) > 0 {
			conditions = append(conditions, defined(effect.Value))
		}
	}
	move.Offered = junction(And, conditions...)
	c.sized = append(c.sized, sized{text: d, guard: move.Offered})
}

// effect adds an effect to a move, and returns the right side if it is a set.
func (s *scope) effect(move *Move, d *sexpr.Datum) (source Chain) {
	switch d.Head() {
	case "gap":
		if s.shaped(d, `(gap "MESSAGE")`, "aa") && !move.IsGap {
			move.IsGap, move.Message = true, d.Items[1].Text
		}
	case "set":
		if !s.shaped(d, "(set CHAIN VALUE) or (set CHAIN CHAIN)", "aaa") {
			break
		}
		target, value, ok := s.pair(&d.Items[1], &d.Items[2])
		if ok && len(target.Arrows) == 0 {
			s.report.Warnf(&d.Items[1], "%s is an entity and not one of its slots, so this writes nothing", &d.Items[1])
		} else if ok {
			s.write(move, &d.Items[1], target, value)
		}
		return value
	case "vacate":
		if !s.shaped(d, "(vacate CHAIN)", "aa") {
			break
		}
		text := &d.Items[1]
		switch target, ok := s.chain(text); {
		case !ok:
		case len(target.Arrows) == 0 || !target.Arrows[len(target.Arrows)-1].Vacatable:
			s.report.Errorf(text, "%s cannot be vacated, since it does not end in a vacatable arrow", text)
		default:
			s.write(move, text, target, constant(target.Type(), target.Type().Vacant()))
		}
	default:
		s.unexpected(d, "an effect", "set", "vacate", "gap")
	}
	return Chain{}
}

func (s *scope) write(move *Move, text *sexpr.Datum, target, value Chain) {
	last := len(target.Arrows) - 1
	arrow := target.Arrows[last]
	if arrow.Fixed {
		s.report.Errorf(text, "%s cannot be written, since arrow %s is fixed", text, arrow.Name)
	}
	target.Arrows = target.Arrows[:last]
	move.Effects = append(move.Effects, Effect{Owner: target, Arrow: arrow, Value: value})
}
