package bmctest_test

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"bmc"
	"bmc/bmctest"
)

// listener is a test that keeps its failures to itself.
type listener struct {
	testing.TB
	heard string
}

func (l *listener) Error(args ...any)                 { l.heard += fmt.Sprint(args...) }
func (l *listener) Errorf(format string, args ...any) { l.Error(fmt.Sprintf(format, args...)) }
func (l *listener) Fatal(args ...any)                 { l.Error(args...); runtime.Goexit() }
func (l *listener) Fatalf(format string, args ...any) { l.Fatal(fmt.Sprintf(format, args...)) }

func failures(t *testing.T, test func(testing.TB)) string {
	l := &listener{TB: t}
	var running sync.WaitGroup
	running.Go(func() { test(l) })
	running.Wait()
	return l.heard
}

func TestFailuresAreReadable(t *testing.T) {
	const folder = "../specs/tutorial/"
	racy := bmctest.Load(t, folder+"printer.writ", bmc.LoadOptions{})
	fixed := bmctest.Load(t, folder+"printer-fixed.writ", bmc.LoadOptions{Claims: folder + "printer.claims"})
	mute := bmctest.Load(t, folder+"printer.writ", bmc.LoadOptions{NoClaims: true})
	safety := bmc.Options{Engine: "explicit", Only: []string{"one-at-a-time"}}

	assert.Empty(t, failures(t, func(t testing.TB) { bmctest.Check(t, fixed, safety) }))
	for want, test := range map[string]func(testing.TB){
		`(?s)one-at-a-time  fails in 4 moves.*4  ben-takes +ben.at +looked → printing`: func(t testing.TB) { bmctest.Check(t, racy, safety) },

		`asks nothing of its own`: func(t testing.TB) { bmctest.Check(t, mute, bmc.Options{Engine: "explicit"}) },
		`there is no witness`:     func(t testing.TB) { bmctest.Witness(t, fixed, "one-at-a-time") },
		`absent.writ: no such`:    func(t testing.TB) { bmctest.Load(t, "absent.writ", bmc.LoadOptions{}) },
		`(?s)^move 1, \w+-looks: jammed.*final state`: func(t testing.TB) {
			bmctest.Replay(t, bmctest.Witness(t, racy, "one-at-a-time"), func(bmc.Step, bmc.State) error { return errors.New("jammed") })
		},
	} {
		assert.Regexp(t, want, failures(t, test))
	}
}
