package refine

import (
	"fmt"
	"slices"

	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/frontend/spec/value"
)

// A thread is a client where it calls an export, in its own text or in a PROC that is not exported. Any other call of
// an export is part of the routine that makes it. This file has the clients note their calls in a log.
//
// A call starts with its first step, since noting that is work on locals. Noting its end is a step, which the product
// takes together with the one before. So each call is as short as it can be, which leaves the fewest orders to excuse it.

// phase is what an event says of a call.
type phase int

const (
	starts phase = iota
	returns
	raises
	phases
)

// event is the start or the end of a call, as the log holds it: with the arguments, the result or the exception's place.
func (p *Pair) event(export int, phase phase, details ...*value.Value) *value.Value {
	return p.Own.Tagged(export*int(phases)+int(phase), p.Own.List(details))
}

func exportOf(event *value.Value) int             { return int(event.Number) / int(phases) }
func phaseOf(event *value.Value) phase            { return phase(event.Number) % phases }
func detailsOf(event *value.Value) []*value.Value { return event.Items[0].Items }

// eachCall changes the routines that a command calls outside quantifiers.
func eachCall(c *tree.Cmd, change func(*tree.Routine) *tree.Routine) *tree.Cmd {
	var expr func(*tree.Expr) *tree.Expr
	exprs := func(list []*tree.Expr) []*tree.Expr {
		changed := slices.Clone(list)
		for i, e := range list {
			changed[i] = expr(e)
		}
		return changed
	}
	expr = func(e *tree.Expr) *tree.Expr {
		if e == nil || e.Binder.Var != nil {
			return e
		}
		if e = e.With(exprs(e.Args)...); e.Op == tree.Invoke {
			e.Routine = change(e.Routine)
		}
		return e
	}
	changed := *c.Map(func(part *tree.Cmd) *tree.Cmd { return eachCall(part, change) })
	if c.Verb != tree.Sequence {
		changed.Expr, changed.Args = expr(c.Expr), exprs(c.Args)
	}
	if c.Verb == tree.Call {
		changed.Routine = change(c.Routine)
	}
	return &changed
}

// calledBy lists the exports that a client calls.
func (p *Pair) calledBy(body *tree.Cmd) (exports []*tree.Routine) {
	seen := map[*tree.Routine]bool{}
	var visit func(*tree.Routine) *tree.Routine
	visit = func(r *tree.Routine) *tree.Routine {
		if seen[r] {
			return r
		}
		if seen[r] = true; p.exportNamed(r.Name) >= 0 {
			exports = append(exports, r)
		} else if r.Kind == tree.Proc {
			eachCall(r.Body, visit)
		}
		return r
	}
	eachCall(body, visit)
	return exports
}

// watching rewrites the clients.
type watching struct {
	*Pair
	// watched has what clients call in place of each routine.
	watched map[*tree.Routine]*tree.Routine
	// notes has a FUNC for each kind of event. They do nothing until the threads are lowered, and so take no step.
	notes   []*tree.Routine
	results []*tree.Var
}

func (p *Pair) watchClients() *watching {
	w := &watching{Pair: p, watched: map[*tree.Routine]*tree.Routine{}}
	for _, e := range p.exports {
		start, _ := like(e.own)
		end := &tree.Routine{}
		if e.own.Result != nil {
			end.Params = []*tree.Var{{Type: e.own.Result}}
		}
		for _, note := range []*tree.Routine{start, end, {Params: []*tree.Var{{Type: types.IntType}}}} {
			w.notes = append(w.notes, &tree.Routine{Pos: e.own.Pos, Kind: tree.Func, Params: note.Params, Body: tree.Then()})
		}
	}
	for _, thread := range p.Own.Threads {
		thread.Body = eachCall(thread.Body, w.routine)
	}
	if w.hasClients() {
		p.Own.Routines, p.Own.Claims, p.Own.Whereabouts = append(p.Own.Routines, w.notes...), nil, nil
	}
	return w
}

func (w *watching) hasClients() bool { return len(w.watched) > 0 }

func (w *watching) routine(r *tree.Routine) *tree.Routine {
	export := w.exportNamed(r.Name)
	switch {
	case w.watched[r] != nil:
		return w.watched[r]
	case export >= 0:
		w.watched[r] = w.noting(export)
	case r.Kind == tree.Proc && w.calledBy(r.Body) != nil:
		twin := *r
		w.watched[r] = &twin
		twin.Body = eachCall(r.Body, w.routine)
	default:
		return r
	}
	w.Own.Routines = append(w.Own.Routines, w.watched[r])
	return w.watched[r]
}

// noting makes a routine that calls an export between notes of its start and its end.
func (w *watching) noting(export int) *tree.Routine {
	r := w.exports[export].own
	twin, args := like(r)
	if r.Kind == tree.Func {
		twin.Kind = tree.AtomicProc
	}
	note := func(phase phase, details ...*tree.Expr) *tree.Cmd {
		return callOf(w.notes[export*int(phases)+int(phase)], nil, details...)
	}
	call, ended, leave := callOf(r, nil, args...), note(returns), &tree.Cmd{Verb: tree.Return, Pos: r.Pos}
	if r.Result != nil {
		call.Var = &tree.Var{Pos: r.Pos, Type: r.Result}
		ended.Args, leave.Expr, w.results = reads([]*tree.Var{call.Var}), call.Var.Expr(), append(w.results, call.Var)
	}
	body := tree.NewCmd(tree.Unit, call)
	for i, name := range w.exceptions {
		again := &tree.Cmd{Verb: tree.Raise, Pos: r.Pos, Names: []string{name}}
		body = handling(body, tree.Then(tree.NewCmd(tree.Atomic, note(raises, w.literal(types.IntType, i))), again), name)
	}
	twin.Body = tree.Then(note(starts, args...), body, tree.NewCmd(tree.Atomic, ended), leave)
	return twin
}

// connect gives the lowered program its log, and has the notes append to it.
func (w *watching) connect() {
	if !w.hasClients() {
		return
	}
	own, events := w.Own, &types.Type{Kind: types.Union}
	for _, v := range own.Globals {
		if v.Thread != nil && slices.ContainsFunc(w.results, func(result *tree.Var) bool { return result.Pos == v.Pos }) {
			v.Const, w.waiting = true, append(w.waiting, v.Name) // it is a value on the way, to which no bound applies
		}
	}
	w.log = own.AddGlobal(&tree.Var{Pos: own.Pos, Type: &types.Type{Kind: types.Seq, Elem: events}, Const: true})
	for kind, note := range w.notes {
		details := &types.Type{Kind: types.Record}
		for i, param := range note.Params {
			details.Parts, details.Fields = append(details.Parts, param.Type), append(details.Fields, fmt.Sprint(kind, ".", i))
		}
		event := &tree.Expr{Op: tree.MakeRecord, Pos: note.Pos, Type: details, Args: reads(note.Params)}
		if note.Params == nil {
			event = w.literal(&types.Type{Kind: types.Opaque, Name: fmt.Sprint(kind)}, 0)
		}
		events.Parts = append(events.Parts, event.Type)
		entry := tree.NewExpr(tree.MakeSeq, w.log.Type, tree.NewExpr(tree.Convert, events, event))
		note.Kind, note.Body = tree.AtomicProc, tree.Then(tree.Assignment(w.log, tree.NewExpr(tree.Concat, w.log.Type, w.log.Expr(), entry)), note.Body)
	}
	for _, r := range own.Routines {
		if slices.ContainsFunc(w.notes, func(note *tree.Routine) bool { return r == note || r.Effects.Calls[note] }) {
			r.Effects.Reads[w.log], r.Effects.Writes[w.log] = true, true
		}
	}
}
