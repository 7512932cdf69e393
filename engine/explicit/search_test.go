package explicit

import (
	"context"
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"bmc/system/model"
)

const moveCount = 4

func randomTable(r *rand.Rand) *table {
	t := &table{words: 1 + r.IntN(3), arrows: make([][]arrow, 1+r.IntN(14))}
	for range 1 + r.IntN(5)/3 {
		t.initial = append(t.initial, r.IntN(len(t.arrows)))
	}
	density, reach := 0.25+r.Float64()/2, 2+r.IntN(len(t.arrows))
	for state := range t.arrows {
		for move := range moveCount {
			to := (state + len(t.arrows) + r.IntN(reach+1) - 1) % len(t.arrows)
			if r.IntN(12) == 0 {
				to = gap
			}
			if r.Float64() < density {
				t.arrows[state] = append(t.arrows[state], arrow{move, to})
			}
		}
	}
	return t
}

func randomQuestion(r *rand.Rand, states int) (*model.Question, []bool) {
	goal := make([]bool, states)
	for range r.IntN(4) {
		goal[r.IntN(states)] = true
	}
	q := &model.Question{
		Modality: model.Modality(min(r.IntN(6), int(model.Inevitable))),
		Test:     func(_ context.Context, s model.State) (bool, error) { return goal[unpack(s)], nil },
	}
	if q.Modality == model.Inevitable {
		for _, move := range r.Perm(moveCount)[:r.IntN(moveCount+1)] {
			q.Fair = append(q.Fair, model.Fairness{Edges: []int{move}, Weak: r.IntN(2) == 0})
		}
	}
	return q, goal
}

func findings(t *testing.T, m model.Machine, questions []*model.Question, o Options) (map[*model.Question]Finding, Totals) {
	t.Helper()
	found := map[*model.Question]Finding{}
	o.Settle = func(q *model.Question, f Finding) {
		require.NotContains(t, found, q, "settled twice")
		found[q] = f
	}
	totals, err := Search(t.Context(), m, questions, o)
	require.NoError(t, err)
	return found, totals
}

func TestAgreesWithNaiveSearchOnRandomGraphs(t *testing.T) {
	shortestLassos := 0
	for seed := range uint64(6000) {
		r := rand.New(rand.NewPCG(seed, 1))
		machine := randomTable(r)
		var questions []*model.Question
		var goals [][]bool
		for range 1 + r.IntN(4) {
			q, goal := randomQuestion(r, len(machine.arrows))
			questions, goals = append(questions, q), append(goals, goal)
		}
		options := Options{Bound: max(model.Unbounded, r.IntN(12)-3), Count: r.IntN(2) == 0}
		found, totals := findings(t, machine, questions, options)
		require.Len(t, found, len(questions), "seed %d", seed)

		want, deepest := Totals{Complete: true}, 0
		for state, depth := range machine.distances(machine.initial...) {
			want.States, want.Edges, deepest = want.States+1, want.Edges+len(machine.arrows[state]), max(deepest, depth)
			if len(machine.arrows[state]) == 0 {
				want.DeadEnds++
			}
		}
		isWithin := func(moves int) bool { return options.Bound == model.Unbounded || moves <= options.Bound }
		if totals.Complete || options.Count && isWithin(deepest) {
			require.Equal(t, want, totals, "seed %d", seed)
		}
		for i, q := range questions {
			f, fewest := found[q], machine.fewestMoves(q, goals[i])
			require.Equal(t, fewest >= 0 && isWithin(fewest), f.Witness != nil, "seed %d", seed)
			if f.Witness == nil {
				require.False(t, f.Complete && fewest >= 0, "seed %d: a witness lies past the bound", seed)
				require.False(t, !f.Complete && fewest < 0 && isWithin(deepest), "seed %d: all was seen", seed)
				continue
			}
			require.True(t, machine.shows(q, goals[i], f.Witness), "seed %d", seed)
			require.True(t, isWithin(len(f.Witness.Edges)), "seed %d", seed)
			require.True(t, f.Shortest || f.Witness.Loop != model.NoLoop, "seed %d", seed)
			if f.Shortest {
				require.Len(t, f.Witness.Edges, fewest, "seed %d", seed)
				if f.Witness.Loop != model.NoLoop {
					shortestLassos++
				}
			}
		}
	}
	require.Positive(t, shortestLassos)
}

func (t *table) shows(q *model.Question, goal []bool, path *model.Path) bool {
	w := walk{at: unpack(path.Start)}
	valid := slices.Contains(t.initial, w.at)
	for i, edge := range path.Edges {
		if i == path.Loop {
			w = walk{at: w.at}
		}
		taken := arrow{edge.Move, unpack(edge.To)}
		inLoop := path.Loop != model.NoLoop && i >= path.Loop
		valid = valid && slices.Contains(t.arrows[w.at], taken) && (!inLoop || !goal[taken.to])
		w = t.follow(w, taken)
	}
	if path.Loop == model.NoLoop {
		return valid && t.endsWitness(q.Modality, goal, w.at)
	}
	return valid && q.Modality == model.Inevitable && path.Loop < len(path.Edges) &&
		unpack(path.StateAt(path.Loop)) == w.at && w.isFair(q.Fair)
}

// switches is a row of switches, each of which may be flipped at any time.
type switches struct {
	model.Machine
	count int
}

func (switches) Words() int { return 1 }

func (switches) Initial(_ context.Context, yield func(model.State) bool) error {
	yield(model.State{0})
	return nil
}

func (m switches) Next(_ context.Context, from model.State, edges *model.Edges) error {
	for i := range m.count {
		edges.Moves, edges.Words = append(edges.Moves, i), append(edges.Words, from[0]^1<<i)
	}
	return nil
}

func switchesOn(modality model.Modality, count int) *model.Question {
	return &model.Question{Modality: modality, Test: func(_ context.Context, s model.State) (bool, error) {
		return bits.OnesCount64(s[0]) == count, nil
	}}
}

func TestLargeSearchIsExactAndRepeatable(t *testing.T) {
	const count = 17
	half, back := switchesOn(model.Possible, 9), switchesOn(model.Live, count)
	found, totals := findings(t, switches{count: count}, []*model.Question{half, back}, Options{Bound: model.Unbounded})
	require.Equal(t, Totals{States: 1 << count, Edges: count << count, Complete: true}, totals)
	require.Equal(t, Finding{Complete: true}, found[back])
	require.Equal(t, model.State{1<<9 - 1}, found[half].Witness.StateAt(9), "the first state in breadth-first order")
}

func TestShallowLoopNeedsNoFullSearch(t *testing.T) {
	q := switchesOn(model.Inevitable, 60)
	found, totals := findings(t, switches{count: 60}, []*model.Question{q}, Options{Bound: model.Unbounded})
	require.Len(t, found[q].Witness.Edges, 2)
	require.False(t, totals.Complete)
}

func TestManyFairMovesOnALongLoop(t *testing.T) {
	const length = 50_000
	ring := &table{words: 1, initial: []int{0}}
	for state := range length {
		ring.arrows = append(ring.arrows, []arrow{{0, (state + 1) % length}})
	}
	q := switchesOn(model.Inevitable, 64)
	for move := 1; move <= 70; move++ {
		ring.arrows[move] = append(ring.arrows[move], arrow{move, move})
		q.Fair = append(q.Fair, model.Fairness{Edges: []int{move}})
	}
	ring.arrows[0] = append(ring.arrows[0], arrow{1, gap}) // so that no fair loop passes here without move 1
	found, _ := findings(t, ring, []*model.Question{q}, Options{Bound: model.Unbounded})
	require.Len(t, found[q].Witness.Edges, 2, "one move and its loop")

	for move := 1; move <= 70; move++ {
		ring.arrows[move] = []arrow{{move, move + 1}}
	}
	found, _ = findings(t, ring, []*model.Question{q}, Options{Bound: length})
	require.Len(t, found[q].Witness.Edges, length)
	found, _ = findings(t, ring, []*model.Question{q}, Options{Bound: length - 1})
	require.Equal(t, Finding{}, found[q])
}

func TestStopsWhenTold(t *testing.T) {
	endless := switches{count: 60}
	never := []*model.Question{switchesOn(model.Never, 61)}
	settle := func(*model.Question, Finding) { t.Error("an unfinished search settled a question") }

	totals, err := Search(t.Context(), endless, never, Options{Bound: model.Unbounded, Memory: 1 << 20, Settle: settle})
	require.ErrorIs(t, err, ErrMemory)
	require.Less(t, totals.States*12, 1<<20)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = Search(ctx, endless, never, Options{Bound: model.Unbounded, Settle: settle, Progress: func(depth, _ int) error {
		if depth == 2 {
			cancel()
		}
		return nil
	}})
	require.ErrorIs(t, err, context.Canceled)

	polls := 0
	isOpen := func(*model.Question) bool { polls++; return polls < 10 }
	totals, err = Search(t.Context(), endless, never, Options{Bound: model.Unbounded, Settle: settle, Open: isOpen})
	require.NoError(t, err)
	require.False(t, totals.Complete)

	broken := errors.New("broken")
	never[0].Test = func(_ context.Context, s model.State) (bool, error) {
		if bits.OnesCount64(s[0]) == 3 {
			return false, broken
		}
		return false, nil
	}
	_, err = Search(t.Context(), endless, never, Options{Bound: model.Unbounded, Settle: settle})
	require.ErrorIs(t, err, broken)
}

func BenchmarkSwitches(b *testing.B) {
	for b.Loop() {
		_, err := Search(b.Context(), switches{count: 22}, nil, Options{Bound: model.Unbounded, Count: true})
		require.NoError(b, err)
	}
}
