// Package refine asks whether one Spec module implements another.
//
// It runs the implementation, and keeps beside it every state that the abstract module could be in after the same
// calls (views.go). The implementation is at fault once none is left. An abstraction function narrows those states to
// one, so that each step can be judged by itself; then the product is also a core program, which the solver can
// reason about (stepwise.go). The two are written independently, and each checks the other.
package refine

import (
	"slices"

	"bmc/frontend/spec/lower"
	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// Pair is an implementation and its abstract module, lowered for running side by side.
type Pair struct {
	Own, Abstract *tree.Program
	exports       []*export
	// exceptions has every one that either module raises.
	exceptions []string
	// log is the global in which the implementation's threads note their calls. It is nil if they make none.
	log *tree.Var
	// waiting names the globals in which threads keep a result until it is noted.
	waiting []string
	// varying has the abstract module's globals that are no constants, and images the ones that have a function.
	varying []*tree.Var
	images  []image
	// read has the globals of the implementation that those functions read.
	read []*tree.Var
	// start runs the abstract module's initialisation. It takes the values of the images.
	start *tree.Routine
	// bounds numbers the bounds, and possible has those that can cut the abstract module or the function.
	bounds   []string
	possible limits
}

// image is a variable of the abstract module, with the FUNC of the implementation that gives its value.
type image struct {
	variable *tree.Var
	function *tree.Routine
}

// NewPair lowers the programs that check.Pair made of two modules. It returns nil if there is an error.
func NewPair(module, abstractModule *syntax.Module, own, abstract *tree.Program) (*Pair, source.Diagnostics) {
	p := &Pair{Own: own, Abstract: abstract}
	if errors := p.matchExports(module, abstractModule); errors != nil {
		return nil, errors
	}
	simplify(own)
	simplify(abstract)
	p.findExceptions()
	for _, v := range abstract.Globals {
		if f := routineNamed(own, abstract.Name+"."+v.Name); f != nil {
			p.images = append(p.images, image{v, f})
		}
	}
	abstract.Claims, abstract.Whereabouts = nil, nil
	p.offerAbstract()
	p.offerOwn()
	calls := p.watchClients()
	for _, program := range []*tree.Program{own, abstract} {
		if diagnostics, ok := lower.Program(program); !ok {
			return nil, diagnostics
		}
	}
	calls.connect()
	p.freeAbstract()
	p.findBounds()
	for _, action := range own.Actions {
		// The arguments of a visible call matter even if it changes nothing.
		if omitted := own.Omitted.Calls[action]; omitted != nil && p.exportNamed(action.Name) >= 0 {
			own.Omitted.Changes[action] = omitted
		}
	}
	if p.Stepwise() {
		p.makeRoom()
	}
	for _, v := range own.Globals {
		if slices.ContainsFunc(p.images, func(i image) bool { return i.function.Effects.Reads[v] }) {
			p.read = append(p.read, v)
		}
	}
	return p, nil
}

// simplify leaves out what bears on no call: fairness, ASSERTs and all questions but the invariants.
func simplify(p *tree.Program) {
	p.Claims = slices.DeleteFunc(p.Claims, func(claim *tree.Claim) bool { return claim.Kind != tree.Invariant })
	var unasserted func(*tree.Cmd) *tree.Cmd
	unasserted = func(c *tree.Cmd) *tree.Cmd {
		if c.Verb == tree.Raise && tree.IsAssertion(c.Names[0]) {
			return tree.Then()
		}
		return c.Map(unasserted)
	}
	for _, r := range slices.Concat(p.Routines, p.Actions) {
		r.Body, r.Conduct = unasserted(r.Body), tree.Conduct{}
	}
	for _, thread := range p.Threads {
		thread.Body = unasserted(thread.Body)
	}
}

// Claim says what it means for the implementation to pass.
func (p *Pair) Claim() string {
	switch abstract := p.Abstract.Name; {
	case p.images != nil:
		return "under the abstraction function, each step is one that " + abstract + " allows"
	case p.log != nil:
		return "each call seems to happen at one moment, as " + abstract + " allows"
	default:
		return "each sequence of calls is one that " + abstract + " allows"
	}
}

func (p *Pair) hasImage(v *tree.Var) bool {
	return slices.ContainsFunc(p.images, func(i image) bool { return i.variable == v })
}

// wanders reports whether the abstract module, once lowered, has invisible steps.
func (p *Pair) wanders() bool { return len(p.Abstract.Actions)+len(p.Abstract.Threads) > 0 }

func routineNamed(p *tree.Program, name string) *tree.Routine {
	if i := slices.IndexFunc(p.Routines, func(r *tree.Routine) bool { return r.Name == name }); i >= 0 {
		return p.Routines[i]
	}
	return nil
}

func (p *Pair) findExceptions() {
	for _, r := range slices.Concat(p.Own.Routines, p.Abstract.Routines) {
		r.Body.Any(func(c *tree.Cmd) bool {
			if c.Verb == tree.Raise && !slices.Contains(p.exceptions, c.Names[0]) {
				p.exceptions = append(p.exceptions, c.Names[0])
			}
			return false
		})
	}
}

// freeAbstract lets the abstract module store values that are out of scope, as it may well need more room than its
// implementation: one sequence for two stacks, say. Only its invisible actions stay actions: the others, and its
// initialisation, become routines.
func (p *Pair) freeAbstract() {
	a := p.Abstract
	for _, v := range a.Globals {
		if !v.Const {
			v.Const, p.varying = true, append(p.varying, v)
		}
	}
	for _, e := range p.exports {
		e.ways = actionsNamed(a, e.own.Name)
		a.Routines = append(a.Routines, e.ways...)
	}
	a.Actions = p.invisible(a)
	p.start = p.starting()
	a.Routines = append(a.Routines, p.start)
}

// starting makes a routine of the abstract module's initialisation, which takes the images. A variable that starts with
// any value, and keeps it until the first call, need try only the one that is given. One that invisible steps change
// tries that first, if the images leave no other view to be found.
func (p *Pair) starting() *tree.Routine {
	a := p.Abstract
	start := &tree.Routine{Name: "INIT", Pos: a.Pos, Kind: tree.AtomicProc}
	wandering := a.EffectsOf(tree.NewCmd(tree.Sequence, slices.DeleteFunc(a.Bodies(tree.Site{Kind: tree.Steps}), isNil)...))
	steps, hopeful := slices.Clone(a.Init.Steps()), slices.Clone(a.Init.Steps())
	for _, image := range p.images {
		v := image.variable
		given := &tree.Var{Name: v.Name, Pos: v.Pos, Type: v.Type}
		start.Params = append(start.Params, given)
		pick := slices.IndexFunc(steps, func(c *tree.Cmd) bool { return c.Verb == tree.Pick && slices.Contains(c.Vars, v) })
		if pick < 0 || a.EffectsOf(tree.Then(steps[pick+2:]...)).Writes[v] {
			continue
		}
		inRange := &tree.Expr{Op: tree.InRange, Pos: v.Pos, Type: types.BoolType, Args: []*tree.Expr{given.Expr()}, Within: v.Type}
		if hopeful[pick] = tree.Then(tree.Guard(inRange), tree.Assignment(steps[pick].Var, given.Expr())); !wandering.Writes[v] {
			steps[pick] = hopeful[pick]
		}
	}
	if start.Body = tree.Then(steps...); len(p.images) == len(p.varying) && !slices.Equal(steps, hopeful) {
		first := &tree.Routine{Pos: a.Pos, Kind: tree.AtomicProc, Params: start.Params, Body: tree.Then(hopeful...)}
		first.Effects = a.EffectsOf(first.Body)
		agrees := tree.Then(callOf(first, nil, reads(start.Params)...), tree.Guard(p.holding(reads(start.Params))), &tree.Cmd{Verb: tree.Return, Pos: a.Pos})
		start.Body = tree.NewCmd(tree.Else, agrees, start.Body)
	}
	start.Effects = a.EffectsOf(start.Body)
	return start
}

func isNil(c *tree.Cmd) bool { return c == nil }

// holding says that the abstract module's variables have some images.
func (p *Pair) holding(images []*tree.Expr) *tree.Expr {
	all := p.literal(types.BoolType, 1)
	for i, image := range p.images {
		all = tree.Formula(tree.And, all, tree.Formula(tree.Equal, image.variable.Expr(), images[i]))
	}
	return all
}
