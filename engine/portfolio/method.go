package portfolio

import (
	"strings"
	"time"

	"bmc/engine"
)

// Method is a row of the portfolio's table.
type Method struct {
	// Name is what it is credited as and switched off by. One with several parts lists their names, its own first.
	Name   string
	Engine engine.Engine
	// Kind is the choice of engine that runs it, beside Auto.
	Kind   Kind
	Traits Traits
	// Share is its part of the cores while others want them too. That has halved once it has worked for Patience
	// without settling a question, and goes on dwindling. Zero is no end of patience.
	Share    float64
	Patience time.Duration
	Joins    Joins
}

// Joins says how long a question is open before a method takes it up. That is sooner if no other is at work on it.
type Joins struct {
	Unbounded, Bounded time.Duration
	// Program is for a System whose moves have inputs, in units of its heft. Steps are dear there, and
	// invariants tend to be written to be inductive.
	Program time.Duration
}

// Traits says which questions a method takes, and when it is of use.
type Traits uint

// The traits.
const (
	Safety     Traits = 1 << iota // takes Never and Possible
	Live                          // takes Live
	Inevitable                    // takes Inevitable
	Counts                        // takes a census
	Together                      // gets all open questions at once, not one at a time
	OnMachine                     // searches the Machine, not the System
	Proves                        // is of no use once a witness is known to exist, even past the bound
	Shortens                      // is still of use once a witness is in hand
	Again                         // runs again when lemmas have been learnt
	Opaque                        // has no proof to show, so it holds back where one is wanted
	Outermost                     // takes no part in the problems that reductions make
	Favoured                      // has many times the share and patience on a program, where the others seldom win

	Every = Safety | Live | Inevitable
)

func (m *Method) is(traits Traits) bool { return m.Traits&traits != 0 }

func (m *Method) names() []string { return strings.Fields(m.Name) }
