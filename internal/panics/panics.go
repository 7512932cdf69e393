// Package panics keeps a bug in one goroutine from passing for anything else. An unhandled panic would leave
// solvers running and exit with the status that means bad input.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Catch runs some work and returns its error, or its panic as an error.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
