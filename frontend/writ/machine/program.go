package machine

import (
	"slices"

	"bmc/system/model"
)

// program decides conditions by jumping from test to test, with no stack and no allocation.
type program []test

// test is a look-up, or a match if it has no set. It goes on to a test's index, or ends in accept or reject.
type test struct {
	window  window
	yes, no int32
	set     *byteSet
	match   *match
}

const (
	accept int32 = -1
	reject int32 = -2
)

// add compiles a condition that goes on to yes where it is true and to no elsewhere, and returns its start.
func (p *program) add(c condition, yes, no int32) int32 {
	switch c.kind {
	case allOf:
		for _, part := range slices.Backward(c.parts) {
			yes = p.add(part, yes, no)
		}
		return yes
	case anyOf:
		for _, part := range slices.Backward(c.parts) {
			no = p.add(part, yes, no)
		}
		return no
	case differs:
		yes, no = no, yes
	}
	*p = append(*p, test{c.window, yes, no, c.set, c.match})
	return int32(len(*p) - 1)
}

func (p program) accepts(at int32, s model.State) bool {
	for at >= 0 {
		t := &p[at]
		var passed bool
		if t.set != nil {
			passed = t.set.has(t.window.read(s))
		} else {
			value := t.match.left.read(s)
			passed = value != t.match.excluded && value == t.match.right.read(s)
		}
		if at = t.no; passed {
			at = t.yes
		}
	}
	return at == accept
}
