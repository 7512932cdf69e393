package writ

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bmc/frontend/writ/grow"
	"bmc/system/model"
	"bmc/system/source"
)

// anySize stands for TYPE=any.
const anySize = -1

// growth is one TYPE=N.
type growth struct {
	name    string
	members int
}

func badGrowth(format string, args ...any) error {
	return source.Diagnostics{{Message: "--grow: " + fmt.Sprintf(format, args...)}}
}

// parseGrowth reads the settings, and puts the one for any size last.
func parseGrowth(settings []string) (all []growth, err error) {
	var open []growth
	named := map[string]bool{}
	for _, setting := range settings {
		at := strings.LastIndex(setting, "=")
		g, size := growth{name: setting[:max(at, 0)], members: anySize}, setting[at+1:]
		if size != "any" {
			g.members, err = strconv.Atoi(size)
		}
		switch {
		case at < 1 || err != nil || size != "any" && g.members < 0:
			return nil, badGrowth("expected TYPE=N or TYPE=any, not %s", setting)
		case named[g.name]:
			return nil, badGrowth("%s is given twice", g.name)
		case size != "any":
			all = append(all, g)
		case open != nil:
			return nil, badGrowth("only one type can have any size; give %s or %s a number", open[0].name, g.name)
		default:
			open = []growth{g}
		}
		named[g.name] = true
	}
	return append(all, open...), nil
}

// load checks a model and grows it. The plan is for the type that is to have any size, if there is one.
func load(path string, options Options) (*checked, *grow.Plan, error) {
	growths, err := parseGrowth(options.Grow)
	if err != nil {
		return nil, nil, err
	}
	t, err := read(path, options)
	if err != nil {
		return nil, nil, err
	}
	// A guard on the command line may name new members, so it waits for them.
	isLast := func(next int) bool { return next == len(growths) || growths[next].members == anySize }
	c, err := t.check(isLast(0))
	for i := 0; i < len(growths) && err == nil; i++ {
		var plan *grow.Plan
		if plan, err = c.plan(growths[i]); err != nil || growths[i].members == anySize {
			return c, plan, err
		}
		c, _, err = c.grown(plan, growths[i].members, isLast(i+1))
	}
	return c, nil, err
}

func (c *checked) plan(g growth) (*grow.Plan, error) {
	var names []string
	for _, t := range c.world.Types {
		names = append(names, t.Name)
	}
	at := slices.Index(names, g.name)
	if at < 0 {
		return nil, badGrowth("there is no type %s%s", g.name, source.DidYouMean(g.name, names))
	}
	if declared := len(c.world.Types[at].Members); g.members != anySize && g.members < declared {
		return nil, badGrowth("%s already has %d members, so it cannot grow to %d", g.name, declared, g.members)
	}
	plan, err := grow.New(c.world, c.world.Types[at])
	if err != nil {
		return nil, err
	}
	c.warnings = append(c.warnings, plan.Notes...)
	for _, p := range c.claims.Properties {
		if p.Lacking == "" && plan.NamesAll(p.Guard) {
			c.warnings = append(c.warnings, source.Warningf(p.Pos,
				"%s stays about the members that it names; to cover every %s, say it with all or some", p.Name, g.name))
		}
	}
	return plan, nil
}

// grown checks the text that a plan writes for a number of members.
func (c *checked) grown(plan *grow.Plan, members int, withFlags bool) (*checked, *grow.Grown, error) {
	written, err := plan.At(members)
	if err != nil {
		return nil, nil, err
	}
	t := *c.text
	t.model = written.Entries
	if t.claims, err = written.Claims(t.claims); err != nil {
		return nil, nil, err
	}
	larger, err := t.check(withFlags)
	if err != nil {
		return nil, nil, err
	}
	larger.warnings = c.warnings
	return larger, written, nil
}

// sizes lets the model that these faces belong to be built for any number of members.
func (f *faces) sizes(plan *grow.Plan) *model.Sizes {
	at := func(members int, tagged bool) (*model.Model, error) {
		larger, written, err := f.grown(plan, members, true)
		if err != nil {
			return nil, err
		}
		m, faces := larger.assemble()
		if tagged {
			m.System = func(ctx context.Context) (*model.System, error) {
				translation, err := faces.translate(ctx)
				if err != nil {
					return nil, err
				}
				return translation.WithFamily(members, written.Tag), nil
			}
		}
		return m, nil
	}
	return &model.Sizes{
		Type: plan.Type().Name, Least: len(plan.Type().Members),
		At:     func(members int) (*model.Model, error) { return at(members, false) },
		Tagged: func(members int) (*model.Model, error) { return at(members, true) },
		Dependence: func(q *model.Question) model.Dependence {
			switch {
			case q.Role == model.Gap || q.Role == model.Enabling:
				return plan.OfMove(slices.Index(f.moves, q.Name))
			case f.goals[q] == nil || q.Modality == model.Live || q.Modality == model.Inevitable:
				return model.Dependence{Outside: "it asks more than whether a guard is reached"}
			}
			return plan.OfGuard(f.goals[q])
		},
	}
}
