package lower

import (
	"maps"
	"slices"

	"bmc/frontend/spec/tree"
)

// initialisation puts the initialisers before INIT, each after those of the variables that it uses. Every global
// starts at the least value of its type, so a heap starts empty.
func (l *lowering) initialisation() {
	end := &tree.Cmd{Verb: tree.Return, Pos: l.Pos}
	body := l.core(tree.Then(l.Init, end), true)
	all := varSet{}
	for _, v := range l.Globals {
		all[v] = true
	}
	needed := (&liveness{program: l.Program, globals: true, atReturn: func(*tree.Cmd) varSet { return all }}).before(body, nil, nil)

	o := &ordering{lowering: l, started: varSet{}, done: varSet{}}
	for _, v := range l.Globals {
		if l.Initialisers[v] != nil {
			o.initialise(v)
		}
	}
	// Free choices come last, when most cells are allocated. One that INIT overwrites is not made at all.
	for _, v := range l.Globals {
		if needed[v] {
			o.initialise(v)
		}
	}
	l.Init, l.Initialisers = l.finished(tree.Then(append(o.commands, body)...)), nil
}

type ordering struct {
	*lowering
	started, done varSet
	commands      []*tree.Cmd
}

func (o *ordering) initialise(v *tree.Var) {
	if v.Heap || o.done[v] {
		return
	}
	if o.started[v] {
		o.errorf(v.Pos, "the initial value of %s depends on itself; only x := (…x…).new may", v.Name)
		return
	}
	o.started[v] = true
	c := o.Initialisers[v]
	if c == nil {
		chosen := &tree.Var{Name: v.Name, Pos: v.Pos, Type: v.Type}
		c = tree.Then(&tree.Cmd{Verb: tree.Pick, Pos: v.Pos, Var: chosen, Vars: []*tree.Var{v}}, tree.Assignment(v, chosen.Expr()))
	}
	c = o.core(c, true)
	for _, used := range slices.SortedFunc(maps.Keys(o.EffectsOf(c).Reads), byIndex) {
		o.initialise(used)
	}
	o.done[v], o.commands = true, append(o.commands, c)
}
