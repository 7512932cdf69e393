package allscopes

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bmc/solver"
	"bmc/system/logic"
	"bmc/system/model"
)

// Effort is the most for one query.
const Effort = 2_000_000

// A query is given up unasked if it is too large, if all terms together are too many, or if too many have been given up.
const (
	largestQuery = 40_000
	mostTerms    = 1_000_000
	mostGivenUp  = 8
)

// oracle is a conversation about one Theory. It starts anew after a query that the solver gave up.
type oracle struct {
	ctx    context.Context
	pool   *solver.Pool
	theory *model.Theory
	opened func(*logic.Term) *logic.Term

	session *solver.Session
	writer  *logic.Writer
	// flags has the symbol that switches each assumption on.
	flags   map[*logic.Term]string
	givenUp int
}

func (o *oracle) close() {
	if o.session != nil {
		o.session.Close()
		o.session = nil
	}
}

func (o *oracle) flag(assumption *logic.Term) string {
	if o.flags[assumption] == "" {
		name := fmt.Sprint("f", len(o.flags))
		o.session.Command(fmt.Sprintf("(declare-fun %s () Bool)\n(assert (=> %[1]s %s))", name, o.writer.Text(assumption)))
		o.flags[assumption] = name
	}
	return o.flags[assumption]
}

// finding is the values of some terms where a formula is true, or else assumptions that are enough to make it false.
type finding struct {
	possible bool
	values   []int64
	core     []*logic.Term
}

// ask decides a formula under some assumptions. The terms whose values are wanted must have no quantifier.
// Only the answer that it is impossible is sure, since some quantifiers are weakened.
func (o *oracle) ask(formula *logic.Term, assumptions, wanted []*logic.Term, wantsCore bool) (found finding, err error) {
	if truth, settled := formula.Number(); settled && truth == 0 {
		return found, nil
	}
	b := o.theory.Terms
	if o.givenUp >= mostGivenUp || b.Size() > mostTerms || logic.Size(b.And(o.theory.Given, formula)) > largestQuery {
		return found, solver.ErrUnknown
	}
	if o.session == nil {
		o.session = o.pool.Converse(o.ctx, solver.Config{Logic: logic.Logic, Cores: true, Patience: logic.Patience})
		o.session.Command(logic.Limit(Effort))
		o.writer, o.flags = logic.NewWriter(o.session.Command), map[*logic.Term]string{}
		o.session.Command("(assert " + o.writer.Text(o.theory.Given) + ")")
	}
	formula = b.Not(o.opened(b.Not(formula)))
	weakened := b.Instances(append(slices.Clip(assumptions), formula)...)
	flags, texts := make([]string, len(assumptions)), make([]string, len(wanted))
	for i, assumption := range assumptions {
		flags[i] = o.flag(weakened(assumption))
	}
	for i, t := range wanted {
		texts[i] = o.writer.Text(t)
	}
	o.session.Command("(push 1)\n(assert " + o.writer.Text(weakened(formula)) + ")")
	found.possible, err = o.session.Decide("(check-sat-assuming (true " + strings.Join(flags, " ") + "))")
	switch {
	case err != nil:
	case found.possible && len(wanted) > 0:
		found.values, err = o.values(texts)
	case !found.possible && wantsCore:
		var core solver.Reply
		core, err = o.session.Ask("(get-unsat-assumptions)")
		for i, assumption := range assumptions {
			if slices.ContainsFunc(core.Items, func(item solver.Reply) bool { return item.Atom == flags[i] }) {
				found.core = append(found.core, assumption)
			}
		}
	}
	if o.session.Command("(pop 1)"); err != nil {
		o.close()
		o.givenUp++
	}
	return found, err
}

// values reads integers, and truth values as 0 and 1. A solver may leave one unevaluated, and then it is given up.
func (o *oracle) values(texts []string) ([]int64, error) {
	answer, err := o.session.Ask("(get-value (" + strings.Join(texts, " ") + "))")
	if err != nil {
		return nil, err
	} else if len(answer.Items) != len(texts) {
		return nil, o.session.Unexpected(answer)
	}
	plain := strings.NewReplacer("true", "1", "false", "0", "(- ", "-", ")", "")
	values := make([]int64, len(texts))
	for i, pair := range answer.Items {
		if len(pair.Items) != 2 {
			return nil, o.session.Unexpected(pair)
		}
		if values[i], err = strconv.ParseInt(plain.Replace(pair.Items[1].String()), 10, 64); err != nil {
			return nil, solver.ErrUnknown
		}
	}
	return values, nil
}

// support finds a few lemmas that make a formula false, together with those already in use. It prefers early ones.
func (o *oracle) support(formula *logic.Term, inUse, lemmas []*logic.Term) (more []*logic.Term, found bool, err error) {
	const fewEnoughToThin = 12
	refute := func(extra []*logic.Term) bool {
		var answer finding
		if answer, err = o.ask(formula, slices.Concat(inUse, extra), nil, true); err != nil || answer.possible {
			return false
		}
		more = slices.DeleteFunc(answer.core, func(lemma *logic.Term) bool { return slices.Contains(inUse, lemma) })
		return true
	}
	if !refute(nil) && (err != nil && !gaveUp(err) || !refute(lemmas)) {
		return nil, false, err
	}
	for _, lemma := range slices.Backward(slices.Clone(more)) {
		if i := slices.Index(more, lemma); i >= 0 && len(more) > 1 && len(more) <= fewEnoughToThin {
			if refute(slices.Delete(slices.Clone(more), i, i+1)); gaveUp(err) {
				break
			} else if err != nil {
				return nil, false, err
			}
		}
	}
	return more, true, nil
}
