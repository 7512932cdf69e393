package engine

import (
	"context"
	"slices"
	"sync"

	"bmc/analysis/invariant"
	"bmc/analysis/sample"
	"bmc/analysis/symmetry"
	"bmc/certify"
	"bmc/encode"
	"bmc/solver"
	"bmc/system/flat"
	"bmc/system/term"
)

// The techniques that methods share, by the names that switch them off.
const (
	Symmetry = "symmetry"
	Order    = "order"
	Cone     = "cone"
	OneHot   = "one-hot"
	Samples  = "samples"
	Facts    = "invariants"
)

// Config is what all the work on one model shares.
type Config struct {
	Solvers solver.Solvers
	// Without lists the methods and techniques to do without.
	Without []string
}

// Uses reports whether a method or technique is switched on.
func (c *Config) Uses(name string) bool { return !slices.Contains(c.Without, name) }

// Subject is a System with the analyses and lemmas that its questions share. Each analysis runs when it is first
// needed. It is safe for concurrent use.
type Subject struct {
	*Config
	System  *flat.System
	Group   func() *symmetry.Group
	Samples func() *sample.Set
	// Presumed is a symmetry that the System is likely to have, though it is not shown to.
	Presumed func() *symmetry.Group
	Facts    func() *invariant.Facts
	// Cheap is the Facts as a claim.
	Cheap func() *certify.Invariant
	// Heft is 1, or more where moves come from a program, whose step a solver may take a second just to read.
	Heft func() int
	// Expected lists what the language and the model's own claims, asked or not, expect of every reachable state.
	// Of those that nobody wrote it takes only the ones among some goals. It is nil for a System that a reduction has made.
	Expected func([]*Goal) ([]certify.Lemma, error)

	mu             sync.Mutex
	lemmas, proofs []*certify.Invariant
}

// NewSubject returns a Subject whose analyses end with the context.
func NewSubject(ctx context.Context, system *flat.System, config *Config) *Subject {
	s := &Subject{Config: config, System: system}
	s.Group = sync.OnceValue(func() *symmetry.Group {
		if !s.Uses(Symmetry) {
			return &symmetry.Group{}
		}
		return symmetry.Find(ctx, system)
	})
	s.Presumed = sync.OnceValue(func() *symmetry.Group {
		if !s.Uses(Symmetry) {
			return &symmetry.Group{}
		}
		return symmetry.Presume(system)
	})
	s.Samples = sync.OnceValue(func() *sample.Set {
		if !s.Uses(Samples) {
			return sample.None(system, s.Group())
		}
		return sample.Collect(ctx, system, s.Group())
	})
	s.Facts = sync.OnceValue(func() *invariant.Facts {
		if !s.Uses(Facts) {
			return invariant.Nothing(system)
		}
		return invariant.Find(ctx, system)
	})
	s.Cheap, s.Heft = sync.OnceValue(s.claimFacts), sync.OnceValue(s.weigh)
	return s
}

func (s *Subject) weigh() int {
	const light = 2000
	if !s.System.HasInputs { // such moves are small, however many
		return 1
	}
	var roots []*term.Term
	for i, move := range s.System.Moves {
		if s.System.Native {
			move.Move = s.System.Source.Moves[i]
		}
		roots = append(roots, move.Formulas()...)
	}
	return 1 + term.Size(roots...)/light
}

// Question is what a proof about a goal must answer.
func (s *Subject) Question(g *Goal) certify.Question {
	return certify.Question{System: s.System, Modality: g.Modality, Goal: g.Formula, Fair: g.Fair}
}

// Learn keeps a rechecked invariant. One that was found for its own sake is offered to every later search, and one
// that was found for some goal only to Proved.
func (s *Subject) Learn(inv *certify.Invariant, general bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if general {
		s.lemmas = append(s.lemmas, inv)
	}
	if !slices.Contains(s.proofs, inv) {
		s.proofs = append(s.proofs, inv)
	}
}

// Proved lists all that has been learnt.
func (s *Subject) Proved() []*certify.Invariant {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clip(s.proofs)
}

// Learnt is all that has been found for its own sake, as one invariant.
func (s *Subject) Learnt() *certify.Invariant {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &certify.Invariant{System: s.System, Given: slices.Clip(s.lemmas)}
}

// Known returns the best invariant at hand for a search that relies on a symmetry. What was learnt may not have it.
func (s *Subject) Known(group *symmetry.Group) *certify.Invariant {
	known := &certify.Invariant{System: s.System, Given: []*certify.Invariant{s.Cheap()}}
	if group.Trivial() {
		known.Given = append(known.Given, s.Learnt().Given...)
	}
	return known
}

// Unroll opens a conversation about an unrolling that starts as the options say.
func (s *Subject) Unroll(ctx context.Context, config solver.Config, options encode.Options) (solver.Solver, *encode.Unrolling) {
	config.Logic, options.Native, options.Binary = encode.Logic(s.System, s.System.Native), s.System.Native, !s.Uses(OneHot)
	if options.Anywhere {
		options.Ranges = s.Facts().Ranges
	}
	session := s.Solvers.Open(ctx, config)
	u := encode.New(s.System, session.Terms(), session, options)
	session.Assert(u.Initial)
	return session, u
}

// MostTerms is the size at which an unrolling that no bound ends stops growing, at about a gigabyte.
const MostTerms = 1_500_000

// Cone marks the moves that can matter to a goal. It is nil if all can.
func (s *Subject) Cone(goal *term.Term) []bool {
	if !s.Uses(Cone) {
		return nil
	}
	moves := s.System.Cone(goal)
	for move, matters := range moves {
		if !matters && !s.System.Moves[move].Guard.IsFalse() {
			return moves
		}
	}
	return nil
}

// Reduced returns options that keep, of the runs to a goal that have one length, at least one.
func (s *Subject) Reduced(ctx context.Context, goal *term.Term) encode.Options {
	options := encode.Options{Moves: s.Cone(goal), Ordered: s.Uses(Order)}
	if group := s.Group().Keeping(ctx, goal); !group.Trivial() {
		options.Breaking = group.Breaking(len(s.System.Moves))
	}
	return options
}
