// Package interp runs a lowered Spec module on concrete values. It is the module's model.Machine, and knows
// nothing of the symbolic translation.
//
// Each command is compiled, together with what follows it, into a closure that goes through every way by
// backtracking. A search of many states mostly gets by without them, on a memo of what each move and each question
// came to for the parts of the state that it read. Takes, which replays a step, never uses the memo.
package interp

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/source"
)

// MaxCalls is the most lists of arguments that are tried for one routine in one state.
const MaxCalls = 1 << 22

// Machine runs one module. A state holds the ID of each global's value. It is safe for concurrent use.
type Machine struct {
	program  *tree.Program
	printer  value.Printer
	least    []*value.Value
	routines map[*tree.Routine]*routine
	claims   map[*tree.Claim]body
	init     body
	actions  []*routine
	points   [][]body // by thread
	omitted  map[*tree.Cmd]*body
	runs     sync.Pool
	// obstacles is nil unless the Machine notes what blocks a step.
	obstacles *obstacles
	// fewMoves says that all moves are ranked, and few enough to remember.
	fewMoves bool
	// searches counts those that have a decision tree.
	searches atomic.Int32

	// A move is a thread's number, or after those an action's first move plus the rank of its arguments, or
	// after those the place of a call among the unranked ones, whose routines have too many arguments to rank.
	firstMoves []int
	mu         sync.Mutex
	unranked   []Call
	initCuts   atomic.Pointer[[]sighting]
}

// Call is an action, by its index in the program, with arguments.
type Call struct {
	Action int
	Args   []*value.Value
}

// New compiles a lowered program.
func New(p *tree.Program) *Machine { return newMachine(p, nil) }

func newMachine(p *tree.Program, noting *obstacles) *Machine {
	m := &Machine{
		program: p, printer: p.Printer(), obstacles: noting,
		routines: map[*tree.Routine]*routine{}, claims: map[*tree.Claim]body{}, omitted: map[*tree.Cmd]*body{},
	}
	m.runs.New = func() any {
		return &run{
			Machine: m, globals: make([]*value.Value, len(p.Globals)), spare: make([]*value.Value, 4096),
			calls: calls{known: map[callKey]summary{}}, memo: &memo{probes: map[reading]*probe{}},
		}
	}
	for _, v := range p.Globals {
		m.least = append(m.least, p.First(v.Type))
	}
	for _, r := range p.Routines {
		m.routine(r)
	}
	m.init, m.firstMoves = m.compile(p.Init, nil, outermost), []int{len(p.Threads)}
	for i, a := range p.Actions {
		m.actions = append(m.actions, &routine{Routine: a, body: m.compile(a.Body, a.Params, outermost)})
		m.firstMoves = append(m.firstMoves, m.firstMoves[i]+m.argumentLists(a)%(MaxCalls+1))
	}
	m.fewMoves = m.firstMoves[len(m.actions)] <= maxRememberedMoves &&
		!slices.ContainsFunc(p.Actions, func(a *tree.Routine) bool { return m.argumentLists(a) > MaxCalls })
	for _, thread := range p.Threads {
		var points []body
		for _, point := range thread.Points {
			points = append(points, m.compile(point.Step, nil, outermost))
		}
		m.points = append(m.points, points)
	}
	for _, claim := range p.Claims {
		m.claims[claim] = m.compileClaim(claim)
	}
	for _, commands := range []iter.Seq[*tree.Cmd]{maps.Values(p.Omitted.Calls), maps.Values(p.Omitted.Changes), maps.Values(p.Omitted.Bindings)} {
		for cmd := range commands {
			compiled := m.compile(cmd, nil, outermost)
			m.omitted[cmd] = &compiled
		}
	}
	return m
}

func (m *Machine) routine(r *tree.Routine) *routine {
	if m.routines[r] == nil {
		compiled, out := &routine{Routine: r, id: uint32(len(m.routines))}, exits{nowhere.next, (*run).record}
		if m.routines[r] = compiled; len(r.Effects.Writes) > 0 {
			out.leave = (*run).recordWithState
		}
		compiled.body = m.compile(r.Body, r.Params, out)
	}
	return m.routines[r]
}

// argumentLists counts a routine's lists of arguments, up to MaxCalls+1.
func (m *Machine) argumentLists(r *tree.Routine) int {
	count := 1
	for _, param := range r.Params {
		values := m.program.Scope.Count(param.Type)
		if count *= values; count > MaxCalls || values > value.MaxDomain {
			return MaxCalls + 1
		}
	}
	return count
}

// eachCall visits each list of arguments in scope, with its rank among those that ignore what is allocated.
func (r *run) eachCall(callee *tree.Routine, visit func(rank int, args []*value.Value)) {
	if r.argumentLists(callee) > MaxCalls {
		r.refuse(callee.Pos, "%s has more arguments in scope than the limit for listing them, %d (%d of one type); narrow their types or the scope",
			callee.Name, MaxCalls, value.MaxDomain)
	}
	args, domains := make([]*value.Value, len(callee.Params)), make([][]*value.Value, len(callee.Params))
	for i, param := range callee.Params {
		domains[i] = r.program.Domain(param.Type)
	}
	var fill func(i, rank int)
	fill = func(i, rank int) {
		if i == len(args) {
			r.tick()
			visit(rank, args)
			return
		}
		for place, v := range domains[i] {
			if args[i] = v; len(r.program.Heaps) == 0 || r.allocated(callee.Params[i].Type, v) {
				fill(i+1, rank*len(domains[i])+place)
			}
		}
	}
	fill(0, 0)
}

// Words is the length of a state.
func (m *Machine) Words() int { return max(1, (len(m.program.Globals)+1)/2) }

// Value is the value of a global in a state.
func (m *Machine) Value(s model.State, v *tree.Var) *value.Value {
	return m.program.ByID(idOf(s, v.Index))
}

func idOf(s model.State, global int) uint32 { return uint32(s[global/2] >> (global % 2 * 32)) }

// Pack appends the state in which the globals have some values.
func (m *Machine) Pack(words []uint64, globals []*value.Value) model.State {
	if len(globals) == 0 {
		return append(words, 0)
	}
	for i, v := range globals {
		if i%2 == 0 {
			words = append(words, uint64(v.ID))
		} else {
			words[len(words)-1] |= uint64(v.ID) << 32
		}
	}
	return words
}

// Initial calls yield for each initial state until it returns false.
func (m *Machine) Initial(ctx context.Context, yield func(model.State) bool) error {
	seen := map[*value.Value]bool{}
	return m.initialise(ctx, nil, func(r *run, o outcome) {
		if state := m.program.List(r.globals); o.ending == returned && !seen[state] {
			if seen[state] = true; !yield(m.Pack(nil, r.globals)) {
				r.stop()
			}
		}
	})
}

func (m *Machine) initialise(ctx context.Context, chosen []*value.Value, visit func(*run, outcome)) error {
	return m.in(ctx, nil, func(r *run) {
		r.chosen, r.ended = chosen, func(o outcome) { visit(r, o) }
		r.execute(&m.init, nil)
	})
}

// IsInitial reports whether the globals can start with some values. Where a variable starts with any value it
// tries the one that is wanted first, as there may be too many to go through.
func (m *Machine) IsInitial(ctx context.Context, globals []*value.Value) (found bool, err error) {
	for _, chosen := range [][]*value.Value{globals, nil} {
		err = m.initialise(ctx, chosen, func(r *run, o outcome) {
			if found = o.ending == returned && slices.Equal(r.globals, globals); found {
				r.stop()
			}
		})
		if found || err != nil {
			break
		}
	}
	return found, err
}

// Next appends the edges out of a state.
func (m *Machine) Next(ctx context.Context, from model.State, edges *model.Edges) error {
	return m.in(ctx, from, func(r *run) {
		const recent = 16 // how far back an edge is looked for, among those of its move
		words := m.Words()
		r.eachStep(func(move int, o outcome) {
			if o.ending > raised {
				return
			}
			start := len(edges.Words)
			edges.Words = m.Pack(edges.Words, r.globals)
			for i := len(edges.Moves) - 1; i >= max(0, len(edges.Moves)-recent) && edges.Moves[i] == move; i-- {
				if slices.Equal(edges.Words[i*words:(i+1)*words], edges.Words[start:]) {
					edges.Words = edges.Words[:start]
					return
				}
			}
			edges.Moves = append(edges.Moves, move)
		})
	})
}

// Pos is where the module is declared.
func (m *Machine) Pos() source.Pos { return m.program.Pos }
