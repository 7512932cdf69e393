package writ_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/frontend/writ"
	"bmc/system/model"
)

// spellOut writes a family's text for a size. [i TEXT] is TEXT for each i from 1, other than those already bound, with
// $i for the number and $i+ for the next one round the ring. [j>i TEXT] takes only the greater ones.
func spellOut(text string, size int, bound ...int) string {
	open := strings.IndexByte(text, '[')
	if open < 0 {
		return text
	}
	end := open
	for depth := 0; end == open || depth > 0; end++ {
		depth += map[byte]int{'[': 1, ']': -1}[text[end]]
	}
	header, body, _ := strings.Cut(text[open+1:end-1], " ")
	out := text[:open]
	for i := 1; i <= size; i++ {
		if !slices.Contains(bound, i) && (len(header) == 1 || i > bound[0]) {
			numbers := strings.NewReplacer("$"+header[:1]+"+", fmt.Sprint(i%size+1), "$"+header[:1], fmt.Sprint(i))
			out += spellOut(numbers.Replace(body), size, append(slices.Clip(bound), i)...) + " "
		}
	}
	return out + spellOut(text[end:], size, bound...)
}

func family(types, entities, moves string) string {
	return `(load "stdlib.writ") (schema s (type bit (off on)) ` + types + ") (instance i s " + entities + ") (use s) (initial i) " + moves
}

const (
	lamps    = "(type lamp (arrow x (to bit)))"
	someOff  = "[i (lamp p$i (x off))]"
	switches = "[i (transition p$i-on (when (is p$i.x off)) (do (set p$i.x on)))]"
)

func loadGrown(t *testing.T, text, claims string, grow ...string) (*model.Model, error) {
	t.Helper()
	return writ.Load(files{"m.writ": text, "m.claims": claims}.write(t), writ.Options{Grow: grow})
}

// graph spells every reachable edge, in an order that does not depend on that of slots and moves.
func graph(t *testing.T, m *model.Model) (lines []string) {
	t.Helper()
	spell := func(s model.State) string {
		var facts []string
		for _, b := range m.Machine.Describe(s) {
			facts = append(facts, b.Name+"="+b.Value.Text)
		}
		return strings.Join(slices.Sorted(slices.Values(facts)), " ")
	}
	queue := []model.State{initial(t, m)}
	seen := map[string]bool{spell(queue[0]): true}
	for ; len(queue) > 0; queue = queue[1:] {
		edges, from := next(t, m, queue[0]), spell(queue[0])
		for i := range edges.Moves {
			step, to := m.Machine.Step(queue[0], edges.At(i)), spell(edges.At(i).To)
			if lines = append(lines, from+" > "+max(step.Label, step.Move)+" > "+to); !seen[to] {
				seen[to], queue = true, append(queue, slices.Clone(edges.At(i).To))
			}
		}
	}
	for _, q := range m.Questions {
		lines = append(lines, q.Name+q.Description)
	}
	return slices.Sorted(slices.Values(lines))
}

func TestAGrownModelIsTheOneThatIsSpeltOut(t *testing.T) {
	for name, c := range map[string]struct {
		text     string
		from, to int
	}{
		"own moves and gaps": {family(lamps, someOff, switches+`[i (transition burn$i (when (is p$i.x on)) (do (gap "p$i burns")))]`), 2, 4},
		"unnamed moves":      {family(lamps, someOff, "[i (toggle p$i.x off on)]"), 2, 3},
		"all of two":         {family(lamps, someOff, switches+"(transition reset (when (and [i (is p$i.x on)])) (do [i (set p$i.x off)]))"), 2, 4},
		"every other": {family(lamps, someOff, switches+
			"[i (transition only-$i (when (or [j (is p$j.x on)])) (do (set p$i.x off) [j (set p$j.x off)] (set p$i.x on)))]"), 3, 5},
		"exactly one": {family(lamps, someOff, switches+
			"(transition one (when (or [i (and (is p$i.x on) [j (is p$j.x off)])])) (do [i (set p$i.x off)]))"), 3, 5},
		"pairs": {family(lamps, someOff, switches+"[i [j (transition p$i-to-p$j (when (is p$i.x on)) (do (set p$j.x on) (set p$i.x off)))]]"+
			"[i [j>i (transition swap-$i-$j (when (and)) (do (set p$i.x p$j.x) (set p$j.x p$i.x)))]]"), 3, 4},
		"wired mailboxes": {family("(type lamp (arrow in (to box) fixed) (arrow out (to box) fixed) (arrow hub (to box) fixed)) (type box (maybe from lamp))",
			"(box hub) [i (box in$i out$i) (lamp p$i (in in$i) (out out$i) (hub hub))]",
			"[i (transition post-p$i (when (and)) (do (set out$i.from p$i))) (transition take-p$i (when (and)) (do (set p$i.hub.from p$i.out.from)))]"), 2, 3},
		"named mailboxes": {family(lamps+"(type box (arrow x (to bit))) (type server (arrow x (to bit)))", someOff+"[i (box m$i (x off))] (server s1 (x on)) (server s2 (x on))",
			"[i (latch m$i.x off on) (transition p$i-a (when (is m$i.x on)) (do (set p$i.x s1.x))) (transition p$i-b (when (is m$i.x on)) (do (set p$i.x s2.x)))]"), 2, 3},
		"named values": {family(lamps+"(type who (nobody [i by-p$i])) (type lock (arrow held (to who)))", someOff+"(lock l (held nobody))",
			"[i (transition p$i-locks (when (is l.held nobody)) (do (set l.held by-p$i) (set p$i.x on)))]"), 2, 4},
		"links": {family("(type lamp) (type link (arrow from (to lamp) fixed) (arrow end (to lamp) fixed) (arrow x (to bit)))",
			"[i (lamp p$i) [j (link l$i$j (from p$i) (end p$j) (x off))]]",
			"[i [j (transition send-$i-$j (when (all (l link) (is l.x off))) (do (set l$i$j.x on)))] (transition clear$i (when (and)) (do [j (set l$j$i.x off)]))]"), 3, 5},
		"unordered links": {family(lamps+"(type link (arrow a (to lamp) fixed) (arrow b (to lamp) fixed) (arrow x (to bit)))",
			someOff+"[i [j>i (link l$i$j (a p$i) (b p$j) (x off))]]",
			"[i [j>i (transition join$i$j (when (and (is l$i$j.a.x off) (is p$j.x off))) (do (set l$i$j.x on) (set p$i.x on) (set p$j.x on)))]]"), 3, 5},
		"wired ring": {family("(type lamp (arrow left (to fork) fixed) (arrow right (to fork) fixed) (arrow next (to lamp) fixed)) (type fork (maybe by lamp))",
			"[i (fork f$i) (lamp p$i (left f$i) (right f$i+) (next p$i+))]",
			"[i (transition p$i-takes (when (not (or (defined f$i.by) (defined f$i+.by)))) (do (set f$i.by p$i) (set p$i.right.by p$i.next)))]"), 3, 6},
		"plain ring": {family(lamps, someOff, "[i (transition p$i-to-p$i+ (when (is p$i.x off)) (do (set p$i+.x on)))]"+
			"(transition reset (when (or [i (and (is p$i.x on) (is p$i+.x on))])) (do [i (set p$i.x off)]))"), 3, 5},
	} {
		t.Run(name, func(t *testing.T) {
			options := writ.Options{Grow: []string{fmt.Sprint("lamp=", c.to)}}
			path := files{"m.writ": spellOut(c.text, c.from)}.write(t)
			grown, err := writ.Load(path, options)
			require.NoError(t, err)
			want := graph(t, load(t, spellOut(c.text, c.to), ""))
			assert.Equal(t, want, graph(t, grown))

			var plain strings.Builder
			require.NoError(t, writ.Export(&plain, path, options))
			unlabelled := func(lines []string) []string {
				for i := range lines {
					lines[i] = regexp.MustCompile(" > .* > ").ReplaceAllString(lines[i], " > ")
				}
				return slices.Sorted(slices.Values(lines))
			}
			assert.Equal(t, unlabelled(want), unlabelled(graph(t, load(t, plain.String(), ""))))
		})
	}
}

func TestTwoTypesGrow(t *testing.T) {
	m, err := loadGrown(t, family(lamps+"(type room)", "(lamp a (x off)) (lamp b (x off)) (room r08 r09)",
		"(form (f N P R) (transition N (when (is R R)) (do (set P.x on)))) (f a-r08 a r08) (f a-r09 a r09) (f b-r08 b r08) (f b-r09 b r09)"),
		"", "lamp=3", "room=3")
	require.NoError(t, err)
	assert.Equal(t, []string{"a-r08", "a-r09", "b-r08", "b-r09", "lamp3-r08", "lamp3-r09", "a-r10", "b-r10", "lamp3-r10"}, m.Moves)
}

func TestListsOfMovesCoverNewMembers(t *testing.T) {
	text := spellOut(family(lamps+"(equation l (defined lamp.x))", someOff, switches), 2)
	m, err := loadGrown(t, text, `(property all (inevitable (or) (weak-fair p1-on p2-on))) (property one (inevitable (is p2.x on) (fair p2-on)))
		(property both (never (and (is p1.x on) (is p2.x on)))) (accept p1-on l) (accept p2-on l)`, "lamp=4")
	require.NoError(t, err)
	assert.Len(t, m.Questions[0].Fair, 4)
	assert.Len(t, m.Questions[1].Fair, 1)
	assert.Empty(t, m.Unadmitted)
	assert.ErrorContains(t, m.Warnings, "both stays about the members that it names")
}

func TestWhatCannotGrowIsRefused(t *testing.T) {
	pair := "[i [j (transition p$i-p$j (when (is p$j.x off)) (do (set p$i.x on)))]]"
	for _, c := range []struct {
		want, entities, moves string
		size                  int
		grow                  string
	}{
		{"move p1-p2 can be read in two ways", someOff, pair, 2, "lamp=3"},
		{"move t can be read in two ways", someOff, "(transition t (when (is p1.x p2.x)))", 2, "lamp=3"},
		{"move t can be read in two ways", someOff, "(transition t (when (or [i [j>i (and (is p$i.x on) (is p$j.x on))]])))", 3, "lamp=5"},
		{"move p1-wins can be read in two ways", someOff, "[i (transition p$i-wins (when (and [j (is p$j.x off)])))]", 3, "lamp=5"},
		{"there is none like it for p2", someOff, "(latch p1.x off on)", 3, "lamp=4"},
		{"p2 does not start as p1 does", "(lamp p1 (x off)) (lamp p2 (x on))", "[i (toggle p$i.x off on)]", 2, "lamp=3"},
		{"k starts with a slot that singles out p1", someOff + "(key k (at p1))", "", 3, "lamp=4"},
		{"at least two members", someOff, switches, 1, "lamp=3"},
		{"the limit on growth", someOff, pair, 3, "lamp=100000000000"},
		{"did you mean lamp?", someOff, "", 2, "lamps=3"},
		{"cannot grow to 1", someOff, "", 2, "lamp=1"},
		{"expected TYPE=N", someOff, "", 2, "lamp=-1"},
		{"expected TYPE=N", someOff, "", 2, "lamp"},
	} {
		_, err := loadGrown(t, spellOut(family(lamps+"(type key (maybe at lamp))", c.entities, c.moves), c.size), "", c.grow)
		assert.ErrorContains(t, err, c.want)
	}
	_, err := loadGrown(t, family("(type key) (type lamp (arrow a (to key) fixed) (arrow b (to key) fixed) (arrow c (to key) fixed))",
		"(key k1 k2 k3) (lamp p1 (a k1) (b k2) (c k3)) (lamp p2 (a k2) (b k3) (c k1)) (lamp p3 (a k3) (b k1) (c k2))", ""), "", "lamp=4")
	assert.ErrorContains(t, err, "the wiring of p1 can be read in two ways")
}
