package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"bmc"
	"bmc/frontend"
	"bmc/report"
	"bmc/system/source"
)

// run steps through a model: as the flags say, or else as a person does.
func (s *session) run(ctx context.Context) error {
	scripted := s.moves != nil || s.random != nil
	switch {
	case s.replayed != "" && scripted:
		return errors.New("--replay takes its moves from the report, and does not go with --moves or --random")
	case s.replayed != "":
		return s.bounded(ctx, s.replay)
	case len(s.options.Only) > 0:
		return errors.New("--only chooses among the witnesses of --replay")
	case !scripted && s.files[0] == frontend.Stdin:
		return errors.New("with the model on standard input, give the moves by --moves, --random or --replay")
	case !scripted:
		return s.interact(ctx)
	}
	return s.bounded(ctx, func(ctx context.Context) error {
		walk, err := s.startWalk(ctx)
		if err != nil {
			return err
		}
		random := s.dice()
		if s.moves != nil {
			err = walk.Follow(ctx, s.moves...)
		} else {
			err = walk.Restart(ctx, random.IntN(walk.Starts()))
		}
		if err == nil && s.random != nil && len(walk.Broken()) == 0 {
			err = walk.Random(ctx, *s.random, random)
		}
		return s.tellWalk(ctx, walk, err)
	})
}

func (s *session) dice() *rand.Rand { return rand.New(rand.NewPCG(s.options.Seed, 0)) }

func (s *session) startWalk(ctx context.Context) (*bmc.Walk, error) {
	model, err := s.load(ctx, nil, s.files[0], s.loading)
	if err != nil {
		return nil, err
	}
	return model.Walk(ctx)
}

// tellWalk prints a run and how it ended, which a move that is not on offer may have done.
func (s *session) tellWalk(ctx context.Context, walk *bmc.Walk, err error) error {
	var refusal *bmc.NotOnOfferError
	if errors.As(err, &refusal) {
		err = nil
	}
	if err != nil {
		return err
	}
	s.console.print(s.console.text().Trace(walk.Detail()) + "\n")
	if s.tellBreaches(walk.Broken()); refusal != nil || len(walk.Broken()) > 0 {
		s.conclude(report.Finding)
	}
	if refusal != nil {
		s.console.say("✗ move %d: %v", walk.Len()+1, refusal)
		return nil //nolint:nilerr // a move that is not on offer is a finding
	}
	ending := ""
	narrow, unknown := walk.Narrow(ctx)
	if offers, gaps, err := walk.Offers(ctx); err != nil || unknown != nil {
		return cmp.Or(err, unknown)
	} else if len(offers)+len(gaps)+len(narrow) == 0 {
		ending = ", to a dead end"
	} else if len(offers) == 0 && len(gaps) > 0 {
		ending = ", to the gap " + report.Abridged(gaps, 5)
	}
	s.console.say("%s taken%s", english.Plural(walk.Len(), "move", ""), ending)
	return nil
}

func (s *session) tellBreaches(breaches []bmc.Breach) {
	for _, b := range breaches {
		when := fmt.Sprint("by move ", b.Moves)
		if b.Moves == 0 {
			when = "in the initial state"
		}
		if s.console.say("✗ %s  is broken %s", b.Name, when); len(b.Because) > 0 {
			s.console.say("  because %s", report.Abridged(b.Because, 8))
		}
	}
}

// replay follows the witnesses of a saved report.
func (s *session) replay(ctx context.Context) error {
	witnesses, err := s.savedWitnesses()
	if err != nil {
		return err
	}
	models := map[string]*bmc.Model{} // by size
	for i, witness := range witnesses {
		if models[witness.Grow] == nil {
			loading := s.loading
			if name, _, grown := strings.Cut(witness.Grow, "="); grown {
				others := slices.DeleteFunc(slices.Clone(loading.Grow), func(g string) bool { return strings.HasPrefix(g, name+"=") })
				loading.Grow = append(others, witness.Grow)
			}
			if models[witness.Grow], err = s.load(ctx, nil, s.files[0], loading); err != nil {
				return err
			}
		}
		walk, verdict, err := models[witness.Grow].Replay(ctx, witness)
		if i > 0 {
			s.console.print("\n")
		}
		if walk != nil {
			s.console.say("the witness of %v\n", witness.Question)
		}
		if err := s.tellWalk(ctx, walk, err); err != nil {
			return err
		}
		switch {
		case err != nil:
			s.console.say("· %v  this run is gone", witness.Question)
		case verdict == bmc.Unknown:
			s.console.say("· %v  this run is no witness any more", witness.Question)
		case verdict == bmc.Bounded:
			s.console.say("? %v  this run is still there, and the goal is not in sight from its end; check it to be sure", witness.Question)
			s.conclude(report.Open)
		case verdict == bmc.NotApplicable:
			s.console.say("? %v  is not asked of this model; give the flags that asked it, such as --claims", witness.Question)
			s.conclude(report.Open)
		case verdict == bmc.Fails && witness.Kind != bmc.Information:
			s.console.say("✗ %v  still fails by this run", witness.Question)
			s.conclude(report.Finding)
		default:
			s.console.say("✓ %v  is still reached by this run", witness.Question)
		}
	}
	return nil
}

// savedWitnesses returns those that --only and --module name. Information is replayed by name, or if it is all.
func (s *session) savedWitnesses() ([]bmc.Witness, error) {
	file, err := new(source.Files).Read(s.replayed)
	if err != nil {
		return nil, err
	}
	witnesses, err := bmc.ReadWitnesses(strings.NewReader(file.Text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.replayed, err)
	}
	prefer := func(wanted func(bmc.Witness) bool) {
		if slices.ContainsFunc(witnesses, wanted) {
			witnesses = slices.DeleteFunc(witnesses, func(w bmc.Witness) bool { return !wanted(w) })
		}
	}
	prefer(func(w bmc.Witness) bool { return w.Module == s.loading.Module })
	for _, name := range s.options.Only {
		if !slices.ContainsFunc(witnesses, func(w bmc.Witness) bool { return w.Is(name) }) {
			return nil, fmt.Errorf("%s has no witness of %s", s.replayed, name)
		}
	}
	prefer(func(w bmc.Witness) bool { return slices.ContainsFunc(s.options.Only, w.Is) })
	if len(s.options.Only) == 0 {
		prefer(func(w bmc.Witness) bool { return w.Kind != bmc.Information })
	}
	if len(witnesses) == 0 {
		return nil, fmt.Errorf("%s has no witness to replay", s.replayed)
	}
	return witnesses, nil
}
