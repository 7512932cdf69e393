// Package syntax reads Spec source text into a tree, without looking at what its names mean.
package syntax

import "bmc/system/source"

// File is the includes and modules of one input.
type File struct {
	Includes []Name
	Modules  []*Module
	Tokens   int
}

// Name is a name, or an included path, with its place.
type Name struct {
	Text string
	Pos  source.Pos
}

// Module is a module as written. Extends and Implements have no text where it names no such module.
type Module struct {
	Name, Extends, Implements Name
	Params, Exports           []Name
	Types                     []Decl
	Globals                   []Global
	Routines                  []*Routine
	Threads                   []Thread
	Questions                 []Question
	Scope                     []Setting
	Init                      *Cmd
	Steps                     []Step
	Abstractions              []Abstraction
	Fair                      []Fairness
	// Never lists the steps and threads that must never fire.
	Never []Name
	// Probe is an expression that a person has typed, if any.
	Probe *Expr
	// Tokens is its size.
	Tokens int
	// Errors has those in its text. If there is one, the rest is incomplete.
	Errors source.Diagnostics
}

// Decl declares a name. Type and Init may be nil.
type Decl struct {
	Name
	Type *Type
	// Among is the collection after ":IN", if any.
	Among, Init *Expr
	// Parts has the declarations within a pattern such as (a, b), which is then the text of Name.
	Parts []Decl
}

// Names lists the names that some declarations declare.
func Names(decls ...Decl) []Name {
	var names []Name
	for _, decl := range decls {
		if names = append(names, Names(decl.Parts...)...); decl.Parts == nil {
			names = append(names, decl.Name)
		}
	}
	return names
}

// Global is a module's variable or constant.
type Global struct {
	Decl
	Const bool
}

// Routine is a FUNC, APROC or PROC, as Keyword says. Its body may be of the kind Bare.
type Routine struct {
	Name
	Keyword string
	Params  []Decl
	Result  *Type
	Raises  []Name
	Body    *Cmd
}

// Thread is a THREAD section.
type Thread struct {
	Name
	Params []Decl
	Body   *Cmd
}

// Question is an INVARIANT, whose name may be empty, a POSSIBLE, an EVENTUALLY, a LIVE or, from a flag, a NEVER.
type Question struct {
	Name
	Keyword string
	// Trigger is the p of "p ~> q", or nil.
	Trigger, Claim *Expr
	Text           string
}

// Abstraction is ABSTRACTION FUNCTION Module.Name = Value. Text is the source of the value.
type Abstraction struct {
	Name
	Module Name
	Value  *Expr
	Text   string
}

// Fairness is one entry of FAIR.
type Fairness struct {
	Name
	Strong bool
}

// Setting is one bound of a scope. Upper is the second half of a range, or nil.
type Setting struct {
	Name
	Value, Upper *Expr
}

// Step is one entry of STEPS. Where may be nil.
type Step struct {
	Name
	Params []Name
	Where  *Expr
}

// TypeKind is the outermost form of a Type.
type TypeKind uint8

// The forms of types.
const (
	NamedType TypeKind = iota // Bool, Int, STRING and NULL too
	RangeType
	SeqType
	SetType
	FuncType
	RecordType
	UnionType
	RefType
	TupleType
	EnumType // its values are Fields
)

// Type is a type as written.
type Type struct {
	Kind      TypeKind
	Pos       source.Pos
	Name      string
	Args      []*Type
	Fields    []Decl
	Low, High *Expr
}

// ExprKind is the outermost form of an Expr.
type ExprKind uint8

// The forms of expressions.
const (
	Ident         ExprKind = iota // true, false and nil too
	Number                        // Value
	String                        // Text
	Unary                         // the operator is Text
	Binary                        // likewise; => and [*] are those of a conditional
	Is                            // Args[0] IS Type
	Select                        // Args[0].Text
	Apply                         // Args[0](Args[1:]), or with square brackets
	Deref                         // Args[0]^
	Quantifier                    // Text is ALL or EXISTS
	Braces                        // Items, after a Type, after Args[0] or by themselves
	Tuple                         // of Args
	Lambda                        // (\ Decls | Args[0])
	Comprehension                 // {Decls | Args[0] | Args[1]}, perhaps without Args[1], after a Type or by itself
	At                            // Args[0] AT Text
)

// Expr is an expression as written.
type Expr struct {
	Kind  ExprKind
	Pos   source.Pos
	Text  string
	Value int64
	Args  []*Expr
	Type  *Type
	Decls []Decl
	Items []Item

	height int
}

// Item is one entry between braces: "Value", "Key -> Value", "Key -> " or "Field := Value". The Key of "* -> Value"
// is the Ident "*".
type Item struct {
	Field      Name
	Key, Value *Expr
}

// CmdKind is the outermost form of a Cmd.
type CmdKind uint8

// The forms of commands.
const (
	Skip     CmdKind = iota
	Return           // Expr may be nil
	Raise            // Names[0]
	Assign           // Place := Expr, or Place Text := Expr with an operator as Text
	Bare             // Expr: a call, or a routine's whole body
	Atomic           // << Parts[0] >>
	Block            // BEGIN Parts[0] END, or IF Parts[0] FI
	Loop             // DO Parts[0] OD
	Except           // Parts[0] EXCEPT Names => Parts[1]
	Sequence         // of Parts
	Guard            // Expr => Parts[0]
	Var              // VAR Decls | Parts[0]
	Choice           // of Parts
	Assert           // ASSERT Names[0]: Expr, whose source is Text. The name may be empty.
	Label            // Names[0]: Parts[0]
)

// Cmd is a command as written.
type Cmd struct {
	Kind        CmdKind
	Pos         source.Pos
	Place, Expr *Expr
	Text        string
	Names       []Name
	Decls       []Decl
	Parts       []*Cmd
	// Else says, for each part of a Choice, whether [*] comes before it.
	Else []bool
}

// Declared is the name of the declaration that a Name is part of.
func (n Name) Declared() string { return n.Text }
