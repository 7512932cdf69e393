package check

import (
	"math/big"
	"slices"

	"bmc/frontend/spec/syntax"
	"bmc/frontend/spec/tree"
	"bmc/frontend/spec/types"
	"bmc/system/source"
)

// Limits on a scope.
const (
	MaxSeq    = 64
	MaxDepth  = 256
	MaxValues = 4096 // strings, cells of a REF type and values of an opaque type
)

const defaultSeq = 2

// Settings lists the names of the settings of a scope.
func Settings(scope *types.Scope) []string {
	return append([]string{"STRING", "SEQ", "REF", "Int", "DEPTH"}, namesIn(scope.Opaque)...)
}

// Sources names the files from which come the settings that nobody stated.
var Sources = map[types.Standing]string{types.Open: "a wider scope", types.Assumed: "an assumed scope"}

func standingOf(setting syntax.Setting) types.Standing {
	for standing, name := range Sources {
		if setting.Pos.File.Name == name {
			return standing
		}
	}
	return types.Stated
}

func (c *checker) scope(overrides []syntax.Setting) {
	s := &c.program.Scope
	s.Strings, s.Refs, s.Low, s.High, s.Depth = []string{"a", "b"}, 4, 0, 7, 8
	s.Standing = map[string]types.Standing{}
	s.Seq = -1 // its default waits for the longest literal
	names, fresh := Settings(s), c.unique("setting")
	for _, setting := range c.module.Scope {
		if fresh(setting.Name) && !slices.Contains(names, setting.Text) {
			c.report(source.Errorf(setting.Pos, "%s is no setting; those are STRING, SEQ, REF, Int, DEPTH and the opaque types%s",
				setting.Text, source.DidYouMean(setting.Text, names)))
		}
	}
	for _, setting := range slices.Concat(c.module.Scope, overrides) {
		if slices.Contains(names, setting.Text) {
			c.attempt(func() { c.apply(setting) })
			s.Standing[setting.Text] = standingOf(setting)
		}
	}
	for i, text := range s.Strings {
		c.strings[text] = i
	}
}

func (c *checker) apply(setting syntax.Setting) {
	s := &c.program.Scope
	count := func(least, most int) int {
		n := c.constant(setting.Value)
		if setting.Upper != nil || n < int64(least) || n > int64(most) {
			c.fail(setting.Value.Pos, "%s must be a number from %d to its limit, %d", setting.Text, least, most)
		}
		return int(n)
	}
	switch setting.Text {
	case "STRING":
		s.Strings = c.stringSet(setting)
	case "Int":
		if setting.Upper == nil {
			c.fail(setting.Value.Pos, "Int must be a range, such as 0 .. 7")
		}
		s.Low, s.High = c.interval(setting.Value, setting.Upper)
	case "SEQ":
		s.Seq = count(0, MaxSeq)
	case "REF":
		s.Refs = count(1, MaxValues)
	case "DEPTH":
		s.Depth = count(1, MaxDepth)
	default:
		s.Opaque[setting.Text] = count(1, MaxValues)
	}
}

func (c *checker) stringSet(setting syntax.Setting) []string {
	set := setting.Value
	wrong := func(item syntax.Item) bool {
		return item.Key != nil || item.Field.Text != "" || item.Value.Kind != syntax.String
	}
	if !isBareBraces(set) || setting.Upper != nil || len(set.Items) > MaxValues || slices.ContainsFunc(set.Items, wrong) {
		c.fail(set.Pos, `STRING must be a set of at most %d strings, such as {"a", "b"}`, MaxValues)
	}
	var texts []string
	for _, item := range set.Items {
		if !slices.Contains(texts, item.Value.Text) {
			texts = append(texts, item.Value.Text)
		}
	}
	return texts
}

// stringLiteral brings a string into the scope.
func (c *checker) stringLiteral(e *syntax.Expr) *tree.Expr {
	s := &c.program.Scope
	if _, known := c.strings[e.Text]; !known {
		if len(s.Strings) == MaxValues {
			c.stop(e.Pos, "this string is past the limit on strings, %d", MaxValues)
		}
		c.strings[e.Text], s.Strings = len(s.Strings), append(s.Strings, e.Text)
	}
	return c.literal(e.Pos, types.StringType, int64(c.strings[e.Text]))
}

func (c *checker) interval(from, to *syntax.Expr) (low, high int64) {
	if low, high = c.constant(from), c.constant(to); low > high {
		c.fail(from.Pos, "the range %d .. %d is empty", low, high)
	}
	return low, high
}

// constant evaluates a bound, which may use numbers, constants and arithmetic.
func (c *checker) constant(e *syntax.Expr) int64 {
	switch {
	case e.Kind == syntax.Number:
		return e.Value
	case e.Kind == syntax.Ident && c.constants[e.Text] != nil:
		return resolve(c, c.constants[e.Text], e.Pos, "give it a number")
	case e.Kind == syntax.Unary && e.Text == "-":
		return -c.constant(e.Args[0])
	case e.Kind != syntax.Binary || arithmetic[e.Text] == 0:
		c.fail(e.Pos, "a bound is made of numbers, CONSTs and arithmetic%s", source.DidYouMean(e.Text, namesIn(c.constants)))
	}
	x, y := big.NewInt(c.constant(e.Args[0])), big.NewInt(c.constant(e.Args[1]))
	if (e.Text == "/" || e.Text == "//") && y.Sign() <= 0 {
		c.fail(e.Pos, "a bound can be divided only by a positive number")
	}
	result := new(big.Int)
	map[string]func(x, y *big.Int) *big.Int{
		"+": result.Add, "-": result.Sub, "*": result.Mul, "/": result.Div, "//": result.Mod,
	}[e.Text](x, y)
	if result.CmpAbs(big.NewInt(syntax.MaxInteger)) > 0 {
		c.fail(e.Pos, "this is past the limit on integers, %d", syntax.MaxInteger)
	}
	return result.Int64()
}
