package allscopes_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bmc/certify"
	"bmc/engine/allscopes"
	"bmc/engine/portfolio"
	"bmc/frontend/spec"
	"bmc/solver"
	"bmc/system/model"
	"bmc/system/source"
)

func load(t *testing.T, file, module string) []*model.Model {
	t.Helper()
	models, err := spec.Load("testdata/"+file, spec.Options{Module: module, Files: &source.Files{}})
	require.NoError(t, err)
	return models
}

func prove(t *testing.T, m *model.Model, questions []*model.Question) map[string]model.Answer {
	t.Helper()
	proved := map[string]model.Answer{}
	options := portfolio.Options{Explain: true, Certify: true, OnAnswer: func(a model.Answer) { proved[a.Question.Name] = a }}
	require.NoError(t, allscopes.Prove(t.Context(), m.Widening.Theory(), questions, options))
	return proved
}

func TestWhatIsTrueOfEveryScopeIsProved(t *testing.T) {
	for _, m := range load(t, "true.spec", "") {
		t.Run(m.Module, func(t *testing.T) {
			safety := slices.DeleteFunc(slices.Clone(m.Questions), func(q *model.Question) bool { return q.Role.Incidental() })
			proved := prove(t, m, safety)
			for _, q := range safety {
				assert.Equal(t, model.Holds, proved[q.Name].Verdict, q.Name)
			}
		})
	}
}

func TestWhatFailsInAWideScopeIsNotProved(t *testing.T) {
	automatic := map[string]string{
		"Overflow": "in-range.small", "Stuck": "deadlock", "Ambiguous": "deterministic.Sign", "Circling": "terminates.Down",
		"Forking": "deterministic.Down", "Dying": "handles.Worker",
	}
	for _, m := range load(t, "false.spec", "") {
		t.Run(m.Module, func(t *testing.T) {
			i := slices.IndexFunc(m.Questions, func(q *model.Question) bool { return q.Name == automatic[m.Module] || automatic[m.Module] == "" })
			assert.Empty(t, prove(t, m, m.Questions[i:i+1]))
		})
	}
}

func TestACorruptedProofIsRejected(t *testing.T) {
	m := load(t, "true.spec", "Signs")[0]
	theory, q := m.Widening.Theory(), m.Questions[0]
	lemmas := func(texts ...string) (found []model.Statement) {
		for _, text := range texts {
			guesses := slices.Concat(theory.Guesses(0), theory.Guesses(1))
			found = append(found, guesses[slices.IndexFunc(guesses, func(s model.Statement) bool { return s.Text == text })])
		}
		return found
	}
	pool := solver.NewPool("")
	defer pool.Close()
	for fault, wrong := range map[string][]model.Statement{
		"a lemma is false at the start": lemmas("level >= 1"),
		"Drain breaks a lemma":          lemmas("behind: drained <= poured"),
		"the lemmas allow the goal":     lemmas("level >= 0"),
	} {
		proof, err := certify.Induce(theory, q, wrong)
		require.NoError(t, err)
		err = proof.Recheck(t.Context(), pool, allscopes.Effort)
		require.ErrorIs(t, err, certify.ErrWrong)
		require.ErrorContains(t, err, fault)
		assert.Equal(t, "sat", verdictOn(t, proof.Certificate("wrong")))
	}
	assert.Equal(t, "unsat", verdictOn(t, prove(t, m, m.Questions[:1])[q.Name].Certificate))
}

func verdictOn(t *testing.T, certificate []byte) string {
	t.Helper()
	z3 := exec.CommandContext(t.Context(), "z3", "-in")
	z3.Stdin = strings.NewReader(string(certificate))
	said, err := z3.Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(said))
}
