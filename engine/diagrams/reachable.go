package diagrams

import "bmc/analysis/mdd"

// reachable is the reachable states of a System, in the Space of one order.
type reachable struct {
	*mdd.Space
	initial, states   mdd.Set
	forward, backward *mdd.Steps
	// search goes out from the initial states by layers, as far as has been needed.
	search *search
}

// collect frees every set but the reachable states.
func (r *reachable) collect() {
	r.Collect(&r.initial, &r.states)
	r.forward.Forget()
	r.backward, r.search = nil, nil
}

func (r *reachable) back() *mdd.Steps {
	if r.backward == nil {
		r.backward = r.forward.Reversed()
	}
	return r.backward
}
