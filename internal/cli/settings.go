package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"bmc/engine/portfolio"
	"bmc/frontend"
	"bmc/system/model"
)

// settings is a command line, read and checked.
type settings struct {
	*commandLine
	language model.Language
	load     frontend.Options
	only     []string
	engine   portfolio.Options
	timeout  time.Duration

	json                            bool
	html, itf, certificates, format string
}

func readSettings(line *commandLine, flags *cli.Context) (*settings, error) {
	if err := line.checkFiles(); err != nil {
		return nil, err
	}
	s := &settings{
		commandLine: line,
		load: frontend.Options{
			Claims: flags.String(claimsFlag.Name), Stdin: os.Stdin,
			Never: flags.StringSlice(neverFlag.Name), Possible: flags.StringSlice(possibleFlag.Name),
			Module: flags.String(moduleFlag.Name), Scope: flags.StringSlice(scopeFlag.Name),
		},
		only: flags.StringSlice(onlyFlag.Name),
		engine: portfolio.Options{
			Bound:   model.Unbounded,
			Solver:  cmp.Or(flags.String(solverFlag.Name), defaultSolver),
			Without: flags.StringSlice(withoutFlag.Name),
			Explain: flags.Bool(verboseFlag.Name),
			Certify: flags.IsSet(certificateFlag.Name),
		},
		json: flags.Bool(jsonFlag.Name),
		html: flags.String(htmlFlag.Name), itf: flags.String(itfFlag.Name), certificates: flags.String(certificateFlag.Name),
		format: flags.String(formatFlag.Name),
	}
	return s, cmp.Or(s.readLanguage(), s.readLimits(flags), s.readChoices(flags), s.refuseEmptyValues(flags))
}

// readLanguage finds the files' language, and refuses flags that are meant for the other one.
func (s *settings) readLanguage() (err error) {
	for _, path := range s.files {
		if s.language, err = frontend.LanguageOf(path); err != nil {
			return err
		}
		foreign := map[model.Language]string{model.Writ: specOnly, model.Spec: writOnly}[s.language]
		for _, given := range s.flags {
			if categoryOf(given.flag) == foreign {
				return fmt.Errorf("%s is for %s, and does not apply to %s", dashed(given.flag.Names()[0]), foreign, path)
			}
		}
	}
	return nil
}

func categoryOf(flag cli.Flag) string { return flag.(cli.CategorizableFlag).GetCategory() }

func (s *settings) readLimits(flags *cli.Context) (err error) {
	if value := flags.String(boundFlag.Name); value != "" {
		bound, err := strconv.ParseUint(value, 10, 31)
		if err != nil {
			return fmt.Errorf("-k takes a number of moves from 0 to 2147483647, not %s", value)
		}
		s.engine.Bound = int(bound)
	}
	if value := flags.String(timeoutFlag.Name); value != "" {
		if s.timeout, err = time.ParseDuration(value); err != nil || s.timeout <= 0 {
			return fmt.Errorf("--timeout takes a time with its unit, such as 30s or 5m, not %s", value)
		}
	}
	if value := flags.String(memoryFlag.Name); value != "" {
		if s.engine.Memory, err = humanize.ParseBytes(value); err != nil || s.engine.Memory < humanize.MByte {
			return fmt.Errorf("--memory takes a size of at least 1MB with its unit, such as 500MB or 4GiB, not %s", value)
		}
	}
	return nil
}

func (s *settings) readChoices(flags *cli.Context) error {
	var err error
	choose := func(flag *cli.StringFlag, choices ...string) int {
		value := cmp.Or(flags.String(flag.Name), flag.Value)
		if !slices.Contains(choices, value) {
			err = unknownName(dashed(flag.Name), value, choices)
		}
		return slices.Index(choices, value)
	}
	s.engine.Engine = portfolio.Kind(choose(engineFlag, portfolio.Auto.String(), portfolio.Symbolic.String(), portfolio.Explicit.String()))
	s.engine.NativeArrays = choose(arraysFlag, "flat", "native") == 1
	s.engine.Textbook = choose(encodingFlag, "tuned", "textbook") == 1
	for _, technique := range s.engine.Without {
		if !slices.Contains(portfolio.Techniques, technique) {
			return unknownName("technique", technique, portfolio.Techniques)
		}
	}
	if s.engine.Certify && s.engine.Engine == portfolio.Explicit {
		return errors.New("--certificate needs the solver: explicit search leaves no certificate")
	}
	return err
}

// refuseEmptyValues catches an unset shell variable, as in -k "$K", which would otherwise mean the default.
func (s *settings) refuseEmptyValues(flags *cli.Context) error {
	for _, given := range s.flags {
		if flag, single := given.flag.(*cli.StringFlag); single && strings.TrimSpace(flags.String(flag.Name)) == "" {
			return fmt.Errorf("%s needs a value", dashed(flag.Name))
		}
	}
	return nil
}

// limited returns a context that ends at the time limit, if there is one.
func (s *settings) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, s.timeout, fmt.Errorf("timed out after %v", s.timeout))
}
