package ir

import (
	"iter"
	"math/big"

	"foldstep/engine/target"
)

// Value is a *Const, *Global, *Arg, *Instr or *Block.
type Value interface {
	Type() *Type
	// String spells the value as an operand, without its type: %x, 7, @g.
	String() string
}

// Typed spells a value with its type in front: i32 %x.
func Typed(v Value) string { return v.Type().String() + " " + v.String() }

// Attributes are those of a function, a parameter or a result. noundef has an
// empty value, align 8 is align: 8, and byval(%T) is byval: %T.
type Attributes = target.Attributes

// Has reports whether an attribute is present.
func Has(attributes Attributes, name string) bool {
	_, ok := attributes[name]
	return ok
}

// Range is the integers from Low up to, but without, High. It may wrap around.
type Range struct{ Low, High *big.Int }

// Contains reports whether the range holds an unsigned value.
func (r Range) Contains(x *big.Int) bool {
	from, below := x.Cmp(r.Low) >= 0, x.Cmp(r.High) < 0
	if r.Low.Cmp(r.High) <= 0 {
		return from && below
	}
	return from || below
}

// Global is a function or variable of the module. All functions share it, and
// none changes it. One that is used but not declared has only its name.
type Global struct {
	Name       string // without the @ and any quotes
	Spelling   string
	Pointer    *Type // of the address
	Declared   bool
	Defined    bool
	IsFunction bool
	// Attributes also hold the words in front of it: internal, dso_local, thread_local, constant, align.
	Attributes Attributes
	Content    *Type // what a variable holds, or a function returns
	Init       Value // a variable's first value, if it is a number or a vector
	Params     []Attributes
	Result     Attributes
	Ranges     []Range // of a function's result
}

// Type is that of the address.
func (g *Global) Type() *Type    { return g.Pointer }
func (g *Global) String() string { return g.Spelling }

// Local is what arguments, instructions and blocks have in common.
type Local struct {
	Name      string // as spelled: %x, %7, %"a b"; empty if there is no result
	Ty        *Type
	Ranges    []Range // from a range attribute or !range
	newestUse *Use
	uses      int
}

// Type is the value's type.
func (l *Local) Type() *Type    { return l.Ty }
func (l *Local) String() string { return l.Name }
func (l *Local) local() *Local  { return l }

// NumUses counts the operands that read the value. Debug records do not count.
func (l *Local) NumUses() int { return l.uses }

// Uses gives the operands that read the value, newest first, as LLVM keeps them.
func (l *Local) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) {
		for use := l.newestUse; use != nil; use = use.older {
			if !use.Debug && !yield(use) {
				return
			}
		}
	}
}

// LocalOf returns the part of v that knows its uses, or nil for a constant or global.
func LocalOf(v Value) *Local {
	if l, ok := v.(interface{ local() *Local }); ok {
		return l.local()
	}
	return nil
}

// Arg is a parameter of a function.
type Arg struct {
	Local
	Index      int
	Attributes Attributes
}

// Use is a place in an instruction's text that names a value.
type Use struct {
	Value      Value // read only: change it with Set
	User       *Instr
	Attributes Attributes // of a call's argument
	Debug      bool       // wrapped in metadata, so that it keeps nothing alive

	start, end   int // in the user's text
	older, newer *Use
}

// Set makes the operand read another value, or nothing.
func (u *Use) Set(v Value) {
	u.unlink()
	u.Value = v
	u.link()
	if block := u.User.Block; block != nil && v != nil {
		block.Function.noteChanged(u.User)
	}
}

func (u *Use) link() {
	l := LocalOf(u.Value)
	if l == nil {
		return
	}
	u.older = l.newestUse
	if u.older != nil {
		u.older.newer = u
	}
	l.newestUse = u
	if !u.Debug {
		l.uses++
	}
}

func (u *Use) unlink() {
	l := LocalOf(u.Value)
	if l == nil {
		return
	}
	if u.older != nil {
		u.older.newer = u.newer
	}
	if u.newer != nil {
		u.newer.older = u.older
	} else {
		l.newestUse = u.older
	}
	u.older = nil
	u.newer = nil
	if !u.Debug {
		l.uses--
	}
}

// ReplaceUses makes all that read the value read another one.
func (l *Local) ReplaceUses(with Value) {
	for l.newestUse != nil && LocalOf(with) != l {
		l.newestUse.Set(with)
	}
}
