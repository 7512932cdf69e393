package cutoff

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bmc/certify"
	"bmc/engine"
	"bmc/engine/lemmas"
	"bmc/engine/portfolio"
	"bmc/internal/memory"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
)

const (
	// mostArity is the most members in one lemma that is worth waiting for. More is a sign of a fact that counts.
	mostArity = 4
	// proofEffort is the time for finding invariants, for all questions together. With a deadline they get half the time.
	proofEffort = 20 * time.Second
)

// mayProve reports whether a size is worth a search for an invariant.
func (c *check) mayProve(in *inquiry, size int) bool {
	return in.Outside == "" && !in.shallow && c.forProofs > 0 && size > in.tried &&
		size <= max(in.Cutoff(mostArity), c.model.Sizes.Least) &&
		(c.Engine == portfolio.Auto || c.Engine == portfolio.Symbolic) && !slices.Contains(c.Without, "lemmas")
}

// prove looks for an invariant at a size below which all are clear, and settles the inquiry if that size is
// the invariant's cut-off or past it.
func (c *check) prove(ctx context.Context, in *inquiry, members int) error {
	pool := solver.NewPool(c.Solver)
	defer pool.Close()
	ctx, stop := memory.Within(ctx, c.Memory)
	defer stop()
	start := time.Now()
	search, cancel := context.WithTimeout(ctx, c.forProofs)
	defer cancel()
	size, err := c.invariant(search, pool, in, members)
	c.forProofs, in.tried = c.forProofs-time.Since(start), members
	if err != nil && search.Err() == nil && !engine.GaveUp(err) {
		return err
	}
	if err != nil || size == nil || !size.Fits() {
		return nil
	}
	if in.proofs = append(in.proofs, size); members < in.Cutoff(size.Arity()) {
		return nil
	}
	argument, err := certify.AllSizes(ctx, pool, in.Dependence, in.proofs)
	if ctx.Err() != nil || engine.GaveUp(err) {
		return nil
	} else if err != nil {
		return err
	}
	sizes := c.model.Sizes
	answer := model.Answer{Verdict: in.question.Verdict(false), Depth: in.cleared.Depth, Method: "cut-off", Extent: c.extent(sizes.Least)}
	if c.Explain {
		if answer.Proof = argument.Describe(); members > sizes.Least {
			answer.Proof = append(answer.Proof, fmt.Sprintf("each size below %d is checked by itself", members))
		}
	}
	if c.Certify {
		var certified []int
		for _, proof := range in.proofs {
			certified = append(certified, proof.Members)
		}
		answer.Certificate = argument.Certificate(fmt.Sprintf("%s, with %v members of %s or more", in.question.Name, certified, sizes.Type))
	}
	c.result.Solver = pool.Version()
	c.settle(in, answer)
	return nil
}

// invariant has the lemmas method work on one size, with no symmetry but that of the members. It may return nil.
func (c *check) invariant(ctx context.Context, solvers solver.Solvers, in *inquiry, members int) (*certify.Size, error) {
	m, err := c.model.Sizes.Tagged(members)
	if err != nil {
		return nil, unlessLimit(err)
	}
	system, err := m.System(ctx)
	if err != nil {
		return nil, err
	}
	formula, err := c.counterpart(in.question, m).Goal(ctx)
	if err != nil {
		return nil, err
	}
	subject := engine.NewSubject(ctx, flat.New(system), &engine.Config{Solvers: solvers})
	goal, found := &engine.Goal{Modality: in.question.Modality, Formula: subject.System.Flatten(formula)}, &catcher{}
	err = lemmas.Run(ctx, &engine.Problem{Subject: subject, Goals: []*engine.Goal{goal}, Bound: model.Unbounded}, found)
	if err != nil || found.invariant == nil {
		return nil, err
	}
	return &certify.Size{Question: subject.Question(goal), Members: members, Never: cubesOf(found.invariant)}, nil
}

func cubesOf(inv *certify.Invariant) (cubes []flat.Cube) {
	for _, given := range inv.Given {
		cubes = append(cubes, cubesOf(given)...)
	}
	for _, lemma := range inv.Lemmas {
		cubes = append(cubes, lemma.Cube)
	}
	return cubes
}

// catcher is an engine.Sink that keeps a proof's invariant.
type catcher struct{ invariant *certify.Invariant }

func (c *catcher) Found(f engine.Finding, _ ...*engine.Goal) {
	c.invariant, _ = f.Proof.(*certify.Invariant)
}

func (*catcher) Standing(*engine.Goal) engine.Standing {
	return engine.Standing{Open: true, Clear: -1, Best: -1}
}
func (*catcher) Cleared(*engine.Goal, int) {}
func (*catcher) Lemmas(*certify.Invariant) {}
func (*catcher) Counted(engine.Census)     {}
func (*catcher) Progress(int, string)      {}
func (*catcher) Release(*engine.Goal)      {}
func (*catcher) Yield() error              { return nil }
