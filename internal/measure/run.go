// Package measure runs commands under limits, and records their wall time and peak memory.
package measure

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"bmc/internal/memory"
)

// Command is a program to run, and its limits. A zero limit is none.
type Command struct {
	Path string
	Args []string
	Dir  string
	// Input is its standard input, and may be nil.
	Input   io.Reader
	Timeout time.Duration
	// Memory is the most resident bytes for the process and its descendants together.
	Memory uint64
}

// Limit names the limit that ended a command.
type Limit string

// The limits.
const (
	NoLimit     Limit = ""
	TimeLimit   Limit = "time"
	MemoryLimit Limit = "memory"
)

// Outcome is how a command went.
type Outcome struct {
	Stdout, Stderr string
	// Exit is the exit status, or -1 after a signal.
	Exit int
	// Elapsed runs to the command's end, or to the moment that it passed a limit.
	Elapsed time.Duration
	// Peak is the most resident bytes that the process and its descendants were seen to hold together.
	Peak    uint64
	Stopped Limit
}

const (
	slowestPoll = 25 * time.Millisecond
	// grace is how long a command gets to stop its own children before it is killed.
	grace = 2 * time.Second
)

// Run runs a command to its end or its limit. It is an error only if the command cannot start or the context
// ends, and in the second case the Outcome has what the command wrote while it stopped.
func Run(ctx context.Context, command Command) (Outcome, error) {
	var stdout, stderr strings.Builder
	process := exec.Command(command.Path, command.Args...)
	process.Dir, process.Stdin, process.Stdout, process.Stderr = command.Dir, command.Input, &stdout, &stderr
	process.SysProcAttr = ownGroup()
	process.WaitDelay = grace
	// The kernel kills the command when the thread that started it ends, so that thread is kept.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := time.Now()
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	if err := process.Start(); err != nil {
		return Outcome{}, err
	}
	var waitErr error
	var elapsed time.Duration
	ended := make(chan struct{})
	go func() {
		waitErr = process.Wait()
		elapsed = time.Since(start)
		close(ended)
	}()

	outcome := watch(ctx, command, process.Process.Pid, ended)
	stoppedAfter := time.Since(start)
	stop(process.Process.Pid, ended)
	if process.ProcessState == nil {
		return Outcome{}, errors.Join(waitErr, ctx.Err())
	}
	outcome.Stdout, outcome.Stderr = stdout.String(), stderr.String()
	outcome.Exit, outcome.Elapsed = process.ProcessState.ExitCode(), min(elapsed, stoppedAfter)
	if usage, ok := process.ProcessState.SysUsage().(*syscall.Rusage); ok {
		outcome.Peak = max(outcome.Peak, highWaterMark(usage))
	}
	return outcome, ctx.Err()
}

// watch polls a process tree until it ends or must be stopped. The first polls are close together, so that
// short runs are seen too.
func watch(ctx context.Context, command Command, pid int, ended <-chan struct{}) (outcome Outcome) {
	var deadline <-chan time.Time
	if command.Timeout > 0 {
		deadline = time.After(command.Timeout)
	}
	for waited := time.Duration(0); ; {
		if bytes, err := memory.Tree(pid); err == nil {
			outcome.Peak = max(outcome.Peak, bytes)
		}
		if command.Memory != 0 && outcome.Peak > command.Memory {
			outcome.Stopped = MemoryLimit
			return outcome
		}
		pause := min(max(waited/4, time.Millisecond), slowestPoll)
		select {
		case <-time.After(pause):
			waited += pause
		case <-deadline:
			outcome.Stopped = TimeLimit
			return outcome
		case <-ctx.Done():
			return outcome
		case <-ended:
			return outcome
		}
	}
}

// stop ends a process group, unless its leader has ended by itself.
func stop(group int, ended <-chan struct{}) {
	select {
	case <-ended:
		return
	default:
	}
	// Either signal fails only if the group is gone already.
	_ = syscall.Kill(-group, syscall.SIGTERM)
	select {
	case <-ended:
	case <-time.After(grace):
		_ = syscall.Kill(-group, syscall.SIGKILL)
		<-ended
	}
}

// highWaterMark is the kernel's record of the largest single process, which catches a peak between two polls.
// A child starts with its parent's mark, so a mark no higher than ours says nothing and counts as 0.
func highWaterMark(usage *syscall.Rusage) uint64 {
	var own syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &own); err != nil || usage.Maxrss <= own.Maxrss {
		return 0
	}
	if runtime.GOOS == "darwin" {
		return uint64(usage.Maxrss)
	}
	return uint64(usage.Maxrss) << 10
}
