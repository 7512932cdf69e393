// Package portfolio decides a model's questions by running methods side by side. table.go lists the methods, race.go
// schedules them, and job.go is the gate between what they claim and what is reported.
package portfolio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"bmc/certify"
	"bmc/engine"
	"bmc/internal/cores"
	"bmc/internal/memory"
	"bmc/solver"
	"bmc/system/model"
	"bmc/system/source"
)

// Check answers the given questions of a model. When the context ends or a limit is reached it returns
// promptly, with no solver left running and the open questions Unknown for that cause. The Result is never
// nil. An error means that the solver is missing or broke or that a self-check failed, unless it is a
// source.Diagnostics: then the model is past a limit of every face that was tried.
func Check(ctx context.Context, m *model.Model, questions []*model.Question, options Options) (*Result, error) {
	options.Clock = cmp.Or[cores.Clock](options.Clock, cores.WallClock{})
	options.Cores = cmp.Or(options.Cores, cores.Count)
	// Diagrams or explicit search, on its own, is left to count the states. The latter knows when that is hopeless.
	alone := options.Engine >= Explicit && options.Bound == model.Unbounded
	mustCount := options.Count || alone && options.Engine == Diagrams
	options.Count = options.Count || alone
	pool := solver.NewPool(options.Solver)
	defer pool.Close()
	ctx, stop := memory.Within(cores.With(ctx, cores.New(options.Cores, options.Clock)), options.Memory)
	defer stop()

	// An OnRequest question has its goal built like any other.
	whole := *m
	for _, q := range questions {
		if q.Role == model.Enabling && !slices.Contains(whole.Questions, q) {
			whole.Questions = append(slices.Clip(whole.Questions), q)
		}
	}
	c := &check{Options: options, model: &whole, methods: options.methods(), answers: map[*model.Question]model.Answer{},
		config: &engine.Config{Solvers: pool, Without: options.Without}, encodings: map[*face]*encoding{}}
	c.race = newRace(ctx, &c.Options, c.methods, engine.Problem{Machine: m.Machine, Moves: len(m.Moves), Bound: options.Bound,
		Count: mustCount, Memory: options.tableMemory(), Seed: options.Seed, Oracle: c.reach}, c)
	if c.config.Uses(engine.Symmetry) {
		c.race.problem.Symmetry = m.Symmetry
	}
	c.open(questions, pool)
	err := c.race.run()

	c.race.mu.Lock()
	defer c.race.mu.Unlock()
	c.telling.Lock()
	defer c.telling.Unlock()
	c.ended = true
	result := c.census.result
	for _, e := range c.race.entries {
		if e.disputed {
			c.answers[e.question] = model.Answer{Question: e.question, Depth: -1, Reason: failed}
		}
	}
	for _, q := range questions {
		result.Answers = append(result.Answers, c.answers[q])
	}
	result.Solver, result.Elapsed = pool.Version(), options.Clock.Now().Sub(c.race.began)
	return &result, cmp.Or(err, c.refused())
}

const failed = "the check failed"

// SolverVersion starts a solver and returns its name and version.
func SolverVersion(ctx context.Context, commandLine string) (string, error) {
	pool := solver.NewPool(commandLine)
	defer pool.Close()
	err := pool.Greet(ctx)
	return pool.Version(), err
}

// check is the work on one model, and the gate of its race.
type check struct {
	Options
	model   *model.Model
	methods []Method
	config  *engine.Config
	race    *race

	// The race's lock guards these.
	encodings map[*face]*encoding
	// refusal is why the System could not be built.
	refusal error
	census  census
	// findings and questions count the entries that are open, and findingsAt and questionsAt say since when none is.
	findings, questions     int
	findingsAt, questionsAt time.Time

	// telling keeps the caller's functions to one at a time, and guards what follows.
	telling sync.Mutex
	answers map[*model.Question]model.Answer
	ended   bool
}

// open puts the questions on the board, and starts to encode them.
func (c *check) open(questions []*model.Question, pool *solver.Pool) {
	r, machine := c.race, &face{}
	for _, q := range questions {
		if q.NotApplicable != "" {
			c.tell(model.Answer{Question: q, Verdict: model.NotApplicable, Depth: -1, Reason: q.NotApplicable})
			continue
		}
		e := &entry{question: q, needs: traitOf(q.Modality), clear: -1}
		r.offer(e, machine, &engine.Goal{Modality: q.Modality, Fair: q.Fair, Question: q})
		if r.entries, c.questions = append(r.entries, e), c.questions+1; !q.Role.Incidental() {
			c.findings++
		}
		c.census.awaited = c.census.awaited || q.Role == model.DeadEnd || q.Role == model.Cut
	}
	if c.questions == 0 {
		c.questionsAt = r.began
	}
	c.census.entry = &entry{needs: Counts, clear: -1}
	r.offer(c.census.entry, machine, nil)
	r.entries = append(r.entries, c.census.entry)
	if !slices.ContainsFunc(c.methods, func(m Method) bool { return !m.is(OnMachine) }) {
		return
	}
	for _, e := range r.entries {
		e.pending++
	}
	go c.put(func() (*encoding, error) { return c.encode(c.model) }, r.entries...)
	if slices.ContainsFunc(c.methods, func(m Method) bool { return m.Kind == Symbolic }) {
		r.update(func() { r.fail(r.ctx, pool.Find()) }) // even if the others would do without it
		go func() {                                     // a solver starts up while the System is built
			if err := pool.Greet(cores.With(r.ctx, r.checking)); !engine.GaveUp(err) {
				r.update(func() { r.fail(r.ctx, err) })
			}
		}()
	}
}

var errOvertime = engine.Withdrawal("not settled in the time given to information; ask for it alone with --only")

// expiry gives incidental questions as long again as the others took, a cut half that, and the dead end all of a time limit.
func (c *check) expiry(e *entry) (time.Time, bool) {
	if e.question == nil {
		return c.censusExpiry()
	}
	_, limited := c.race.ctx.Deadline()
	exempt := !e.question.Role.Incidental() || limited && e.question.Role == model.DeadEnd || c.Count && !c.census.entry.settled
	took := c.findingsAt.Sub(c.race.began)
	extra := took
	if e.question.Role == model.Cut {
		extra /= 2
	}
	return c.race.began.Add(max(2*time.Second, took+extra)), !exempt && !c.findingsAt.IsZero()
}

// settle turns what is known of a question into its answer.
func (c *check) settle(e *entry) {
	r, q := c.race, e.question
	r.mu.Lock()
	now, stopped, disputed := c.Clock.Now(), context.Cause(r.ctx), e.disputed
	if r.failure != nil {
		stopped = errors.New(failed)
	}
	reason := reasonOf(cmp.Or(stopped, e.gaveUp, error(errUnsettled)))
	if q == nil {
		if c.Count && c.census.result.Census == nil {
			c.census.result.Uncounted = reason
		}
		r.mu.Unlock()
		return
	}
	if c.questions--; c.questions == 0 {
		c.questionsAt = now
	}
	if !q.Role.Incidental() {
		if c.findings--; c.findings == 0 {
			c.findingsAt = now
		}
	}
	r.mu.Unlock()

	answer := model.Answer{Question: q, Depth: e.clear, Elapsed: now.Sub(r.began)}
	switch {
	case disputed:
		answer.Depth, answer.Reason = -1, reason
	case e.hasWitness():
		answer.Verdict, answer.Method, answer.Witness = q.Verdict(true), e.best.Method, e.best.trace
		answer.Depth, answer.Shortest, answer.FirstWitness = len(e.best.trace.Steps), e.shortest(), e.witnessedAt.Sub(r.began)
	case e.best != nil:
		answer.Verdict, answer.Method = q.Verdict(false), e.best.Method
		c.show(e.best, &answer)
	case r.isBounded(e):
		answer.Verdict, answer.Method = model.Bounded, e.clearedBy
	default:
		answer.Reason = reason
	}
	c.tell(answer)
}

// show spells out a proof, as far as that is asked for.
func (c *check) show(found *finding, answer *model.Answer) {
	o := found.offer
	if c.OnProof != nil && o.subject != nil {
		c.OnProof(o.question, o.subject, found.Proof)
	}
	if o.subject == nil || !c.Explain && !c.Certify {
		return
	}
	argument, _ := certify.Argue(o.subject.Question(o.goal), found.Proof) // it has passed its recheck
	if c.Explain {
		answer.Proof = argument.Describe()
	}
	if c.Certify {
		answer.Certificate = argument.Certificate(fmt.Sprintf("%s %s", o.question.Name, answer.Verdict))
	}
}

func reasonOf(err error) string {
	if limit, is := errors.AsType[source.Diagnostics](err); is {
		return limit[0].Message
	}
	return err.Error()
}

func (c *check) tell(answer model.Answer) {
	c.telling.Lock()
	defer c.telling.Unlock()
	if c.answers[answer.Question] = answer; c.OnAnswer != nil {
		c.OnAnswer(answer)
	}
}

func (c *check) progress(j *job, count int, unit string) {
	news := Progress{Method: j.name(), Count: count, Unit: unit}
	if !j.method.is(Together) {
		news.Question = j.offers[0].question
	}
	if j.method.is(OnMachine) {
		c.noteStates(count)
	}
	c.telling.Lock()
	defer c.telling.Unlock()
	if _, answered := c.answers[news.Question]; c.OnProgress != nil && !answered && !c.ended && j.ctx.Err() == nil {
		c.OnProgress(news)
	}
}

// refused returns the limit that a model is past, if no face of it could be searched.
func (c *check) refused() error {
	var limit source.Diagnostics
	onSystem := slices.ContainsFunc(c.methods, func(m Method) bool { return !m.is(OnMachine) })
	if onSystem && !errors.As(c.refusal, &limit) {
		return nil
	}
	if !slices.ContainsFunc(c.methods, func(m Method) bool { return m.is(OnMachine) }) {
		return c.refusal
	}
	for _, e := range c.race.entries {
		if e.question != nil && e.best == nil && errors.As(e.machineLimit, &limit) {
			return limit
		}
	}
	return nil
}

// tableMemory is what an engine may use for its own tables. Under Auto two do, beside the solvers.
func (o *Options) tableMemory() uint64 {
	const usual = 4 << 30
	if o.Engine >= Explicit {
		return cmp.Or(o.Memory, usual) / 4 * 3
	}
	return min(cmp.Or(o.Memory, usual)/3, usual)
}
