package diagrams

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"bmc/analysis/mdd"
	"bmc/system/flat"
	"bmc/system/term"
)

// ErrTooMany is the error for a projection with more nodes than were allowed.
var ErrTooMany = errors.New("the projection has too many nodes")

// Projection is the graph of the reachable states, with those that agree on some slots drawn as one node.
type Projection struct {
	Nodes []Node
	Edges []Edge
}

// Node stands for the reachable states in which the chosen slots have some values.
type Node struct {
	Values []uint64
	States *big.Int
	// Initial and DeadEnd say that one of the states is, and Goals has the places of the goals that one of them has.
	Initial, DeadEnd bool
	Goals            []int
}

// Edge has the moves that lead from a state of one node to a state of another.
type Edge struct {
	From, To int
	Moves    []int
}

// Project draws the reachable states of a System by some slots, in at most limit nodes and so many bytes. It may
// fail with ErrTooMany, mdd.ErrMemory or mdd.ErrUnfit.
func Project(ctx context.Context, system *flat.System, slots []int, goals []*term.Term, limit int, memory int64) (*Projection, error) {
	r, err := explore(system, &mdd.Meter{Memory: memory, Poll: ctx.Err}, 0)
	if err != nil {
		return nil, err
	}
	if r.Coarse || r.Guesses(goals...) {
		return nil, fmt.Errorf("%w: its encoding is not exact", mdd.ErrUnfit)
	}
	p := &projector{reachable: r, slots: slots, places: map[string]int{}}
	var tooMany error
	err = r.Meter.Try(mdd.Unlimited, func() {
		if r.Tally(r.Project(r.states, slots)).States().Cmp(big.NewInt(int64(limit))) > 0 {
			tooMany = ErrTooMany
			return
		}
		p.addNodes(goals)
		p.addEdges()
	})
	if err = cmp.Or(err, tooMany); err != nil {
		return nil, err
	}
	return &p.Projection, nil
}

type projector struct {
	*reachable
	Projection
	slots  []int
	places map[string]int // of the nodes, by their projected state
	parts  []mdd.Set      // the states of each node
}

// nodesOf lists the nodes that have some of a set's states.
func (p *projector) nodesOf(set mdd.Set) (nodes []int) {
	for state := range p.States(p.Project(set, p.slots)) {
		nodes = append(nodes, p.places[string(state)])
	}
	return nodes
}

func (p *projector) addNodes(goals []*term.Term) {
	states := slices.Collect(p.States(p.Project(p.states, p.slots)))
	slices.SortFunc(states, func(a, b mdd.State) int { return slices.Compare(p.Values(a), p.Values(b)) })
	for i, state := range states {
		var node Node
		var cube flat.Cube
		values := p.Values(state)
		for _, slot := range p.slots {
			node.Values, cube = append(node.Values, values[slot]), append(cube, flat.Literal{Slot: slot, Value: values[slot], Equal: true})
		}
		part := p.Where(p.states, p.System.Formula(cube...))
		node.States = p.Tally(part).States()
		p.places[string(state)], p.parts, p.Nodes = i, append(p.parts, part), append(p.Nodes, node)
	}
	for _, node := range p.nodesOf(p.initial) {
		p.Nodes[node].Initial = true
	}
	for _, node := range p.nodesOf(p.DeadEnds(p.states)) {
		p.Nodes[node].DeadEnd = true
	}
	for i, goal := range goals {
		for _, node := range p.nodesOf(p.Where(p.states, goal)) {
			p.Nodes[node].Goals = append(p.Nodes[node].Goals, i)
		}
	}
}

func (p *projector) addEdges() {
	var writers []int
	for _, slot := range p.slots {
		writers = append(writers, p.System.Writers[slot]...)
	}
	slices.Sort(writers)
	events := p.EventsOf(slices.Compact(writers))
	for from, part := range p.parts {
		moves := make([][]int, len(p.Nodes))
		for _, event := range events {
			for _, to := range p.nodesOf(p.Image(part, p.Relations[event], mdd.Full)) {
				moves[to] = append(moves[to], p.Events[event].Move)
			}
		}
		for to := range moves {
			if to != from && moves[to] != nil {
				p.Edges = append(p.Edges, Edge{from, to, slices.Compact(moves[to])})
			}
		}
	}
}
