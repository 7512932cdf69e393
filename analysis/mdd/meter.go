package mdd

import (
	"errors"
	"math"
)

// The reasons to give up.
var (
	ErrMemory error = limit("the decision diagrams outgrew their memory")
	ErrUnfit  error = limit("the model does not suit decision diagrams")
	ErrEffort       = errors.New("the decision diagrams took more steps than they were given")
)

// limit is a reason to give up that is nobody's fault.
type limit string

func (l limit) Error() string { return string(l) }
func (limit) Unwrap() error   { return errors.ErrUnsupported }

// Unlimited is a number of steps that never runs out.
const Unlimited = math.MaxInt64 / 2

// pollEvery is how many steps pass between two polls: about a millisecond's worth.
const pollEvery = 1 << 12

// Meter limits the work and the memory of the Spaces that share it. They are for one goroutine at a time.
type Meter struct {
	// Memory is the most bytes that the tables may hold together.
	Memory int64
	// Poll is called now and then. An error from it ends the operation in hand.
	Poll func() error

	held, steps, limit, pause int64
}

type halt struct{ err error }

// Try runs operations for at most a number of steps, and within those of any Try around it.
func (m *Meter) Try(steps int64, operations func()) (err error) {
	outer := m.limit
	if m.limit = m.steps + steps; outer > 0 {
		m.limit = min(m.limit, outer)
	}
	m.pause = min(m.pause, m.limit)
	defer func() {
		m.limit = outer
		switch cause := recover().(type) {
		case nil:
		case halt:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	operations()
	return nil
}

// Within reports whether operations end within a number of steps. Any other reason to give up unwinds further.
func (m *Meter) Within(steps int64, operations func()) bool {
	err := m.Try(steps, operations)
	if err != nil && (!errors.Is(err, ErrEffort) || m.steps > m.limit) {
		panic(halt{err})
	}
	return err == nil
}

// Steps counts the work so far. A step is about the making of one node.
func (m *Meter) Steps() int64 { return m.steps }

// Spend counts steps.
func (m *Meter) Spend(steps int) {
	if m.steps += int64(steps); m.steps > m.pause {
		m.poll()
	}
}

func (m *Meter) poll() {
	if m.steps > m.limit {
		panic(halt{ErrEffort})
	}
	if err := m.Poll(); err != nil {
		panic(halt{err})
	}
	m.pause = min(m.steps+pollEvery, m.limit)
}

// take accounts for bytes that are about to be allocated.
func (m *Meter) take(bytes int) {
	if m.held+int64(bytes) > m.Memory {
		panic(halt{ErrMemory})
	}
	m.held += int64(bytes)
}

// account is the part of a Meter's memory that is given back in one piece.
type account struct {
	meter *Meter
	bytes int64
}

func (a *account) take(bytes int) {
	a.meter.take(bytes)
	a.bytes += int64(bytes)
}

func (a *account) close() { a.meter.held, a.bytes = a.meter.held-a.bytes, 0 }
