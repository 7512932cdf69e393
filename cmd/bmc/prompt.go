package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"

	"github.com/peterh/liner"

	"bmc"
	"bmc/report"
	"bmc/system/source"
)

const promptHelp = `  MOVE, or its number   take it; Tab completes, and commas join several
  take MOVE             the same, for a move that is named like one of these words
  back [N]              undo a move, or N
  random [N]            take a random move, or N
  eval EXPRESSION       the value of a guard or an expression here
  why MOVE              what keeps a move from being on offer
  goal GUARD            search from here for a state with the guard, and go there
  state, moves, trace   show the state, all moves on offer, or the run so far
  start [N]             begin again, in the Nth initial state
  quit                  or Ctrl-D; Ctrl-C stops a search
`

var promptWords = strings.Fields("take back random eval why goal state moves trace start help quit")

// stepper is a person's walk through a model.
type stepper struct {
	*session
	walk   *bmc.Walk
	dice   *rand.Rand
	offers []bmc.Offer
}

// interact obeys lines from standard input. Its exit status does not depend on what they find.
func (s *session) interact(ctx context.Context) error {
	st := &stepper{session: s, dice: s.dice()}
	if err := s.bounded(ctx, func(ctx context.Context) (err error) {
		if st.walk, err = s.startWalk(ctx); err != nil {
			return err
		}
		if err := st.walk.Restart(ctx, 0); err != nil {
			return err
		}
		s.console.say("Type a move or its number, or help.\n")
		return st.show(ctx, 0, 0)
	}); err != nil || s.status != report.Clean {
		return err
	}
	editor := liner.NewLiner()
	defer func() { _ = editor.Close() }() // it only resets the terminal
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetCompleter(st.complete)
	// From here on Ctrl-C ends one command, not the program.
	signal.Reset(os.Interrupt)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	for {
		var line string
		typed := make(chan error, 1)
		go func() {
			var err error
			line, err = editor.Prompt("> ")
			typed <- err
		}()
		select {
		case <-ctx.Done():
			return nil
		case err := <-typed:
			if line = strings.TrimSpace(line); errors.Is(err, io.EOF) || line == "quit" || line == "exit" {
				s.console.print("\n")
				return nil
			} else if err != nil {
				return err
			}
		}
		if line != "" {
			editor.AppendHistory(line)
		}
		once, stop := signal.NotifyContext(ctx, os.Interrupt)
		once, cancel := s.held(once)
		if err := st.obey(once, line); err != nil && once.Err() != nil {
			s.console.complain(context.Cause(once))
		} else if err != nil {
			s.console.complain(err)
		}
		cancel()
		stop()
	}
}

func (st *stepper) obey(ctx context.Context, line string) error {
	word, rest, _ := strings.Cut(line, " ")
	rest = strings.TrimSpace(rest)
	count, err := 1, error(nil)
	if rest != "" && slices.Contains([]string{"back", "random", "start"}, word) {
		if count, err = strconv.Atoi(rest); err != nil || count < 1 {
			return fmt.Errorf("%s takes a number from 1 up, not %s", word, rest)
		}
	} else if rest == "" && slices.Contains([]string{"take", "eval", "why", "goal"}, word) {
		return fmt.Errorf("%s needs more; help shows what", word)
	}
	taken, broken := st.walk.Len(), len(st.walk.Broken())
	switch word {
	case "":
		return nil
	case "help", "?":
		st.console.print(promptHelp)
		return nil
	case "state":
		module, trace := st.walk.Detail()
		st.console.print(st.console.text().State(module, trace.Final))
		return nil
	case "trace":
		st.console.print(st.console.text().Trace(st.walk.Detail()))
		st.tellBreaches(st.walk.Broken())
		return nil
	case "moves":
		return st.listOffers(ctx, len(st.offers))
	case "eval":
		return st.evaluate(ctx, rest)
	case "why":
		return st.explain(ctx, rest)
	case "back":
		if taken == 0 {
			return errors.New("no move has been taken")
		}
		for range min(count, taken) {
			st.walk.Back()
		}
	case "start":
		if count > st.walk.Starts() {
			return fmt.Errorf("the initial states go up to %d", st.walk.Starts())
		}
		err, broken = st.walk.Restart(ctx, count-1), 0
	case "random":
		err = st.walk.Random(ctx, count, st.dice)
	case "goal":
		var answer bmc.Answer
		if answer, err = st.walk.Seek(ctx, rest, st.options); err == nil && answer.Trace == nil {
			st.console.say("%v", answer)
			return nil
		}
	case "take":
		err = st.take(ctx, rest)
	default:
		err = st.take(ctx, line)
	}
	if err != nil && st.walk.Len() == taken {
		return err
	}
	// Moves that were taken before a stop are shown all the same.
	return errors.Join(st.show(context.WithoutCancel(ctx), taken, broken), err)
}

func (st *stepper) take(ctx context.Context, moves string) error {
	if number, err := strconv.Atoi(moves); err == nil && number >= 1 && number <= len(st.offers) {
		return st.walk.Take(ctx, st.offers[number-1])
	}
	var named []int
	for i, offer := range st.offers {
		if offer.Is(moves) {
			named = append(named, i)
		}
	}
	switch {
	case len(named) == 1:
		return st.walk.Take(ctx, st.offers[named[0]])
	case len(named) > 1:
		for _, i := range named[:min(len(named), mostOffers)] {
			st.tellOffer(i, 0)
		}
		return fmt.Errorf("%s can go in %d ways; type the number of one", moves, len(named))
	}
	return st.walk.Follow(ctx, splitAtCommas(moves)...)
}

func (st *stepper) evaluate(ctx context.Context, text string) error {
	value, err := st.walk.Evaluate(ctx, text)
	if err == nil {
		st.console.say("%s", value)
	}
	return err
}

func (st *stepper) explain(ctx context.Context, move string) error {
	if slices.ContainsFunc(st.offers, func(offer bmc.Offer) bool { return offer.Is(move) }) {
		st.console.say("%s is on offer", move)
		return nil
	}
	why, err := st.walk.WhyNot(ctx, move)
	if err == nil {
		st.console.say("%v", &bmc.NotOnOfferError{Move: move, Why: why})
	}
	return err
}

// mostOffers is how many moves are listed unasked.
const mostOffers = 20

// show prints the moves and the breaches after the given numbers of each, the state, and what is on offer.
func (st *stepper) show(ctx context.Context, taken, broken int) error {
	const mostLines = 30
	module, trace := st.walk.Detail()
	if skipped := len(trace.Steps) - taken - mostLines; skipped > 0 {
		st.console.say("  after %d moves, which trace shows", skipped)
		taken += skipped
	}
	if taken < len(trace.Steps) {
		st.console.print(st.console.text().Steps(module, trace, taken) + "\n")
	}
	if len(trace.Steps) > 0 {
		st.console.say("state after move %d", len(trace.Steps))
	} else if st.walk.Starts() > 1 {
		st.console.say("initial state, one of %d; start N chooses another", st.walk.Starts())
	} else {
		st.console.say("initial state")
	}
	lines := slices.Collect(strings.Lines(st.console.text().State(module, trace.Final)))
	for _, line := range lines[:min(len(lines), mostLines)] {
		st.console.print("  " + line)
	}
	if len(lines) > mostLines {
		st.console.say("  and %d more lines, which state shows", len(lines)-mostLines)
	}
	if breaches := st.walk.Broken(); broken < len(breaches) {
		st.tellBreaches(breaches[broken:])
	}
	return st.listOffers(ctx, mostOffers)
}

func (st *stepper) listOffers(ctx context.Context, most int) (err error) {
	var gaps []string
	if st.offers, gaps, err = st.walk.Offers(ctx); err != nil {
		return err
	}
	narrow, err := st.walk.Narrow(ctx)
	if err != nil {
		return err
	}
	if len(st.offers)+len(gaps)+len(narrow) == 0 {
		st.console.say("a dead end: no move is on offer")
		return nil
	}
	st.console.say("on offer")
	shown, width := st.offers[:min(len(st.offers), most)], 0
	for _, offer := range shown {
		width = max(width, min(len([]rune(offer.Name)), 36))
	}
	for i := range shown {
		st.tellOffer(i, width)
	}
	if len(shown) < len(st.offers) {
		st.console.say("  and %d more, which moves lists", len(st.offers)-len(shown))
	}
	if len(narrow) > 0 {
		st.console.say("  and perhaps moves that need more room in %s, which you can type", strings.Join(narrow, ", "))
	}
	if len(gaps) > 0 {
		st.console.say("  gaps, with no next state: %s", report.Abridged(gaps, 8))
	}
	return nil
}

func (st *stepper) tellOffer(i, width int) {
	offer := st.offers[i]
	effect := strings.TrimSpace(offer.Outcome + "  " + report.Abridged(st.walk.Effects(offer), 4))
	st.console.say("%s", strings.TrimRight(fmt.Sprintf("%4d  %-*s  %s", i+1, width, offer.Name, effect), " "))
}

// complete returns the lines that a line may be the start of.
func (st *stepper) complete(line string) (lines []string) {
	module, trace := st.walk.Detail()
	head, choices := "", slices.Clone(promptWords)
	switch word, _, spaced := strings.Cut(line, " "); {
	case spaced && word == "why":
		head, choices = "why ", slices.Clone(module.Moves)
	case spaced && word == "take":
		head, choices = "take ", nil
	case spaced && (word == "eval" || word == "goal"):
		head, choices = line[:strings.LastIndexAny(line, " (")+1], nil
		for _, variable := range trace.Final {
			choices = append(choices, variable.Name)
		}
	}
	if !strings.HasPrefix(head, "eval ") && !strings.HasPrefix(head, "goal ") {
		for _, offer := range st.offers {
			choices = append(choices, offer.Name)
		}
	}
	slices.Sort(choices)
	for _, choice := range slices.Compact(choices) {
		if strings.HasPrefix(head+choice, line) {
			lines = append(lines, head+source.Printable(choice))
		}
	}
	return lines
}
