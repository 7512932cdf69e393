package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"bmc"
	"bmc/frontend"
	"bmc/report"
	"bmc/system/source"
)

var errSaved = errors.New("a file was saved")

// watch checks again whenever an input is saved, until a signal comes. The exit status is that of the last check.
func (s *session) watch(ctx context.Context) error {
	if s.files[0] == frontend.Stdin {
		return errors.New("--watch needs a file, not standard input")
	}
	if _, err := os.Stat(s.files[0]); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	defer func() { _ = watcher.Close() }()
	in := &inputs{Watcher: watcher, paths: map[string]bool{}}
	if err := in.add(s.files[0]); err != nil {
		return err
	}
	var before []verdict
	for {
		s.status, s.warned, in.read = report.Clean, map[string]bool{}, time.Now()
		round, cancel := context.WithCancelCause(ctx)
		loaded, ended := make(chan *bmc.Model, 1), make(chan struct{})
		go func() {
			defer close(ended)
			s.attempt(func() error {
				checks, err := s.checkOnce(round, func(m *bmc.Model) { loaded <- m })
				if now := verdictsOf(checks); err == nil && round.Err() == nil {
					s.tellChanges(before, now)
					before = now
				}
				return err
			})
			if round.Err() == nil {
				s.note("watching for a save; Ctrl-C ends")
			}
		}()
		saved, err := in.await(ctx, loaded)
		s.console.mute(saved != "") // a check of text that is gone has nothing more to say
		cancel(errSaved)
		<-ended
		if s.console.mute(false); saved == "" {
			return err
		}
		s.note("\n── %s was saved at %s", saved, time.Now().Format(time.TimeOnly))
	}
}

// note prints a line of the watch itself, which is kept out of JSON.
func (s *session) note(format string, args ...any) {
	if s.json {
		s.console.relay(printable(fmt.Sprintf(format, args...)))
	} else {
		s.console.say(format, args...)
	}
}

// inputs watches the folders of some files, since an editor may save by putting a new file in the old one's place.
type inputs struct {
	*fsnotify.Watcher
	paths map[string]bool
	// read is when the files were last read.
	read time.Time
}

func (in *inputs) add(paths ...string) error {
	var files source.Files
	for _, path := range paths {
		// A link is saved by replacing either it or what it leads to.
		for _, name := range []string{filepath.Join(files.Identity(filepath.Dir(path)), filepath.Base(path)), files.Identity(path)} {
			in.paths[name] = true
			if err := in.Add(filepath.Dir(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("cannot watch %s: %w", path, err)
			}
		}
	}
	return nil
}

// await returns the name of a file that is saved, or "" when the context ends. It watches those of each model loaded.
func (in *inputs) await(ctx context.Context, loaded <-chan *bmc.Model) (saved string, err error) {
	const settling = 100 * time.Millisecond // one save is several events
	var quiet <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return "", nil
		case <-quiet:
			return saved, nil
		case model := <-loaded:
			if err := in.add(model.Files()...); err != nil {
				return "", err
			}
		case err := <-in.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return "", fmt.Errorf("cannot watch files: %w", err)
			}
			saved, quiet = "some file", time.After(settling)
		case event := <-in.Events:
			if !in.paths[event.Name] {
				continue
			}
			if info, err := os.Stat(event.Name); event.Op != fsnotify.Chmod || err == nil && info.ModTime().After(in.read) {
				saved, quiet = filepath.Base(event.Name), time.After(settling)
			}
		}
	}
}

// verdict is what a check said of one thing. Where things share a name, count tells them apart.
type verdict struct {
	subject subject
	text    string
}

type subject struct {
	name  string
	count int
}

func verdictsOf(checks []*report.Check) []verdict {
	verdicts, counts := []verdict{}, map[string]int{}
	add := func(name, text string) {
		counts[name]++
		verdicts = append(verdicts, verdict{subject{name, counts[name]}, text})
	}
	for _, check := range checks {
		for _, answer := range check.Result.Answers {
			name, text := answer.Question.Name, answer.Verdict.String()
			if len(checks) > 1 {
				name = check.Model.Module + "." + name
			}
			if answer.Question.Role.Informative() && answer.Witness != nil {
				text = "reached"
			} else if answer.Question.Role.Informative() && answer.Verdict != bmc.Unknown {
				text = "not reached"
			}
			add(name, text)
		}
		for _, a := range check.Model.Unadmitted {
			add(a.Move+" on law "+a.Law, "unadmitted")
		}
		for _, a := range check.Model.Stale {
			add(a.Move+" on law "+a.Law, "stale")
		}
	}
	return verdicts
}

func (s *session) tellChanges(before, now []verdict) {
	if before == nil {
		return
	}
	was := map[subject]string{}
	for _, v := range before {
		was[v.subject] = v.text
	}
	var changes []string
	for _, v := range now {
		if was[v.subject] != v.text {
			changes = append(changes, fmt.Sprintf("changed: %s  %s → %s", v.subject.name, cmp.Or(was[v.subject], "absent"), v.text))
		}
		delete(was, v.subject)
	}
	for _, v := range before {
		if was[v.subject] != "" {
			changes = append(changes, fmt.Sprintf("changed: %s  %s → absent", v.subject.name, v.text))
		}
	}
	s.note("\n%s", cmp.Or(strings.Join(changes, "\n"), "no verdict changed"))
}
