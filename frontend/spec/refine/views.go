package refine

import (
	"context"
	"slices"
	"sync"

	"bmc/frontend/spec/interp"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/value"
)

// This is the subset construction of Rabin and Scott, made as the search needs it. A view is one way in which the
// abstract module may have gone along so far: its state, and for each call in progress how that ended, if it has
// happened yet. A call in progress may happen at any moment, as may an invisible step. So a history leaves a view
// exactly if it is linearizable (Herlihy and Wing), which for calls that never overlap is inclusion of traces.
//
// A bound may keep some views from being found. Those that are found are real, so what they allow is allowed. But
// their running out then shows nothing, and the run is left open.

// view holds two lists: the abstract module's globals, and for each caller the event that will end its call, or Zero.
type view = *value.Value

// standing is what is known of a run.
type standing int64

const (
	allowed standing = iota
	refuted
	open     // no view that was found allows it, but a bound has kept others from being found
	outgrown // it is allowed, but takes every view too far past the scope to go on
)

// belief is what is known of the abstract module after a run. It is kept as one value, whose ID is a word of the state.
type belief struct {
	standing standing
	// limits has the bounds that kept views from being found.
	limits limits
	// calls has, for each caller, the event that started its call in progress, or Zero. The last caller is no thread.
	calls []*value.Value
	// views is in ascending order. Once the standing is no longer allowed, they are those from before the last step.
	views []view
	// last is that step, if there was one.
	last []*value.Value
}

// step is what the abstract module has to match: the events of one caller, and then the values of the images.
type step struct {
	caller int
	// events and images are lists.
	events, images *value.Value
}

// follower has the abstract module follow the implementation. It is safe for concurrent use.
type follower struct {
	*Pair
	abstract *interp.Machine
	// free lists the globals of the abstract module that have no image.
	free []*tree.Var
	// beliefs remembers what follows from a belief and a step, and endings how a state answers a call, or none.
	beliefs memo[transition, *value.Value]
	endings memo[[2]*value.Value, endings]
}

type transition struct {
	from *value.Value
	step
}

// endings has the states that some steps lead to, each with the event that ends a call, and the bounds that cut others.
type endings struct {
	states, events []*value.Value
	limits         limits
}

type memo[K comparable, V any] struct {
	mu    sync.RWMutex
	known map[K]V
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	m.mu.RLock()
	v, found := m.known[key]
	m.mu.RUnlock()
	if found {
		return v, nil
	}
	v, err := compute()
	if err == nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.known == nil {
			m.known = map[K]V{}
		}
		m.known[key] = v
	}
	return v, err
}

func newFollower(p *Pair) *follower {
	f := &follower{Pair: p, abstract: interp.New(p.Abstract)}
	for _, v := range p.varying {
		if !p.hasImage(v) {
			f.free = append(f.free, v)
		}
	}
	return f
}

func (f *follower) pack(b belief) *value.Value {
	u := f.Own
	return u.Make(int64(b.standing), []*value.Value{u.Number(int64(b.limits)), u.List(b.calls), u.List(b.views), u.List(b.last)})
}

func unpack(v *value.Value) belief {
	return belief{standing(v.Number), limits(v.Items[0].Number), v.Items[1].Items, v.Items[2].Items, v.Items[3].Items}
}

// follow returns the belief after a step. From nil, it returns the first.
func (f *follower) follow(ctx context.Context, from *value.Value, s step) (*value.Value, error) {
	return f.beliefs.get(transition{from, s}, func() (*value.Value, error) {
		b, _, err := f.attempt(ctx, from, s)
		if err != nil || len(b.views) > 0 && b.standing == allowed {
			return f.pack(b), err
		}
		ended := belief{standing: b.standing, limits: b.limits}
		if ended.standing == allowed {
			if ended.standing = refuted; b.limits != 0 {
				ended.standing = open
			}
		}
		if from != nil {
			ended.views = unpack(from).views
			ended.last = []*value.Value{from, f.Own.Number(int64(s.caller)), s.events}
		}
		return f.pack(ended), nil
	})
}

// refusal is where the views ran out: the last ones, and the end that none of them has for a call, unless it was
// the images that none has.
type refusal struct {
	views       []view
	call, event *value.Value
}

// attempt works out a belief, which may have no views.
func (f *follower) attempt(ctx context.Context, from *value.Value, s step) (b belief, why refusal, err error) {
	if from == nil {
		b, err = f.first(ctx, s.images)
	} else {
		b = unpack(from)
	}
	for _, event := range s.events.Items {
		if b.calls = slices.Clone(b.calls); phaseOf(event) == starts {
			b.calls[s.caller] = event
			continue
		}
		if err = f.spread(ctx, &b); err != nil {
			return b, why, err
		}
		why, b.calls[s.caller] = refusal{b.views, b.calls[s.caller], event}, f.Own.Zero
		if b.views = f.ending(b.views, s.caller, event); b.views == nil {
			return b, why, nil
		}
	}
	if err == nil {
		err = f.spread(ctx, &b)
	}
	why = refusal{views: b.views}
	f.narrow(&b, s.images)
	return b, why, err
}

// first has a view for each initial state.
func (f *follower) first(ctx context.Context, images *value.Value) (belief, error) {
	b := belief{calls: slices.Repeat([]*value.Value{f.Own.Zero}, len(f.Own.Threads)+1)}
	var least []*value.Value
	for _, v := range f.Abstract.Globals {
		least = append(least, f.Own.First(v.Type))
	}
	err := f.abstract.Invoke(ctx, f.abstract.Pack(nil, least), f.start, images.Items, func(o interp.Outcome) {
		if b.limits |= f.limitsOf(o); o.To != nil && o.Raised == "" {
			b.views = append(b.views, f.view(f.Own.List(globals(f.abstract, f.Abstract, o.To)), b.calls))
		}
	})
	return b, err
}

func (f *follower) view(state *value.Value, ends []*value.Value) view {
	return f.Own.List([]*value.Value{state, f.Own.List(ends)})
}

func (f *follower) withEnd(state *value.Value, v view, caller int, end *value.Value) view {
	ends := slices.Clone(v.Items[1].Items)
	ends[caller] = end
	return f.view(state, ends)
}

// ending keeps the views in which a caller's call ends with an event, and forgets that call.
func (f *follower) ending(views []view, caller int, event *value.Value) (kept []view) {
	for _, v := range views {
		if v.Items[1].Items[caller] == event {
			kept = append(kept, f.withEnd(v.Items[0], v, caller, f.Own.Zero))
		}
	}
	return kept
}

// spread adds the views that invisible steps and the calls in progress lead to. An invisible step that leaves the
// room is the last of its row, so that this ends.
func (f *follower) spread(ctx context.Context, b *belief) error {
	var views []view
	inside := map[view]bool{}
	add := func(v view, goesOn bool) {
		if went, seen := inside[v]; !seen || goesOn && !went {
			inside[v], views = goesOn, append(views, v)
		}
	}
	for _, v := range b.views {
		add(v, true)
	}
	for i := 0; i < len(views); i++ {
		v := views[i]
		for caller, call := range b.calls {
			if call == f.Own.Zero || v.Items[1].Items[caller] != f.Own.Zero {
				continue
			}
			e, err := f.answer(ctx, v.Items[0], call)
			if b.limits |= e.limits; err != nil {
				return err
			}
			for j, state := range e.states {
				add(f.withEnd(state, v, caller, e.events[j]), true)
			}
		}
		if !inside[v] || !f.wanders() {
			continue
		}
		e, err := f.answer(ctx, v.Items[0], nil)
		if b.limits |= e.limits; err != nil {
			return err
		}
		for _, state := range e.states {
			passed := f.outside(state, f.varying)
			b.limits |= passed
			add(f.view(state, v.Items[1].Items), passed == 0)
		}
	}
	b.views = views
	return ctx.Err()
}

// answer finds how a call can end in a state of the abstract module, or with nil what its invisible steps lead to.
func (f *follower) answer(ctx context.Context, state, call *value.Value) (endings, error) {
	return f.endings.get([2]*value.Value{state, call}, func() (e endings, err error) {
		from := f.abstract.Pack(nil, state.Items)
		visit := func(o interp.Outcome) {
			if e.limits |= f.limitsOf(o); o.To == nil {
				return
			}
			if e.states = append(e.states, f.Own.List(globals(f.abstract, f.Abstract, o.To))); call != nil {
				e.events = append(e.events, f.end(exportOf(call), o))
			}
		}
		if call == nil {
			return e, f.abstract.Outcomes(ctx, from, func(_ int, o interp.Outcome) { visit(o) })
		}
		for _, action := range f.exports[exportOf(call)].ways {
			if err = f.abstract.Invoke(ctx, from, action, detailsOf(call), visit); err != nil {
				break
			}
		}
		return e, err
	})
}

// end is the event that an outcome of an export makes.
func (p *Pair) end(export int, o interp.Outcome) *value.Value {
	switch {
	case o.Raised != "":
		return p.event(export, raises, p.Own.Number(int64(slices.Index(p.exceptions, o.Raised))))
	case o.Result != nil:
		return p.event(export, returns, o.Result)
	}
	return p.event(export, returns)
}

// narrow keeps the views that agree with the images, and of those the ones that are within the room.
func (f *follower) narrow(b *belief, images *value.Value) {
	var kept []view
	var passed limits
	for _, v := range b.views {
		if !f.agrees(v, images) {
			continue
		}
		if past := f.outside(v.Items[0], f.free); past == 0 {
			kept = append(kept, v)
		} else {
			passed |= past
		}
	}
	slices.SortFunc(kept, value.Compare)
	b.views, b.limits = slices.Compact(kept), b.limits|passed
	switch {
	case kept == nil && passed != 0 && passed&pastRange == 0:
		b.standing, b.limits = outgrown, passed
	case kept != nil && f.free == nil && !slices.ContainsFunc(b.calls, func(call *value.Value) bool { return call != f.Own.Zero }):
		b.limits = 0 // there could be no other view
	}
}

func (f *follower) agrees(v view, images *value.Value) bool {
	return slices.EqualFunc(f.images, images.Items, func(i image, given *value.Value) bool { return v.Items[0].Items[i.variable.Index] == given })
}
