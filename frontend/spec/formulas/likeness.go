package formulas

import (
	"fmt"
	"slices"
	"strconv"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/term"
)

// names numbers the values of the types that seem to serve only as names. Nothing is trusted to it (see model.Likeness).
type names struct {
	*Encoder
	families [][]int
	// family has the place of each type among the families, or -1.
	family map[nameType]int
}

// nameType tells apart the declared types that may be names, whatever their structure.
type nameType struct {
	name      string
	low, high int64
}

func nameTypeOf(t *types.Type) (_ nameType, eligible bool) {
	return nameType{t.Name, t.Low, t.High}, t.Kind == types.Opaque || t.Ranged && !t.IsEnum() && t.Name != ""
}

// likeness says how each slot and cell follows a renaming.
func (e *Encoder) likeness() *model.Likeness {
	n, likeness := &names{Encoder: e, family: map[nameType]int{}}, &model.Likeness{}
	n.ruleOutNumbers()
	e.concretely(func(x *executor) {
		for _, v := range e.program.Globals {
			st := e.storage[v.Index]
			r := reader{executor: x, named: true, names: n, next: func(l leaf) *term.Term {
				values := n.valueTags(l)
				for i := range max(1, len(st.keys)) {
					tag := model.Tag{Kind: strconv.Itoa(v.Index) + l.name, Members: l.members}
					if st.keys != nil {
						tag = n.tagged(tag, v.Type.Key, st.keys[i])
					}
					likeness.Slots, likeness.Values = append(likeness.Slots, tag), append(likeness.Values, values)
				}
				return x.Const(l.sort, 0)
			}}
			if st.keys != nil {
				r.entry(v.Type, "!", "")
			} else if st.constant == nil {
				r.read(v.Type, "")
			}
		}
	})
	likeness.Families = n.families
	return likeness
}

// ruleOutNumbers finds the ranges that a step orders, computes with, or mixes with other integers.
func (n *names) ruleOutNumbers() {
	var bodies []*tree.Cmd
	for _, r := range slices.Concat(n.program.Routines, n.program.Actions) {
		bodies = append(bodies, r.Body)
	}
	for _, thread := range n.program.Threads {
		for _, point := range thread.Points {
			bodies = append(bodies, point.Step)
		}
	}
	tree.EachCommand(bodies, func(c *tree.Cmd) {
		for _, operand := range c.Operands() {
			operand.Any(func(e *tree.Expr) bool {
				for i, arg := range e.Args {
					if name, _ := nameTypeOf(arg.Type); arg.Type.Ranged && !onlyPasses(e, i) {
						n.family[name] = -1
					}
				}
				return false
			})
		}
	})
}

// onlyPasses reports whether an operator just stores an operand, or matches it with others of its type.
func onlyPasses(e *tree.Expr, operand int) bool {
	name, _ := nameTypeOf(e.Args[operand].Type)
	isNamed := func(t *types.Type) bool { other, _ := nameTypeOf(t); return other == name }
	others := slices.Delete(slices.Clone(e.Args), operand, operand+1)
	return (e.Op < tree.Add || e.Op > tree.Less) &&
		(e.Within != nil || e.Type.Has(isNamed) || slices.ContainsFunc(others, func(other *tree.Expr) bool { return other.Type.Has(isNamed) }))
}

// members has the member for each value of a type in order, or nil if those are no names.
func (n *names) members(t *types.Type) []int {
	name, eligible := nameTypeOf(t)
	if !eligible || n.family[name] < 0 || n.program.Scope.Count(t) > MaxKeys {
		return nil
	}
	if _, known := n.family[name]; !known {
		family := make([]int, n.program.Scope.Count(t))
		for i := range family {
			family[i] = len(n.families)*MaxKeys + i
		}
		n.family[name], n.families = len(n.families), append(n.families, family)
	}
	return n.families[n.family[name]]
}

func (n *names) valueTags(l leaf) (tags []model.Tag) {
	if l.typ != nil {
		for member := range slices.Chunk(n.members(l.typ), 1) {
			tags = append(tags, model.Tag{Members: member})
		}
	}
	return tags
}

// tagged adds a key to a tag: its names to the Members, and all else to the Kind.
func (n *names) tagged(tag model.Tag, t *types.Type, key *value.Value) model.Tag {
	if members := n.members(t); members != nil {
		return model.Tag{Kind: tag.Kind + "(_)", Members: append(slices.Clip(tag.Members), members[key.Number-t.Low])}
	}
	tag.Kind += fmt.Sprint("(", key.Number)
	for i, item := range key.Items {
		tag = n.tagged(tag, value.ItemType(t, key, i), item)
	}
	tag.Kind += ")"
	return tag
}
