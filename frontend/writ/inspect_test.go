package writ_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/frontend/writ"
	"bmc/system/model"
	"bmc/system/source"
)

func TestInspector(t *testing.T) {
	m := load(t, cells+`(form calm (is a.hue blue)) (transition dim (when (is a.hue red)) (do (set a.hue blue)))
		(transition copy (when (and calm (some (x cell) (is x.hue red)))) (do (set b.hue a.tint)))`,
		"(query reds (where (x cell)) (is x.hue red))")
	start, ask := initial(t, m), m.Inspector
	for text, want := range map[string]string{"a.next.hue": "green", "a.peer.hue": "vacant", "calm": "false", "(all (x cell) (defined x.hue))": "true", "reds": "((a))"} {
		got, err := ask.Evaluate(t.Context(), text, start)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "a.shade", "(is a.hue", "(set a.hue red)"} {
		_, err := ask.Evaluate(t.Context(), text, start)
		assert.ErrorAs(t, err, new(source.Diagnostics), text)
	}

	causes, err := ask.WhyNot(t.Context(), "copy", start)
	require.NoError(t, err)
	assert.Equal(t, []string{"(is a.hue blue) is false: a.hue = red", "(defined a.tint) is false: a.tint = vacant"}, causes)
	_, err = ask.WhyNot(t.Context(), "cpy", start)
	assert.ErrorContains(t, err, "did you mean copy?")

	for want, from := range map[string]model.State{"holds": start, "fails": next(t, m, start).At(0).To} {
		onward, err := ask.Seek(t.Context(), "(is a.hue red)", from)
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"goal": want}, verdicts(t, onward))
	}
}

func TestAMapRenamesClaimsAndOldLaws(t *testing.T) {
	path := files{
		"m.writ": `(schema s (type v (open shut)) (type gate (arrow open (to v))) (equation l (is gate.open open)))
			(instance i s (gate g (open open))) (use s) (initial i)`,
		"new.writ": `(schema s (type v (open closed)) (type door (arrow pos (to v))) (equation l (is door.pos open)))
			(instance i s (door d (pos open))) (use s) (initial i)`,
		"m.claims": "(property p (possible (and (is g.open open) (not (some (x gate) (is x.open shut))))))",
		"map.writ": "(map gate => door) (map g => d) (map open => pos) (map shut => closed)",
	}.write(t)
	in := func(name string) string { return filepath.Join(filepath.Dir(path), name) }
	old, err := writ.Load(path, writ.Options{Map: in("map.writ"), IsOld: true})
	require.NoError(t, err)
	updated, err := writ.Load(in("new.writ"), writ.Options{Map: in("map.writ"), Claims: in("m.claims")})
	require.NoError(t, err)
	assert.Equal(t, "holds", verdicts(t, old)["p"])
	assert.Equal(t, "holds", verdicts(t, updated)["p"])
	assert.Equal(t, updated.Questions[1].Body, old.Questions[1].Body)

	_, err = writ.Load(path, writ.Options{Map: in("new.writ")})
	assert.ErrorContains(t, err, "expected (map OLD => NEW)")
}

func TestWeakFairnessYieldsToStrong(t *testing.T) {
	m := load(t, cells+"(transition t (when (and))) (transition u (when (and)))", "(property p (inevitable (or) (weak-fair t u) (fair u)))")
	assert.Equal(t, []model.Fairness{
		{Name: "t", Weak: true, Moves: []int{0}, Edges: []int{0}}, {Name: "u", Moves: []int{1}, Edges: []int{1}},
	}, m.Questions[0].Fair)
}
