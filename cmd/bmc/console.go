package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"bmc/report"
	"bmc/system/source"
)

var errOutputClosed = errors.New("standard output was closed")

// console is standard output and standard error, with a line of progress kept out of their way.
type console struct {
	out, errors *os.File
	colour      bool
	// stop ends the run, which is pointless once its report cannot be written.
	stop context.CancelCauseFunc

	mutex    sync.Mutex
	writeErr error
	// showing says that a line of progress is on the screen.
	showing bool
	muted   bool
}

func newConsole(out, errors *os.File, stop context.CancelCauseFunc) *console {
	return &console{out: out, errors: errors, stop: stop, colour: isTerminal(out) && os.Getenv("NO_COLOR") == ""}
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Write writes to standard output. The first failure stops the run, and close returns it.
func (c *console) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.erase()
	if c.writeErr == nil && !c.muted && len(data) > 0 {
		if _, c.writeErr = c.out.Write(data); c.writeErr != nil {
			c.stop(errOutputClosed)
		}
	}
	return len(data), nil
}

func (c *console) print(text string) { _, _ = c.Write([]byte(text)) }

// say prints lines of which any part may be a user's text.
func (c *console) say(format string, args ...any) {
	c.print(printable(fmt.Sprintf(format, args...)) + "\n")
}

func (c *console) text() report.Text { return report.Text{Colour: c.colour} }

// mute drops what is written to standard output from now on, or ends that.
func (c *console) mute(muted bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.muted = muted
}

// printable is source.Printable for several lines.
func printable(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = source.Printable(line)
	}
	return strings.Join(lines, "\n")
}

// complain writes an error, or a front end's warnings, to standard error.
func (c *console) complain(err error) {
	var lines []string
	var diagnostics source.Diagnostics
	if errors.As(err, &diagnostics) {
		for _, diagnostic := range diagnostics {
			if diagnostic.Pos.File == nil {
				lines = append(lines, "bmc: "+diagnostic.String())
			} else {
				lines = append(lines, diagnostic.String())
			}
		}
	} else {
		lines = append(lines, printable("bmc: "+err.Error()))
	}
	c.relay(strings.Join(lines, "\n"))
}

// relay writes a message that is already fit for a terminal to standard error.
func (c *console) relay(message string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.erase()
	fmt.Fprintln(c.errors, message)
}

// show replaces the line of progress, cut so that it cannot wrap.
func (c *console) show(progress string) {
	line := []rune(source.Printable(progress))
	if width, _, err := term.GetSize(int(c.errors.Fd())); err == nil && width > 1 && len(line) >= width {
		line = append(line[:width-2], '…')
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	fmt.Fprint(c.errors, "\r", string(line), "\x1b[K")
	c.showing = true
}

func (c *console) erase() {
	if c.showing {
		fmt.Fprint(c.errors, "\r\x1b[K")
		c.showing = false
	}
}

// close clears the progress away, and returns the first failure to write to standard output.
func (c *console) close() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.erase()
	return c.writeErr
}
