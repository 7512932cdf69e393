package solver

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Reply is one s-expression that a solver wrote: an atom, or a list if Items is not nil.
type Reply struct {
	Atom  string
	Items []Reply
}

func (r Reply) String() string {
	if r.Items == nil {
		return r.Atom
	}
	parts := make([]string, len(r.Items))
	for i, item := range r.Items {
		parts[i] = item.String()
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func (r Reply) isError() bool { return len(r.Items) > 0 && r.Items[0].Atom == "error" }

// value reads a Boolean or bit-vector constant.
func (r Reply) value() (uint64, error) {
	switch {
	case r.Atom == "true":
		return 1, nil
	case r.Atom == "false":
		return 0, nil
	case strings.HasPrefix(r.Atom, "#b"), strings.HasPrefix(r.Atom, "#x"):
		return strconv.ParseUint("0"+r.Atom[1:], 0, 64)
	case len(r.Items) == 3 && r.Items[0].Atom == "_":
		return strconv.ParseUint(strings.TrimPrefix(r.Items[1].Atom, "bv"), 10, 64)
	}
	return 0, fmt.Errorf("%s is no value", r)
}

// readReply reads the next s-expression. The quotes of a string are dropped.
func readReply(in *bufio.Reader) (Reply, error) {
	var open [][]Reply
	for {
		c, err := in.ReadByte()
		if err != nil {
			return Reply{}, err
		}
		var done Reply
		switch {
		case unicode.IsSpace(rune(c)):
			continue
		case c == ';':
			_, _ = in.ReadString('\n') // the next read meets the same error
			continue
		case c == '(':
			open = append(open, []Reply{})
			continue
		case c == ')' && len(open) > 0:
			done, open = Reply{Items: open[len(open)-1]}, open[:len(open)-1]
		case c == '"':
			done.Atom, _ = in.ReadString('"')
			done.Atom = strings.TrimSuffix(done.Atom, `"`)
		default:
			done.Atom = readAtom(in, c)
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
