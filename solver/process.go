package solver

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"bmc/system/source"
)

// process is a running solver.
type process struct {
	command *exec.Cmd
	input   io.Writer
	// replies is closed once the process has ended, and failure then says why it did.
	replies chan Reply
	failure error
	// doomed is closed when the process is killed.
	doomed chan struct{}
	doom   sync.Once
}

var errOwnLimit = fmt.Errorf("%w: it reached its own time limit", ErrUnknown)

// arguments splits a command line, and adds what the well-known solvers need to converse on standard input.
func arguments(commandLine string) []string {
	args := strings.Fields(commandLine)
	if _, err := exec.LookPath(commandLine); err == nil {
		args = []string{commandLine}
	}
	if len(args) == 0 {
		args = []string{"z3"}
	}
	var needed []string
	for _, arg := range args { // the solver may come after a wrapper, such as nice
		switch name := filepath.Base(arg); {
		case strings.HasPrefix(name, "z3"):
			needed = []string{"-in"}
		case strings.HasPrefix(name, "cvc"):
			needed = []string{"--incremental", "--lang=smt2"}
		}
	}
	for _, flag := range needed {
		if !slices.Contains(args, flag) {
			args = append(args, flag)
		}
	}
	return args
}

// find fails if there is no such program.
func find(program string) error {
	if _, err := exec.LookPath(program); errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot find the solver %s. Install Z3 with `sudo apt-get install z3` or `brew install z3`, "+
			"name a solver with --solver, or do without one with --engine explicit", source.Printable(program))
	}
	return nil
}

// start runs a solver. It calls introduce with the solver's name and version once it has told them.
func start(args []string, introduce func(string)) (*process, error) {
	p := &process{command: exec.Command(args[0], args[1:]...), replies: make(chan Reply, 1), doomed: make(chan struct{})}
	var complaints bytes.Buffer
	p.command.Stderr, p.command.SysProcAttr, p.command.WaitDelay = &complaints, ownGroup(), 100*time.Millisecond
	// Z3 spends half of its start on page faults unless glibc gives it huge pages. A user's own setting wins.
	p.command.Env = append([]string{"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:glibc.malloc.mmap_threshold=33554432"}, os.Environ()...)
	input, inputErr := p.command.StdinPipe()
	output, outputErr := p.command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, cmp.Or(find(args[0]), fmt.Errorf("cannot start the solver: %w", err))
	}
	p.input = input
	// A failed write means that the solver has ended, which listen reports.
	_, _ = io.WriteString(input, "(get-info :name)\n(get-info :version)\n")
	go func() {
		said := p.listen(bufio.NewReader(output), introduce)
		p.kill()
		_ = p.command.Wait()                                                                   // ProcessState says how it ended
		if p.failure = said; strings.Contains(complaints.String(), "interrupted by timeout") { // cvc5's --tlimit
			p.failure = errOwnLimit
		} else if said == nil {
			p.failure = fmt.Errorf("the solver ended unexpectedly (%s) %.300s", p.command.ProcessState,
				source.Printable(strings.TrimSpace(complaints.String())))
		}
		close(p.replies)
	}()
	return p, nil
}

// listen passes replies on until the solver ends or reports an error. An error is fatal, because Z3 goes on
// after one and answers as if the faulty command had not been sent.
func (p *process) listen(output *bufio.Reader, introduce func(string)) error {
	var identity []string
	for {
		r, err := readReply(output)
		switch {
		case err != nil:
			return nil //nolint:nilerr // the end of the output is explained by the exit status
		case r.Atom == "timeout":
			return errOwnLimit
		case r.isError() && strings.Contains(r.String(), "canceled"): // Z3's -t, outside a search
			return errOwnLimit
		case r.isError():
			return fmt.Errorf("the solver reported %.300s", source.Printable(r.String()))
		case len(r.Items) == 2 && strings.HasPrefix(r.Items[0].Atom, ":"):
			if identity = append(identity, r.Items[1].Atom); len(identity) == 2 {
				introduce(strings.ToLower(identity[0]) + " " + identity[1])
			}
		case r.Atom == "success":
		default:
			select {
			case p.replies <- r:
			case <-p.doomed:
				return nil
			}
		}
	}
}

// signal signals the solver and any children that it has. It can only fail if they have all ended.
func (p *process) signal(signal syscall.Signal) {
	select {
	case <-p.doomed:
	default:
		_ = syscall.Kill(-p.command.Process.Pid, signal)
	}
}

func (p *process) kill() {
	p.doom.Do(func() {
		p.signal(syscall.SIGKILL)
		close(p.doomed)
	})
}
