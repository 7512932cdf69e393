package ic3

import (
	"slices"

	"bmc/system/flat"
)

// inductive reports whether no step from outside a cube, in the frame below a level, leads into it. If so it
// returns a wider cube for which the same goes, with no initial state and, if possible, no sampled one.
func (f *frames) inductive(cube flat.Cube, level int) (flat.Cube, bool, error) {
	entering := f.Entering(cube)
	outside := f.Terms().Not(f.Before(f.subject.System.Formula(cube...)))
	if entered, err := f.Check(append(slices.Clip(entering), f.active[level-1], outside)...); entered || err != nil {
		return nil, false, err
	}
	core, err := f.Core()
	if err != nil {
		return nil, false, err
	}
	var needed, spare flat.Cube
	for i, l := range cube {
		if core[entering[i]] {
			needed = append(needed, l)
		} else {
			spare = append(spare, l)
		}
	}
	if f.subject.Samples().Meets(cube) { // no lemma that excludes it will last, so the widest is best
		needed, err = f.restore(needed, spare, f.hasInitial)
	} else {
		needed, err = f.restore(needed, spare, f.hasReachable)
	}
	return needed, err == nil, err
}

// restore puts spare literals back into a cube until it is no longer faulty, which with all of them it is not.
// Of those that it puts back, it keeps only the ones that it must.
func (f *frames) restore(cube, spare flat.Cube, faulty func(flat.Cube) (bool, error)) (flat.Cube, error) {
	if bad, err := faulty(cube); !bad {
		return cube, err
	}
	for i := len(spare) - 1; i >= 0; i-- {
		bad, err := faulty(flat.Sorted(slices.Concat(cube, spare.Without(i))))
		if err != nil {
			return nil, err
		}
		if !bad {
			spare = spare.Without(i)
		}
	}
	return flat.Sorted(slices.Concat(cube, spare)), nil
}

func (f *frames) hasInitial(cube flat.Cube) (bool, error) {
	initial, err := f.InitialIn(cube)
	return initial != nil, err
}

func (f *frames) hasReachable(cube flat.Cube) (bool, error) {
	if f.subject.Samples().Meets(cube) {
		return true, nil
	}
	return f.hasInitial(cube)
}

// learn widens a cube that is blocked at a level, literal by literal, and adds it as a lemma at the highest
// level where it holds, which it returns.
func (f *frames) learn(cube flat.Cube, level int) (int, error) {
	const mostFailures = 6
	faulty := f.hasReachable
	if f.subject.Samples().Meets(cube) {
		faulty = f.hasInitial
	}
	failures := 0
	for _, l := range slices.Backward(slices.Clone(cube)) {
		i := slices.Index(cube, l)
		if i < 0 || failures == mostFailures {
			continue
		}
		if bad, err := faulty(cube.Without(i)); err != nil {
			return 0, err
		} else if bad {
			continue
		}
		wider, blocked, err := f.inductive(cube.Without(i), level)
		if err != nil {
			return 0, err
		}
		if failures++; blocked {
			cube, failures = wider, 0
		}
	}
	for ; level+1 < len(f.levels); level++ {
		wider, blocked, err := f.inductive(cube, level+1)
		if err != nil {
			return 0, err
		}
		if !blocked {
			break
		}
		cube = wider
	}
	lemma, fits := f.Lemma(f.group, cube)
	if !fits {
		return 0, errLongOrbit
	}
	f.add(lemma, level)
	return level, nil
}
