// Package randwrit writes small random Writ models with claims, for tests that compare engines.
//
// A model is a set of rules, each written out for every member or pair of members that it is about, so
// that it is symmetric by construction. Its shape then says how much of that symmetry is broken.
package randwrit

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"bmc/frontend/writ"
	"bmc/system/model"
)

// Shape is how much symmetry a model has.
type Shape int

// The shapes.
const (
	Plain           Shape = iota // members differ in many ways
	Symmetric                    // the members of each family are interchangeable, in the questions too
	NearlySymmetric              // a symmetric model with one detail changed
)

// Shapes lists every shape.
var Shapes = []Shape{Plain, Symmetric, NearlySymmetric}

func (s Shape) String() string { return [...]string{"plain", "symmetric", "nearly-symmetric"}[s] }

// Generate returns the text of a model and of its claims. The properties are named c0, c1 and so on.
func Generate(random *rand.Rand, shape Shape) (model, claims string) {
	g := &generator{Rand: random}
	g.design()
	g.writeRules()
	g.writeLaws()
	g.writeProperties()
	switch shape {
	case Plain:
		for range 4 + g.IntN(5) {
			g.breakSymmetry()
		}
	case NearlySymmetric:
		g.breakSymmetry()
	}
	g.Shuffle(len(g.moves), func(i, j int) { g.moves[i], g.moves[j] = g.moves[j], g.moves[i] })
	return g.modelText(), g.claimsText()
}

// Text is Generate for a seed. It is the way to see a model that Load returned.
func Text(seed uint64, shape Shape) (model, claims string) {
	return Generate(rand.New(rand.NewPCG(seed, uint64(shape))), shape)
}

// Test is the part of testing.TB that Load needs.
type Test interface {
	Helper()
	TempDir() string
	Fatal(...any)
}

// Load loads the model that Text gives for a seed, with its claims.
func Load(t Test, seed uint64, shape Shape) *model.Model {
	t.Helper()
	text, claims := Text(seed, shape)
	path := filepath.Join(t.TempDir(), "random.claims")
	if err := os.WriteFile(path, []byte(claims), 0o600); err != nil {
		t.Fatal(err)
	}
	m, err := writ.Load("-", writ.Options{Claims: path, Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(fmt.Errorf("%v model %d: %w", shape, seed, err))
	}
	return m
}

type generator struct {
	*rand.Rand

	enumerations []*kind
	// families have interchangeable members. The other open types are the hub and those that follow a family.
	families, open []*kind
	hub, box, link *kind
	values         map[string]string // what the instance gives each slot

	rules      int
	moves      []*move
	laws       []string
	properties []*property
	variables  int
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

func list(head string, items ...string) string {
	return "(" + strings.Join(append([]string{head}, items...), " ") + ")"
}

func (g *generator) modelText() string {
	var schema, instance []string
	for _, k := range g.enumerations {
		schema = append(schema, list("type", k.name, list(k.members[0], k.members[1:]...)))
	}
	for _, k := range g.open {
		declaration := []string{k.name}
		for _, a := range k.arrows {
			declaration = append(declaration, a.String())
		}
		schema = append(schema, list("type", declaration...))
		for _, member := range k.members {
			clause := []string{member}
			for _, a := range k.arrows {
				clause = append(clause, list(a.name, g.values[member+"."+a.name]))
			}
			instance = append(instance, list(k.name, clause...))
		}
	}
	const indent = "\n  "
	lines := []string{
		`(load "stdlib.writ")`,
		"(schema world" + indent + strings.Join(append(schema, g.laws...), indent) + ")",
		"(instance start world" + indent + strings.Join(instance, indent) + ")",
		"(use world)", "(initial start)",
	}
	for _, m := range g.moves {
		lines = append(lines, list("transition", m.name, list("when", list("and", m.guards...)), list("do", m.effects...)))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (g *generator) claimsText() string {
	lines := []string{`(load "stdlib.writ")`}
	for i, p := range g.properties {
		var fair []string
		for _, m := range g.moves {
			if p.fairRules[m.rule] {
				fair = append(fair, m.name)
			}
		}
		parts := []string{p.goal}
		if len(fair) > 0 {
			parts = append(parts, list("fair", fair...))
		}
		lines = append(lines, list("property", fmt.Sprint("c", i), list(p.modality, parts...)))
	}
	return strings.Join(lines, "\n") + "\n"
}
