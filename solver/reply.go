package solver

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// reply is one s-expression that a solver wrote: an atom, or a list if items is not nil.
type reply struct {
	atom  string
	items []reply
}

func (r reply) String() string {
	if r.items == nil {
		return r.atom
	}
	parts := make([]string, len(r.items))
	for i, item := range r.items {
		parts[i] = item.String()
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func (r reply) isError() bool { return len(r.items) > 0 && r.items[0].atom == "error" }

// value reads a Boolean or bit-vector constant.
func (r reply) value() (uint64, error) {
	switch {
	case r.atom == "true":
		return 1, nil
	case r.atom == "false":
		return 0, nil
	case strings.HasPrefix(r.atom, "#b"), strings.HasPrefix(r.atom, "#x"):
		return strconv.ParseUint("0"+r.atom[1:], 0, 64)
	case len(r.items) == 3 && r.items[0].atom == "_":
		return strconv.ParseUint(strings.TrimPrefix(r.items[1].atom, "bv"), 10, 64)
	}
	return 0, fmt.Errorf("%s is no value", r)
}

// readReply reads the next s-expression. The quotes of a string are dropped.
func readReply(in *bufio.Reader) (reply, error) {
	var open [][]reply
	for {
		c, err := in.ReadByte()
		if err != nil {
			return reply{}, err
		}
		var done reply
		switch {
		case unicode.IsSpace(rune(c)):
			continue
		case c == ';':
			_, _ = in.ReadString('\n') // the next read meets the same error
			continue
		case c == '(':
			open = append(open, []reply{})
			continue
		case c == ')' && len(open) > 0:
			done, open = reply{items: open[len(open)-1]}, open[:len(open)-1]
		case c == '"':
			done.atom, _ = in.ReadString('"')
			done.atom = strings.TrimSuffix(done.atom, `"`)
		default:
			done.atom = readAtom(in, c)
		}
		if len(open) == 0 {
			return done, nil
		}
		open[len(open)-1] = append(open[len(open)-1], done)
	}
}

func readAtom(in *bufio.Reader, first byte) string {
	atom := append(make([]byte, 0, 16), first)
	for {
		c, err := in.ReadByte()
		if err != nil {
			return string(atom)
		}
		if c <= ' ' || c == '(' || c == ')' {
			_ = in.UnreadByte() // cannot fail right after a read
			return string(atom)
		}
		atom = append(atom, c)
	}
}
