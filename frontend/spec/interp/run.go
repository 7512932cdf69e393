package interp

import (
	"context"
	"errors"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
	"bmc/system/model"
	"bmc/system/source"
)

// ending is how a command can end, other than normally.
type ending uint8

const (
	returned ending = iota
	raised
	loops
	cut
)

// outcome is one way in which a command ends.
type outcome struct {
	ending ending
	result *value.Value // what it returns, if anything, or what a cut store would have held
	at     *tree.Cmd    // the Raise, or the command that is cut
	// state has the globals that a call leaves, in one value, or is nil if it changed none.
	state *value.Value
}

// bound names the cut that an outcome is.
func (o outcome) bound() string {
	if o.at != nil && o.at.Verb == tree.Cut {
		return o.at.Names[0]
	}
	return "DEPTH"
}

// same reports whether a caller cannot tell two outcomes apart. Cuts of one name are alike.
func (o outcome) same(other outcome) bool {
	if o.ending == cut && other.ending == cut {
		return o.bound() == other.bound()
	}
	return o.ending == other.ending &&
		o.result == other.result && o.state == other.state && (o.at == other.at || o.at.Names[0] == other.at.Names[0])
}

// run is the working memory of one evaluation. Commands change it and then undo the change.
type run struct {
	*Machine
	ctx   context.Context
	ticks int
	// allowance is nil unless the context limits the work.
	allowance *int

	globals []*value.Value
	// version names the current values of the globals, for remembering calls. It is 0 in the state loaded.
	version, versions uint32
	frame             []*value.Value
	spare             []*value.Value // where new frames come from
	rounds            []round
	flags             []flag
	calls

	// ended hears each outcome of the outermost command, and finished each normal end.
	ended    func(outcome)
	finished func()
	verdicts []outcome
	// stepCuts has the cuts of the steps out of the state loaded, if stepsSearched.
	stepCuts      sightings
	stepsSearched bool

	memo      *memo
	recording bool
	// loaded has the globals from which eachStep started.
	loaded []*value.Value
	// chosen has initial values to try in place of all, by global.
	chosen []*value.Value
	// note describes the thread's step so far. It is kept only while describing is set.
	note       note
	describing bool
}

// abort is the panic that ends an evaluation early, with an error or without.
type abort struct{ err error }

// in runs an evaluation in a state, or else with every global at its least value.
func (m *Machine) in(ctx context.Context, s model.State, evaluate func(*run)) (err error) {
	r := m.runs.Get().(*run)
	spare := r.spare
	defer func() {
		cause := recover()
		if stop, expected := cause.(abort); expected {
			// Nothing was undone, so only its memory is of use.
			err, *r = stop.err, run{Machine: m, globals: r.globals, spare: spare, memo: r.memo, calls: calls{known: r.known}}
			r.forget()
		} else if cause != nil {
			panic(cause)
		}
		m.runs.Put(r)
	}()
	r.ctx, r.chosen, r.describing, r.finished = ctx, nil, false, func() {}
	changed := r.versions > 1<<20
	for i, v := range m.program.Globals {
		switch held := r.globals[i]; {
		case s == nil:
			changed, r.globals[i] = true, m.least[i]
		case held == nil || held.ID != idOf(s, i):
			changed, r.globals[i] = true, m.Value(s, v)
		}
	}
	r.ticks = 0
	if r.allowance, _ = ctx.Value(allowanceKey{}).(*int); changed || r.contexts > 1<<20 || r.allowance != nil {
		r.stepsSearched = false
		r.forget()
	}
	evaluate(r)
	return ctx.Err()
}

// stop ends the evaluation without an error.
func (r *run) stop() { panic(abort{}) }

func (r *run) refuse(pos source.Pos, format string, args ...any) {
	panic(abort{source.Diagnostics{source.Errorf(pos, format, args...)}})
}

// ErrWork ends an evaluation that has used up the allowance of its context.
var ErrWork = errors.New("too much work")

type allowanceKey struct{}

// WithAllowance lets the evaluations under a context, one at a time, try so many values and calls together. Unlike a
// time limit it ends them at the same place on every machine.
func WithAllowance(ctx context.Context, tries int) context.Context {
	return context.WithValue(ctx, allowanceKey{}, &tries)
}

// tick counts work, and now and then looks whether it is still wanted.
func (r *run) tick() {
	if r.allowance != nil {
		if *r.allowance--; *r.allowance < 0 {
			panic(abort{ErrWork})
		}
	}
	if r.ticks++; r.ticks%4096 == 0 && r.ctx.Err() != nil {
		panic(abort{r.ctx.Err()})
	}
}

// execute runs a body in a new frame that starts with the arguments.
func (r *run) execute(b *body, args []*value.Value) {
	outer, spare := r.frame, r.spare
	if len(r.spare) < b.slots {
		r.spare = make([]*value.Value, b.slots+1024)
	}
	r.frame, r.spare = r.spare[:b.slots], r.spare[b.slots:]
	clear(r.frame[copy(r.frame, args):])
	b.start(r)
	r.frame, r.spare = outer, spare
}

// under goes on with other globals, and then puts the present ones back.
func (r *run) under(globals []*value.Value, then func()) {
	var small [16]*value.Value
	saved, version := append(small[:0], r.globals...), r.version
	if !slices.Equal(saved, globals) {
		r.versions++
		r.version = r.versions
		copy(r.globals, globals)
	}
	then()
	copy(r.globals, saved)
	r.version = version
}
