package world

import (
	"maps"
	"slices"

	"bmc/frontend/writ/sexpr"
	"bmc/system/source"
)

// Checker builds a World from a model's entries, and then claims about it.
type Checker struct {
	report *sexpr.Report
	world  *World

	names     map[string]declaration // schemas, types, entities and laws
	schemas   map[string]*schema
	instances map[string]*instance
	used      *schema
	initial   *instance
	moves     map[string]int // the indices of the named moves
	sized     []sized
}

// declaration is a name in the shared namespace.
type declaration struct {
	name *sexpr.Datum
	what string // such as "a type"
	// home is the schema or instance that declares it.
	home any
}

// NewChecker returns a Checker that tells a report what is wrong.
func NewChecker(report *sexpr.Report) *Checker {
	return &Checker{
		report: report, world: &World{}, names: map[string]declaration{},
		schemas: map[string]*schema{}, instances: map[string]*instance{}, moves: map[string]int{},
	}
}

// Fork returns a Checker for further guards about a checked model, and the copy of the World that reads them.
func (c *Checker) Fork(report *sexpr.Report) (*Checker, *World) {
	fork := *c
	fork.report, fork.world, fork.sized = report, new(*c.world), nil
	return &fork, fork.world
}

var modelWords = []string{"schema", "instance", "use", "initial", "transition"}

// Model checks a model. The World is of use only if the report has no errors.
func (c *Checker) Model(file *source.File, entries []sexpr.Entry) *World {
	byWord := map[string][]*sexpr.Datum{}
	for i := range entries {
		d := &entries[i].Datum
		if slices.Contains(modelWords, d.Head()) {
			byWord[d.Head()] = append(byWord[d.Head()], d)
		} else if slices.Contains(claimsWords, d.Head()) {
			c.report.Errorf(d, "(%s ...) belongs in a claims file, not in a model or its libraries", d.Head())
		} else {
			c.unexpected(d, "a declaration or a transition", append(modelWords, "load", "form")...)
		}
	}
	var schemas []*schema
	for _, d := range byWord["schema"] {
		if s := c.schema(d); s != nil {
			schemas = append(schemas, s)
		}
	}
	// Each stage runs only on sound results of those before, so that one mistake gives one error.
	if c.report.Failed() {
		return nil
	}
	for _, d := range byWord["instance"] {
		c.instance(d)
	}
	c.used = choose(c, file, byWord["use"], "use", "schema", c.schemas)
	c.initial = choose(c, file, byWord["initial"], "initial", "instance", c.instances)
	if c.used == nil || c.initial == nil || c.initial.schema == nil {
		return nil
	}
	if c.initial.schema != c.used {
		c.report.Errorf(byWord["initial"][0], "the initial instance is of schema %s, but the model uses %s", c.initial.schema.name, c.used.name)
		return nil
	}
	if !c.populate() {
		return nil
	}
	for _, s := range schemas {
		c.laws(s)
	}
	for i := range entries {
		if entries[i].Head() == "transition" {
			c.move(&entries[i].Datum, entries[i].Call)
		}
	}
	c.findBreakers()
	return c.world
}

// choose returns what the model's one (use ...) or (initial ...) names.
func choose[T any](c *Checker, file *source.File, choices []*sexpr.Datum, word, what string, declared map[string]*T) *T {
	if len(choices) == 0 {
		c.report.Errorf(&sexpr.Datum{Pos: source.Pos{File: file}}, "the model has no (%s NAME) to choose its %s", word, what)
		return nil
	}
	for _, again := range choices[1:] {
		c.report.Errorf(again, "a model has only one (%s ...); the first is at %s", word, choices[0].Site())
	}
	if !c.shaped(choices[0], "("+word+" NAME)", "aa") {
		return nil
	}
	return lookUp(c, &choices[0].Items[1], what, declared)
}

// lookUp finds a name in a table, and reports it if it is missing.
func lookUp[T any](c *Checker, name *sexpr.Datum, what string, table map[string]*T) *T {
	found := table[name.Text]
	if found == nil {
		c.report.Errorf(name, "there is no %s %s%s", what, name, suggest(c, name.Text, table))
	}
	return found
}

func suggest[T any](c *Checker, name string, table map[string]T) string {
	return c.report.Suggest(name, func() []string { return slices.Sorted(maps.Keys(table)) })
}

// declare enters a name in the shared namespace, and reports whether it was free.
func (c *Checker) declare(name *sexpr.Datum, what string, home any) bool {
	if first, taken := c.names[name.Text]; taken {
		c.report.Redeclared(name, first.name, first.what)
		return false
	}
	c.names[name.Text] = declaration{name, what, home}
	return true
}

// shaped reports whether a datum is a list of a shape, and says what was expected if not. The shape has a
// letter for each item: a for an atom, l for a list, ? for either. A final * allows any further items.
func (c *Checker) shaped(d *sexpr.Datum, usage, shape string) bool {
	wanted, fits := len(shape), len(d.Items) == len(shape)
	if shape[wanted-1] == '*' {
		wanted--
		fits = len(d.Items) >= wanted
	}
	for i := 0; fits && i < wanted; i++ {
		fits = shape[i] == '?' || d.Items[i].IsList == (shape[i] == 'l')
	}
	if !fits {
		c.report.Errorf(d, "expected %s", usage)
	}
	return fits
}

// atom reports whether a datum is an atom, and says what was expected if not.
func (c *Checker) atom(d *sexpr.Datum, what string) bool {
	if d.IsList {
		c.report.Errorf(d, "expected %s, not a list", what)
	}
	return !d.IsList
}

// unexpected reports a datum that is not a list opened by one of some words.
func (c *Checker) unexpected(d *sexpr.Datum, what string, words ...string) {
	switch head := d.Head(); {
	case !d.IsList:
		c.report.Errorf(d, "expected %s in parentheses, not %s", what, d)
	case head == "":
		c.report.Errorf(d, "expected %s", what)
	case sexpr.IsStandard(head):
		c.report.Errorf(d, `expected %s, not (%s ...); the form %s needs (load "stdlib.writ") above it`, what, head, head)
	default:
		c.report.Errorf(d, "expected %s, not (%s ...)%s", what, head, c.report.Suggest(head, func() []string { return words }))
	}
}
