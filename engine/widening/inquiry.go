package widening

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bmc/system/model"
)

// confirmations is how many wider scopes are searched for nothing but a shorter witness.
const confirmations = 2

// inquiry is a question with its best answer so far.
type inquiry struct {
	model.Answer
	concluded bool
	// wants has the bounds that a better answer may lie beyond.
	wants []string
	// found is when its witness was, and scopes counts those that have had one.
	found  time.Time
	scopes int
	// shaped is one more than the length of the last scope's witness, if that did not stand by itself.
	shaped int
}

// assessment is what a round has shown of an inquiry.
type assessment struct {
	model.Answer
	// narrow has the unstated bounds that matter, and awaits the others of which that is not yet known.
	narrow, awaits []string
	// awaitsItself says that it lacks the answer within this scope, and awaitsStated the news of a stated bound.
	awaitsItself, awaitsStated bool
}

func setting(m *model.Model, name string) model.Setting {
	if i := slices.IndexFunc(m.Scope, func(s model.Setting) bool { return s.Name == name }); i >= 0 {
		return m.Scope[i]
	}
	return model.Setting{Name: name, Stated: true}
}

func stated(m *model.Model, limit model.Limit) bool { return setting(m, limit.Bound).Stated }

// reached is the answer to whether a limit is, and whether there is one yet.
func (r *round) reached(limit model.Limit) (model.Answer, bool) {
	if limit.Reached == nil {
		return model.Answer{Verdict: model.Fails, Shortest: true}, true
	}
	answer, heard := r.heard[limit.Reached]
	return answer, heard
}

func (r *round) assess(in *inquiry) assessment {
	answer, heard := r.heard[r.own[in]]
	v := assessment{Answer: answer, awaitsItself: !heard}
	if !heard || answer.Verdict == model.Unknown || answer.Verdict == model.NotApplicable || r.model.Widening == nil {
		return v
	}
	limits := r.model.Widening.LimitsOn(r.own[in])
	if answer.Witness != nil && r.stands(in, answer, limits) {
		r.assessWitness(&v, limits)
	} else {
		r.assessAbsence(&v, limits)
	}
	slices.Sort(v.narrow)
	v.narrow = slices.Compact(v.narrow)
	v.awaits = slices.DeleteFunc(v.awaits, func(bound string) bool { return slices.Contains(v.narrow, bound) })
	return v
}

// stands reports whether a witness is one in every wider scope.
func (r *round) stands(in *inquiry, answer model.Answer, limits []model.Limit) bool {
	return !slices.ContainsFunc(limits, func(limit model.Limit) bool {
		if reached, _ := r.reached(limit); reached.Verdict == model.Holds {
			return false
		}
		return limit.Effect == model.Decides || limit.Effect == model.Shapes && answer.Depth >= in.shaped && in.Witness == nil
	})
}

// assessWitness finds the bounds that may hide a shorter witness.
func (r *round) assessWitness(v *assessment, limits []model.Limit) {
	for _, limit := range limits {
		if !v.Shortest || stated(r.model, limit) || limit.Lag >= v.Depth || limit.Reached == nil {
			continue
		}
		reached, heard := r.reached(limit)
		soonest := reached.Depth + 1
		if reached.Verdict == model.Fails {
			if soonest = 0; reached.Shortest {
				soonest = reached.Depth
			}
		}
		if !heard {
			v.awaits = append(v.awaits, limit.Bound)
		} else if reached.Verdict != model.Holds && soonest+limit.Lag < v.Depth {
			v.narrow = append(v.narrow, limit.Bound)
		}
	}
}

// assessAbsence finds what the limits make of an answer that rests on having seen every run.
func (r *round) assessAbsence(v *assessment, limits []model.Limit) {
	var spoilt string
	clearWithin := false
	for _, limit := range limits {
		reached, heard := r.reached(limit)
		own := setting(r.model, limit.Bound)
		// A cut hides the way from a state to the goal of Live however far off it is.
		beyond := r.Bound != model.Unbounded && v.Witness == nil && v.Question.Modality != model.Live &&
			(reached.Verdict == model.Bounded || reached.Verdict == model.Fails && reached.Shortest && reached.Depth+limit.Lag > r.Bound)
		switch {
		case reached.Verdict == model.Holds:
		case own.Stated && limit.Effect == model.Hides:
			if v.awaitsStated = v.awaitsStated || !heard; reached.Verdict == model.Fails && !slices.Contains(v.Reached, own) {
				v.Reached = append(v.Reached, own)
			}
		case beyond:
			clearWithin = true
		case own.Stated && !heard:
			v.awaitsItself = true
		case own.Stated:
			spoilt = spoiling(limit, reached)
		case !heard:
			v.awaits = append(v.awaits, limit.Bound)
		default:
			v.narrow = append(v.narrow, limit.Bound)
		}
	}
	switch {
	case len(v.narrow) > 0:
		if v.Witness != nil {
			v.Remark = fmt.Sprintf("within these bounds it %v, with a witness of length %d", v.Verdict, v.Depth)
			v.Depth = -1
		}
		v.Verdict = model.Bounded
		for _, own := range r.model.Scope {
			if slices.Contains(v.narrow, own.Name) {
				v.Narrow = append(v.Narrow, own)
			}
		}
	case spoilt != "":
		v.Verdict, v.Reason = model.Unknown, spoilt
	case clearWithin:
		v.Verdict, v.Depth = model.Bounded, r.Bound
	case len(v.awaits) > 0: // it is not yet known whether a witness stands
	default:
		return
	}
	v.Witness, v.Shortest, v.Proof, v.Certificate = nil, false, nil, nil
}

func spoiling(limit model.Limit, reached model.Answer) string {
	if reached.Witness == nil || len(reached.Witness.Evidence.Because) == 0 {
		return "it is not known whether " + limit.Reached.Name
	}
	return "it cannot be evaluated: " + reached.Witness.Evidence.Because[0]
}

// review tells the answers that are now final. When the round is over it keeps the others as the best so far.
func (r *round) review(ctx context.Context) {
	for _, in := range r.open {
		if in.concluded {
			continue
		}
		v := r.assess(in)
		switch own := r.heard[r.own[in]]; {
		case v.awaitsItself:
		case own.Verdict == model.Unknown:
			r.reviewUnknown(in, v)
		case in.Question.Role == model.Cut:
			in.take(v)
		case v.Witness != nil && len(v.narrow)+len(v.awaits) > 0:
			r.reviewWitness(ctx, in, v)
		case v.Witness != nil:
			in.takeWitness(v)
			r.conclude(ctx, in)
		case in.Witness != nil || len(v.awaits) > 0:
		case len(v.narrow) == 0 && !v.awaitsStated:
			in.take(v)
			r.conclude(ctx, in)
		case r.over:
			if in.take(v); own.Witness != nil {
				in.shaped = own.Depth + 1
			}
		}
	}
	if bounds, urgent := wanted(r.open); r.over && len(bounds) > 0 {
		for _, in := range r.open {
			if !in.concluded && in.Witness != nil && in.scopes > confirmations {
				in.Shortest = in.Shortest && !urgent
				r.conclude(ctx, in)
			}
		}
	}
}

func (in *inquiry) take(v assessment) {
	v.Question = in.Question
	in.Answer, in.wants = v.Answer, v.narrow
}

// takeWitness keeps the shorter of two.
func (in *inquiry) takeWitness(v assessment) {
	if in.Witness == nil {
		in.found = time.Now()
	} else if in.Depth <= v.Depth {
		in.Shortest, in.wants = v.Shortest, v.narrow
		return
	}
	in.take(v)
}

// reviewUnknown keeps what a narrower scope has shown.
func (r *round) reviewUnknown(in *inquiry, v assessment) {
	switch {
	case in.Verdict == model.Unknown:
		in.take(v)
	case in.Witness != nil:
		in.Shortest = false
	case in.Question.Role == model.Cut && !r.first && r.whole():
		in.take(v)
	}
}

// reviewWitness holds back a witness that a wider scope may shorten, if that is worth the wait.
func (r *round) reviewWitness(ctx context.Context, in *inquiry, v assessment) {
	in.takeWitness(v)
	if r.over {
		in.scopes++
	}
	if in.Question.Role.Incidental() || in.Depth <= 1 && len(v.narrow) > 0 {
		in.Shortest = false
		r.conclude(ctx, in)
	}
}
