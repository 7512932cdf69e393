package tree

import (
	"slices"
	"strings"

	"bmc/frontend/spec/types"
)

// Omitted has commands that are cut where the values that an open bound leaves out could matter, and otherwise fail.
type Omitted struct {
	// Calls is for the arguments with which an action or a FUNC could have an outcome, and Changes for those with
	// which an action could change the state.
	Calls, Changes map[*Routine]*Cmd
	// Bindings is for the values of a claim's binders that could make a witness.
	Bindings map[*Claim]*Cmd
}

// SiteKind is a kind of Site.
type SiteKind uint8

// The kinds of site.
const (
	Start   SiteKind = iota // the initialisation
	Steps                   // every step out of a state
	Calls                   // every call of Routine, an action or a FUNC
	Claimed                 // the evaluation of Claim
)

// Site is a part of a module in which a branch can be cut.
type Site struct {
	Kind    SiteKind
	Routine *Routine
	Claim   *Claim
}

// A cut goes by the name of the setting that it passes, or else by that of the question about the range.
const rangePrefix = "in-range."

// RangeCut names the cut of a store that leaves the range of a variable. Variables of one name share it.
func RangeCut(v *Var) string {
	name, _, _ := strings.Cut(v.Name[strings.LastIndexByte(v.Name, '.')+1:], "#")
	return rangePrefix + name
}

// LeavesRange reports whether a cut is for a declared range, and if so of which variable.
func LeavesRange(cut string) (variable string, is bool) { return strings.CutPrefix(cut, rangePrefix) }

// Check is a limit on what is stored, and the name of the cut for passing it.
type Check struct {
	Limit types.Limits
	Cut   string
}

// Checks lists those of a store in a global. The first that fails cuts it, so the open ones come last.
func (p *Program) Checks(v *Var) []Check {
	if !v.Global || v.Const || v.Thread != nil && v == v.Thread.Counter {
		return nil
	}
	var firm, open []Check
	if v.Type.HasRange() {
		firm = append(firm, Check{types.Ranges, RangeCut(v)})
	}
	for _, name := range []string{"Int", "SEQ"} {
		switch check := (Check{types.LimitsOf[name], name}); {
		case !v.Type.HasBound(name):
		case p.Scope.Standing[name] == types.Stated:
			firm = append(firm, check)
		default:
			open = append(open, check)
		}
	}
	return append(firm, open...)
}

// Unstated reports whether a cut is for a bound that nobody stated.
func (p *Program) Unstated(cut string) bool {
	_, ranged := LeavesRange(cut)
	return !ranged && p.Scope.Standing[cut] != types.Stated
}

// Bodies lists the commands that run at a site, some of which may be nil.
func (p *Program) Bodies(site Site) []*Cmd {
	switch site.Kind {
	case Start:
		return []*Cmd{p.Init}
	case Calls:
		return []*Cmd{p.Omitted.Calls[site.Routine], site.Routine.Body}
	case Claimed:
		return []*Cmd{p.Omitted.Bindings[site.Claim], site.Claim.Body}
	}
	var bodies []*Cmd
	for _, action := range p.Actions {
		bodies = append(bodies, p.Omitted.Changes[action], action.Body)
	}
	for _, thread := range p.Threads {
		for _, point := range thread.Points {
			bodies = append(bodies, point.Step)
		}
	}
	return bodies
}

// AllBodies lists the commands that run at any site.
func (p *Program) AllBodies() []*Cmd {
	bodies := append(p.Bodies(Site{Kind: Steps}), p.Init)
	for _, claim := range p.Claims {
		bodies = append(bodies, claim.Body)
	}
	for _, r := range p.Routines {
		if r.Kind == Func {
			bodies = append(bodies, r.Body)
		}
	}
	return bodies
}

// CutsAt lists, in order, the names that a cut at a site can have.
func (p *Program) CutsAt(site Site) []string { return p.CutsIn(p.Bodies(site)...) }

// CutsIn is CutsAt for some commands.
func (p *Program) CutsIn(bodies ...*Cmd) []string {
	var names []string
	EachCommand(bodies, func(c *Cmd) {
		switch {
		case c.Verb == Cut:
			names = append(names, c.Names[0])
		case c.Verb == Loop, c.Verb == Call && c.Routine.Recursive:
			names = append(names, "DEPTH")
		case c.Verb == Assign:
			for _, check := range p.Checks(c.Var) {
				names = append(names, check.Cut)
			}
		}
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// EachCommand visits every part of some commands, which may be nil, and of the routines that they can call.
func EachCommand(bodies []*Cmd, visit func(*Cmd)) {
	bodies, seen := slices.Clone(bodies), map[*Routine]bool{}
	for i := 0; i < len(bodies); i++ {
		if bodies[i] == nil {
			continue
		}
		bodies[i].Any(func(c *Cmd) bool {
			if visit(c); c.Verb == Call && !seen[c.Routine] {
				seen[c.Routine], bodies = true, append(bodies, c.Routine.Body)
			}
			return false
		})
	}
}

// LimitsIn is the limits that an InScope, an InRange or a Keeps tests.
func (p *Program) LimitsIn(e *Expr) types.Limits {
	switch e.Op {
	case InScope:
		return p.Scope.Firm()
	case InRange:
		return types.Ranges
	}
	return e.Limits
}
