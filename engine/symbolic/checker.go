package symbolic

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"bmc/analysis/invariant"
	"bmc/analysis/sample"
	"bmc/analysis/symmetry"
	"bmc/certify"
	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/model"
	"bmc/system/term"
)

// The names of methods, and of techniques that they use.
const (
	methodBMC        = "bmc"
	methodParallel   = "parallel-bmc"
	methodInvariants = "invariants"
	methodInduction  = "induction"
	methodKInduction = "k-induction"
	methodLemmas     = "lemmas"
	methodIC3        = "ic3"
	methodRunLength  = "run-length"
	methodRanking    = "ranking"
	methodRoutes     = "routes"
	methodLasso      = "lasso"

	useSymmetry  = "symmetry"
	useOrder     = "order"
	useCone      = "cone"
	useOneHot    = "one-hot"
	useSamples   = "samples"
	useLandmarks = "landmarks"
)

// Techniques lists what can be switched off.
var Techniques = []string{useSymmetry, useOrder, useCone, useOneHot, useSamples, useLandmarks,
	methodBMC, methodParallel, methodInvariants, methodInduction, methodLemmas, methodIC3, methodRunLength, methodRanking}

// Config is what all the work on one model shares.
type Config struct {
	Pool *solver.Pool
	// Textbook answers Never and Possible by plain unrolling alone. Native leaves arrays to the solver.
	Textbook, Native bool
	// Without lists Techniques to do without.
	Without []string
}

func (c *Config) uses(technique string) bool { return !slices.Contains(c.Without, technique) }

// Checker answers questions about one System, and keeps what they can share. It is safe for concurrent use.
type Checker struct {
	*Config
	system  *flat.System
	group   func() *symmetry.Group
	samples func() *sample.Set
	facts   func() *invariant.Facts
	// cheap is the facts as a claim.
	cheap func() *certify.Invariant
	heft  func() time.Duration
	peers *peers
}

// New returns a Checker whose shared work ends with the context.
func New(ctx context.Context, system *flat.System, config *Config) *Checker {
	c := &Checker{Config: config, system: system}
	c.group = sync.OnceValue(func() *symmetry.Group {
		if !c.uses(useSymmetry) {
			return &symmetry.Group{}
		}
		return symmetry.Find(ctx, system)
	})
	c.samples = sync.OnceValue(func() *sample.Set {
		if !c.uses(useSamples) {
			return sample.None(system, c.group())
		}
		return sample.Collect(ctx, system, c.group())
	})
	c.facts = sync.OnceValue(func() *invariant.Facts {
		if !c.uses(methodInvariants) {
			return invariant.Nothing(system)
		}
		return invariant.Find(ctx, system)
	})
	c.cheap, c.heft = sync.OnceValue(c.claimFacts), sync.OnceValue(c.weigh)
	c.peers = &peers{ctx: ctx, done: make(chan struct{})}
	return c
}

// Query is one question to a Checker.
type Query struct {
	Modality model.Modality
	// Goal is a formula over the flat System.
	Goal *term.Term
	// Sketch is nil, or the question's model.Question.Sketch over the flat System. SketchOnly searches that alone.
	Sketch     *term.Term
	SketchOnly bool
	Fair       []int
	// Bound is the most moves in a witness, or model.Unbounded.
	Bound int
	Share solver.Share
	// Cleared hears that no witness has so many moves or fewer, and Progress how a method is going. Both
	// may be called from several goroutines at once.
	Cleared  func(depth int)
	Progress func(method string, count int, unit string)

	// anyWitness spares the effort of finding a shortest one, and ofLoop all but a little of it.
	anyWitness, ofLoop bool
}

// about returns a query that is part of the work on this one: whether a goal can be reached.
func (q Query) about(goal *term.Term, bound int) Query {
	return Query{Modality: model.Never, Goal: goal, Bound: bound, Share: q.Share, Cleared: func(int) {}, Progress: q.Progress}
}

// Finding is the answer to a Query: a witness, a proof that there is none, or neither if there is none within
// the bound.
type Finding struct {
	Method  string
	Witness *flat.Run
	// Loop is the index of the first firing of the witness's loop, or model.NoLoop.
	Loop     int
	Shortest bool
	Proof    certify.Proof
}

// Answer decides a query. It fails with solver.ErrUnknown if every method has given up.
func (c *Checker) Answer(ctx context.Context, q Query) (*Finding, error) {
	switch {
	case q.Modality == model.Live:
		return c.live(ctx, q)
	case q.Modality == model.Inevitable:
		return c.inevitable(ctx, q)
	case q.SketchOnly:
		q.Sketch, q.anyWitness = cmp.Or(q.Sketch, q.Goal), true
		return newRace(q).run(ctx, entrant{work: c.sketch})
	case c.Textbook:
		return newRace(q).run(ctx, entrant{work: c.textbook})
	}
	return c.reach(ctx, q)
}

// unroll opens a conversation about an unrolling that starts as the options say.
func (c *Checker) unroll(ctx context.Context, config solver.Config, options encode.Options) (*solver.Session, *encode.Unrolling) {
	config.Logic, options.Native, options.Binary = encode.Logic(c.system, c.Native), c.Native, !c.uses(useOneHot)
	if options.Anywhere {
		options.Ranges = c.facts().Ranges
	}
	session := c.Pool.Open(ctx, config)
	u := encode.New(c.system, session.Terms, session, options)
	session.Assert(u.Initial)
	return session, u
}

// cone marks the moves that can matter to a goal. It is nil if all can.
func (c *Checker) cone(goal *term.Term) []bool {
	if !c.uses(useCone) {
		return nil
	}
	moves := c.system.Cone(goal)
	for move, matters := range moves {
		if !matters && !c.system.Moves[move].Guard.IsFalse() {
			return moves
		}
	}
	return nil
}

// prove enters a proof in a race once it has been rechecked. Meanwhile the other methods are stopped.
func (c *Checker) prove(r *race, method string, claims ...certify.Claim) error {
	ctx, first := r.concentrate()
	if !first {
		return nil
	}
	err := certify.Proof(claims).Recheck(ctx, c.Pool)
	if err == nil {
		r.enter(&Finding{Method: method, Proof: claims})
	}
	r.fail(ctx, err)
	return nil
}

// offerProof is prove for a proof that may take long to recheck, so that the other methods had better go on.
func (c *Checker) offerProof(ctx context.Context, r *race, method string, claims ...certify.Claim) error {
	if err := certify.Proof(claims).Recheck(ctx, c.Pool); err != nil {
		return err
	}
	r.enter(&Finding{Method: method, Proof: claims})
	return nil
}
