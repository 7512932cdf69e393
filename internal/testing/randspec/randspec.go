// Package randspec writes small random Spec modules, for tests that compare the interpreter with the formulas.
//
// A module is well typed by construction and has an initial state. Each section is one line, each compound
// expression is in parentheses and each compound command between BEGIN and END, which is what Shrink relies on.
package randspec

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"bmc/frontend/spec"
	"bmc/system/model"
)

// Text is the module for a seed.
func Text(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.lean = !g.oneIn(3)
	g.line("MODULE Random[Item] =")
	g.declareTypes()
	g.declareGlobals()
	if g.lean {
		g.declareLean()
	} else {
		g.declareFull()
	}
	g.line("END Random")
	return g.text.String()
}

func (g *generator) declareFull() {
	g.declareSome("FUNC", 3, 2)
	g.declareSome("APROC", 1, 2)
	if g.oneIn(3) {
		g.declareThreads()
		if g.oneIn(2) {
			g.declareSteps(1, 0)
		}
	} else {
		g.declareSteps(len(g.globals), 2+g.IntN(2))
	}
	g.declareInit()
	g.declareClaims()
}

// Load loads the one module of a text, through a file in a directory.
func Load(directory, text string) (*model.Model, error) {
	path := filepath.Join(directory, "random.spec")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return nil, err
	}
	models, err := spec.Load(path, spec.Options{})
	if err != nil {
		return nil, err
	}
	return models[0], nil
}

type generator struct {
	*rand.Rand
	text  strings.Builder
	names int

	// seq and refs are the scope's SEQ and REF.
	seq, refs        int
	types            []*typ
	boolean, integer *typ
	// path and table, if not nil, are a sequence and a collection that has it as its key.
	path, table *typ
	lean        bool
	// constants are never assigned to. Anchors has a variable for each type that has no literal.
	globals, constants []variable
	anchors            map[kind]string
	routines           []*routine
}

type variable struct {
	name string
	typ  *typ
}

func (v variable) String() string { return v.name + ": " + v.typ.name }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) name(stem string) string {
	g.names++
	return fmt.Sprint(stem, g.names)
}

func (g *generator) variable(t *typ) variable { return variable{g.name("x"), t} }

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

// menu collects ways to write something. A way returns "" if it finds that it does not apply.
type menu []func() string

func (m *menu) add(weight int, way func() string) {
	for range weight {
		*m = append(*m, way)
	}
}

func (g *generator) choose(m menu) string {
	for {
		if text := pick(g, m...)(); text != "" {
			return text
		}
	}
}

func joined[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}

func several(count int, text func() string) string {
	return joined(make([]struct{}, count), func(struct{}) string { return text() })
}
