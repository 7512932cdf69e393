// Package walks finds witnesses by guided random walks.
//
// A walk costs so little that millions of moves a second reach what no solver can unroll to (Thierry-Mieg's
// "Structural Reductions Revisited"). Every walk watches all the goals. Blind walks by several policies share the
// work with walks that pursue one goal. A witness is shortened before it is handed in, and then bettered. Walks
// prove nothing, and the same seed gives the same walks.
package walks

import (
	"context"
	"slices"

	"bmc/analysis/sample"
	"bmc/certify"
	"bmc/engine"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// Limits on effort, in a sample.Walker's Work, of which a core does some hundreds of millions a second.
const (
	betweenPauses = 1 << 18
	// Walks end once they have found nothing for so much work for each slot and move, or for the most in all.
	patiencePerPart, mostPatience = 1 << 22, 1 << 31
	// Action elimination gets a little work before a witness is handed in, and more when its goal next has a turn.
	quickTrim, fullTrim = 1 << 19, 1 << 24
	// A goal with a witness is left alone after so many walks in a row that find no shorter one, or more if it is long.
	mostRetries = 12
)

// The jobs that share the work.
const (
	wandering = iota
	seeking
	bettering
	jobs
)

// hunt is the state of the walks on one problem.
type hunt struct {
	*sample.Walker
	ctx       context.Context
	problem   *engine.Problem
	sink      engine.Sink
	shortener shortener
	// targets are numbered as the Walker's goals are, and open has those that are still wanted.
	targets, open []*target
	chased        *target
	frontier
	scores []int
	walks  int
	spent  [jobs]int
	// The Work at the last pause and at the last witness for a goal that had none.
	paused, gained int
	err            error
}

// target is a formula whose states are witnesses for a goal.
type target struct {
	*engine.Goal
	ending
	// index is the formula's number among the Walker's goals. A Live goal's own formula has the next.
	index int
	// walk is the last walk that met it, and retries counts those that have not bettered its witness.
	walk, retries int
	// best is the length of its witness, or -1, and rough is that witness if it is ours and not fully trimmed.
	best  int
	rough *flat.Run
	// beyond says that it has been met past the bound.
	beyond bool
	// nearest is the run that ended with the shortest plan for it, of so many moves.
	nearest  way
	distance int
	// turns counts the walks that it has had to itself, and spent their work.
	turns, spent int
}

// Run is the Engine.
func Run(ctx context.Context, p *engine.Problem, sink engine.Sink) error {
	moves := len(p.System.Moves)
	h := &hunt{ctx: ctx, problem: p, sink: sink, frontier: frontier{fired: make([]int, moves), ways: make([]way, moves)}, scores: make([]int, moves)}
	h.shortener = shortener{Walker: p.System.NewWalker(), system: p.System, pause: h.pause}
	h.watch(p.Goals)
	patience := min(mostPatience, patiencePerPart*(1+len(p.System.Slots)+moves))
	for h.review() && h.work()-h.gained < patience {
		if h.walks++; !h.Begin() {
			continue
		}
		before, t, job := h.work(), h.neediest(false), seeking
		if long := h.neediest(true); long != nil && (t == nil || 2*h.spent[bettering] < h.spent[seeking]) {
			t, job = long, bettering
		}
		if h.spent[wandering] < h.spent[seeking] {
			if h.Random.IntN(2) == 0 {
				h.setOut()
			}
			h.wander(16 << h.Random.IntN(min(2+h.walks/16, 10)))
			job = wandering
		} else {
			h.chase(t)
			t.spent += h.work() - before
		}
		h.survey()
		h.spent[job] += h.work() - before
	}
	return h.err
}

// neediest returns, of the open targets with a witness or of those without, the one that has had least work, or nil.
func (h *hunt) neediest(witnessed bool) (least *target) {
	for _, t := range h.open {
		if t.best >= 0 == witnessed && (least == nil || t.spent < least.spent) {
			least = t
		}
	}
	return least
}

// watch makes a Walker for some goals. A run that stops without the goal refutes Live and Inevitable.
func (h *hunt) watch(goals []*engine.Goal) {
	var formulas []*term.Term
	system := h.problem.System
	for _, g := range goals {
		t := &target{Goal: g, ending: ending{formula: g.Formula}, best: -1, index: len(formulas)}
		if g.Modality == model.Live || g.Modality == model.Inevitable {
			if t.formula = system.Stops(g.Formula, nil); system.HasInputs && len(system.Free(t.formula)) > 0 {
				t.formula = system.Terms.False // a move that fails for some inputs may fire for others
			}
		} else if g.Sketch != nil {
			t.formula = g.Sketch
		}
		h.open, h.targets, formulas = append(h.open, t), append(h.targets, t), append(formulas, t.formula)
		if g.Modality == model.Live {
			h.targets, formulas = append(h.targets, nil), append(formulas, g.Formula)
		}
	}
	h.Walker = sample.NewWalker(system, h.problem.Seed, formulas...)
	for i, t := range h.targets {
		if t == nil {
			h.Retire(i)
		}
	}
}

func (h *hunt) work() int { return h.Work + h.shortener.work }

// pause lets other engines have the core now and then.
func (h *hunt) pause() error {
	if h.err == nil && h.work()-h.paused > betweenPauses {
		h.paused, h.err = h.work(), h.sink.Yield()
		h.sink.Progress(h.walks, "walks")
		h.open = slices.DeleteFunc(h.open, h.retire)
	}
	return h.err
}

// review reports whether to go on.
func (h *hunt) review() bool { return h.pause() == nil && len(h.open) > 0 }

// retire stops watching a target that walks can do no more for, and reports whether it did.
func (h *hunt) retire(t *target) bool {
	standing := h.sink.Standing(t.Goal)
	if t.best = standing.Best; standing.Open && (t.best < 0 || t.best > standing.Clear+1 && t.retries < min(mostRetries+t.best/4, 8*mostRetries)) {
		return false
	}
	h.Retire(t.index)
	return true
}

// chase gives a target its turn.
func (h *hunt) chase(t *target) {
	h.chased = t
	defer func() { h.chased = nil }()
	if t.turns++; t.best >= 0 {
		t.retries++
	}
	switch rough := t.rough; {
	case rough != nil && t.retries == 1 && t.Modality == model.Live: // a run that stops has often lost the goal long before
		h.Replay(rough, len(rough.Firings))
		h.strand(t)
	case rough != nil && t.retries > 2:
		h.offer(t, certify.Witness{Run: h.trim(rough, t.ending, fullTrim)})
		t.rough = nil
	case t.Modality == model.Live && t.turns%2 == 0:
		h.wander(1 << h.Random.IntN(min(t.turns, 11)))
		h.strand(t)
	case t.Modality == model.Live:
		h.approach(t)
		h.strand(t)
	default:
		h.approach(t)
	}
}

func (h *hunt) trim(run *flat.Run, end ending, work int) *flat.Run {
	return h.shortener.eliminate(h.ctx, run, work, func() bool { return h.shortener.holds(end) })
}

// look hands in a witness for each target that is met for the first time in this walk, and reports whether to go on.
func (h *hunt) look() bool {
	for _, i := range h.Met() {
		t := h.targets[i]
		if t.walk == h.walks {
			continue
		}
		// A run that is far longer than the best is seldom worth shortening.
		if t.walk = h.walks; t.best >= 0 && (h.Len() > 2*t.best+8 || t != h.chased && h.Len() >= t.best) {
			continue
		}
		before, end := h.work(), ending{t.formula, term.Size(t.formula), h.Chosen(i)}
		run := h.trim(h.shortener.cut(h.Run(), end), end, quickTrim)
		if h.offer(t, certify.Witness{Run: run}) {
			t.rough, t.ending = run, end
		} else {
			t.retries, t.spent = t.retries+1, t.spent+h.work()-before
		}
	}
	return h.review()
}

// strand refutes Live if the walk has come to where not even a relaxed plan leads to the goal. What no such plan
// can make true is false for good, which is an invariant from there on.
func (h *hunt) strand(t *target) {
	stranded := func(state model.Values) bool {
		h.Load(state)
		_, possible := h.Plan(t.index+1, 0)
		return !possible
	}
	run, system := h.Run(), h.problem.System
	if !stranded(h.State()) {
		return
	}
	states := system.States(run)
	first, _ := slices.BinarySearchFunc(states, 0, func(state model.Values, _ int) int {
		if stranded(state) {
			return 1
		}
		return -1
	})
	run.Firings = run.Firings[:first]
	run = h.shortener.eliminate(h.ctx, run, quickTrim, func() bool {
		h.shortener.work += len(system.Moves)
		return stranded(h.shortener.State)
	})
	last := system.States(run)[len(run.Firings)]
	stranded(last)
	proof := &certify.Invariant{System: system.From(last)}
	for _, formula := range h.OutOfReach() {
		lemma := certify.Lemma{Excluded: formula, Name: "a comparison that no move can change any more"}
		if l, ok := system.AsLiteral(formula); ok {
			lemma.Cube, lemma.Name = flat.Cube{l}, ""
		}
		proof.Lemmas = append(proof.Lemmas, lemma)
	}
	h.offer(t, certify.Witness{Run: run, Stuck: &certify.Stuck{System: proof.System, Proof: proof}})
}

// offer hands in a witness if it is shorter than the one in hand, and reports whether it was, and within the bound.
func (h *hunt) offer(t *target, witness certify.Witness) bool {
	moves, bound := len(witness.Run.Firings), h.problem.Bound
	if t.best >= 0 && moves >= t.best {
		return false
	}
	if bound != model.Unbounded && moves > bound {
		if !t.beyond && t.Sketch == nil && t.Modality.Safety() { // it tells the others that no proof will come
			t.beyond = true
			h.sink.Found(engine.Finding{Witness: witness}, t.Goal)
		}
		return false
	}
	if t.best < 0 {
		h.gained, t.spent = h.work(), 0
	}
	t.best, t.retries, t.rough = moves, 0, nil
	h.sink.Found(engine.Finding{Witness: witness}, t.Goal)
	return true
}
