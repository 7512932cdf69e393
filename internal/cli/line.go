package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"bmc/system/source"
)

// commandLine is the arguments sorted into a command, its flags and its files. The flag library stops at
// the first file, and our flags may come anywhere.
type commandLine struct {
	command *command
	// named is false where the command was left out, which means check.
	named bool
	flags []givenFlag
	files []string
}

// givenFlag is a flag as it was typed, in one argument or two.
type givenFlag struct {
	flag cli.Flag
	args []string
}

func parseLine(args []string) (*commandLine, error) {
	line := &commandLine{command: commands[0]}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			line.files = append(line.files, args...)
			break
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			line.addWord(arg)
			continue
		}
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		flag, err := findFlag(name)
		if err != nil {
			return nil, err
		}
		given := givenFlag{flag, []string{arg}}
		if takesValue(flag) && !hasValue {
			if len(args) == 0 {
				return nil, fmt.Errorf("%s needs a value", dashed(name))
			}
			given.args, args = append(given.args, args[0]), args[1:]
		}
		line.flags = append(line.flags, given)
	}
	for _, given := range line.flags {
		if !slices.Contains(line.command.flags, given.flag) {
			return nil, fmt.Errorf("%s does not apply to bmc %s", dashed(given.flag.Names()[0]), line.command.name)
		}
	}
	return line, nil
}

// addWord takes an argument that is no flag. The first may name the command.
func (l *commandLine) addWord(word string) {
	if !l.named && len(l.files) == 0 {
		if word == helpFlag.Name {
			l.flags = append(l.flags, givenFlag{helpFlag, []string{"--help"}})
			return
		}
		if i := slices.IndexFunc(commands, func(c *command) bool { return c.name == word }); i >= 0 {
			l.command, l.named = commands[i], true
			return
		}
	}
	l.files = append(l.files, word)
}

func (l *commandLine) has(flag cli.Flag) bool {
	return slices.ContainsFunc(l.flags, func(given givenFlag) bool { return given.flag == flag })
}

// canonical is the line as the flag library wants it.
func (l *commandLine) canonical() []string {
	args := []string{"bmc", l.command.name}
	for _, given := range l.flags {
		args = append(args, given.args...)
	}
	return args
}

// checkFiles fails unless the command has as many files as it takes.
func (l *commandLine) checkFiles() error {
	if len(l.files) == len(l.command.operands) {
		return nil
	}
	hint := ""
	if !l.named && len(l.files) > 0 {
		var names []string
		for _, c := range commands {
			names = append(names, c.name)
		}
		hint = source.DidYouMean(l.files[0], names)
	}
	return fmt.Errorf("expected %s, but got %s%s\nusage: %s\nbmc --help has the flags and examples",
		strings.Join(l.command.operands, " and "), cmp.Or(strings.Join(l.files, ", "), "no file"), hint, l.command.usage())
}

func findFlag(name string) (cli.Flag, error) {
	var known []string
	for _, c := range commands {
		for _, flag := range c.flags {
			if slices.Contains(flag.Names(), name) {
				return flag, nil
			}
			known = append(known, dashed(flag.Names()[0]))
		}
	}
	if number := strings.TrimPrefix(name, boundFlag.Name); number != "" && strings.Trim(number, "0123456789") == "" {
		return nil, fmt.Errorf("unknown flag -%s; did you mean -k %s?", name, number)
	}
	return nil, fmt.Errorf("unknown flag %s%s", dashed(name), cmp.Or(source.DidYouMean(dashed(name), known), "; bmc --help lists the flags"))
}

func takesValue(flag cli.Flag) bool {
	_, isSwitch := flag.(*cli.BoolFlag)
	return !isSwitch
}

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}
