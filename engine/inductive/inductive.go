// Package inductive says whether a model's invariants are inductive together: they hold at the start, and no step
// from any state that has them all, reachable or not, breaks one. Otherwise it shows such a step, the counterexample
// to induction, from which a person learns what to add (as in Ivy, by Padon, McMillan, Panda, Sagiv and Shoham).
package inductive

import (
	"context"
	"errors"
	"slices"
	"time"

	"bmc/certify"
	"bmc/engine"
	"bmc/engine/allscopes"
	"bmc/engine/portfolio"
	"bmc/engine/widening"
	"bmc/internal/memory"
	"bmc/solver"
	"bmc/system/model"
)

// At most so many wider scopes are searched, and for so long.
const (
	mostWidenings = 2
	patience      = 4 * time.Second
)

// Result is what is known of some invariants.
type Result struct {
	// Verdict is Bounded where the answer may depend on the bounds in Narrow, which nobody stated.
	Verdict model.Verdict
	Narrow  []model.Setting
	// Reason says why the verdict is Unknown.
	Reason string
	// Breaks has one for each invariant that is not kept.
	Breaks  []Break
	Elapsed time.Duration
}

// Break is a step that breaks an invariant, or without a step an initial state that does.
type Break struct {
	Invariant *model.Question
	Trace     *model.Trace
}

// IsInvariant reports whether the model's author claims by a question that something is true of every state.
func IsInvariant(q *model.Question) bool {
	return q.Role <= model.Law && q.Modality == model.Never && q.Keyword != "deadlock" && q.Goal != nil
}

// Check puts the question to some invariants of a model. The end of the context, or a limit, makes the verdict Unknown.
// An error is a broken solver or a failed self-check.
func Check(ctx context.Context, m *model.Model, invariants []*model.Question, options portfolio.Options) (Result, error) {
	began := time.Now()
	pool := solver.NewPool(options.Solver)
	defer pool.Close()
	ctx, stop := memory.Within(ctx, options.Memory)
	defer stop()
	result, err := inEveryScope(ctx, pool, m, invariants, allscopes.Wanted(options))
	switch {
	case err != nil && ctx.Err() != nil:
		result, err = Result{Reason: context.Cause(ctx).Error()}, nil
	case engine.GaveUp(err):
		result, err = Result{Reason: err.Error()}, nil
	case err != nil:
		result = Result{Reason: "the check failed"}
	}
	result.Elapsed = time.Since(began)
	return result, err
}

// inEveryScope starts in the model's own scope, since a break in it is small and is one in every wider scope too.
func inEveryScope(ctx context.Context, solvers solver.Solvers, m *model.Model, invariants []*model.Question, unbounded bool) (Result, error) {
	result, err := inScope(ctx, solvers, m, invariants)
	if err != nil || result.Verdict != model.Bounded {
		return result, err
	}
	if unbounded && m.Widening != nil && m.Widening.Theory != nil {
		if proved, err := allscopes.Inductive(ctx, solvers, m.Widening.Theory(), invariants); proved || err != nil {
			return Result{Verdict: model.Holds}, err
		}
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	for i := 0; i < mostWidenings && result.Verdict == model.Bounded && result.Breaks == nil; i++ {
		var wider Result
		if m, err = widening.Wider(m); m != nil {
			wider, err = inScope(ctx, solvers, m, invariants)
		}
		if m == nil || err != nil {
			break
		}
		result = wider
	}
	if ctx.Err() != nil || engine.GaveUp(err) {
		err = nil
	}
	return result, err
}

// inScope searches one scope, in ever closer encodings for as long as what it finds does not replay.
func inScope(ctx context.Context, solvers solver.Solvers, m *model.Model, invariants []*model.Question) (Result, error) {
	breaks, err := findBreaks(ctx, solvers, m, invariants)
	if errors.Is(err, certify.ErrReplay) {
		_, refusal := m.Refined(func(closer *model.Model) (bool, error) {
			breaks, err = findBreaks(ctx, solvers, closer, invariants)
			return !errors.Is(err, certify.ErrReplay), nil
		})
		if refusal != nil {
			err = refusal
		}
	}
	result := Result{Verdict: model.Holds, Breaks: breaks}
	for _, setting := range m.Scope {
		decides := func(l model.Limit) bool { return l.Bound == setting.Name && l.Effect == model.Decides }
		if !setting.Stated && (breaks == nil || slices.ContainsFunc(m.Widening.Runs, decides)) {
			result.Verdict, result.Narrow = model.Bounded, append(result.Narrow, setting)
		}
	}
	if breaks != nil && result.Narrow == nil {
		result.Verdict = model.Fails
	}
	return result, err
}
