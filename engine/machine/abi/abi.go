// Package abi says where a calling convention puts arguments and results, for x86-64, RISC-V and ARM.
// It starts from the types of IR, so what a front end decides, such as how a struct travels, is decided already.
package abi

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/target"
)

// Signature is a function as its callers see it.
type Signature struct {
	Params []Param
	Result Param
	// Attributes has the calling convention, as the word that names it.
	Attributes ir.Attributes
	Variadic   bool
	Fixed      int // how many of the parameters are named; the rest are variadic
}

// Param is an argument or a result.
type Param struct {
	Type       *ir.Type
	Attributes ir.Attributes
	// ByValue is the number of bytes that are passed in place of a byval pointer, or 0.
	ByValue int
}

// Piece is some bits of a value, and where they go. The members of an aggregate are counted without gaps.
type Piece struct {
	Register  string // empty for a piece on the stack
	Offset    int    // in bytes: from the stack pointer at the call, or within the register
	Low, Size int    // in bits, within the value
	// Extended is the width to which a signext or zeroext piece is extended, or 0.
	Extended int
	Signed   bool
}

// Layout is where all of a signature goes.
type Layout struct {
	Params    [][]Piece
	Result    []Piece
	StackSize int // of the arguments, in bytes
	// Clobbered lists the cells that a callee need not keep. Preserved lists the registers that it must.
	Clobbered, Preserved []string
}

// Convention places signatures for code that is compiled for one subtarget.
type Convention struct {
	Subtarget *target.Subtarget
	Data      *ir.Layout
	VLEN      int
}

// Unsupported is the error for a signature that the package cannot place.
type Unsupported struct{ What string }

func (u *Unsupported) Error() string {
	return "the calling convention for " + u.What + " is not covered"
}

// A placer assigns places to the parameters of one signature in turn, or to its result.
type placer interface {
	place(p Param, variadic bool) ([]Piece, error)
	stackSize() int
}

// Place lays a signature out.
func (c Convention) Place(s Signature) (*Layout, error) {
	layout := &Layout{}
	var params, result placer
	switch triple := c.Subtarget.Triple; {
	case c.Data.BigEndian, strings.Contains(triple, "windows"), strings.Contains(triple, "apple"), strings.HasSuffix(triple, "x32"):
		return nil, &Unsupported{triple}
	case c.Subtarget.Arch() == target.X86 && c.Data.PointerBits == 64:
		params, result = newX86(c, layout)
	case c.Subtarget.Arch() == target.RISCV && !c.Subtarget.Has("e"):
		params, result = newRISCV(c, s, layout)
	case c.Subtarget.Arch() == target.ARM && c.Subtarget.Has("mclass"):
		params, result = newARM(c, s, layout)
	default:
		return nil, &Unsupported{triple}
	}
	if name := unusualConvention(s.Attributes); name != "" {
		return nil, &Unsupported{name}
	}
	for i, p := range s.Params {
		for _, attribute := range []string{"inreg", "nest", "inalloca", "preallocated", "swiftself", "swifterror", "swiftasync"} {
			if ir.Has(p.Attributes, attribute) {
				return nil, &Unsupported{attribute}
			}
		}
		pieces, err := params.place(p, s.Variadic && i >= s.Fixed)
		if err != nil {
			return nil, err
		}
		layout.Params = append(layout.Params, pieces)
	}
	layout.StackSize = params.stackSize()
	if s.Result.Type.Kind == ir.VoidKind {
		return layout, nil
	}
	var err error
	layout.Result, err = result.place(s.Result, false)
	if err == nil && result.stackSize() > 0 {
		err = &Unsupported{"a result of type " + s.Result.Type.String()}
	}
	return layout, err
}

func unusualConvention(attributes ir.Attributes) string {
	usual := []string{"ccc", "fastcc", "arm_aapcscc", "arm_aapcs_vfpcc", "riscv_vector_cc", "x86_64_sysvcc"}
	for name := range attributes {
		if (strings.HasSuffix(name, "cc") || name == "interrupt" || name == "naked") && !slices.Contains(usual, name) {
			return name
		}
	}
	return ""
}

// A member is a scalar or a vector within a value.
type member struct {
	*ir.Type
	low, size int // in bits
}

// members flattens a type.
func (c Convention) members(t *ir.Type) (all []member) {
	const most = 256
	low := 0
	var add func(t *ir.Type)
	add = func(t *ir.Type) {
		if !t.IsAggregate() {
			size := c.Data.Bits(t)
			if t.Scalable {
				size = size * c.VLEN / vectorBlockBits
			}
			all = append(all, member{t, low, size})
			low += size
			return
		}
		for i := 0; i < t.Len+len(t.Fields) && len(all) < most; i++ {
			add(t.Member(i))
		}
	}
	add(t)
	return all
}

// vectorBlockBits is the size of a RISC-V vector register at a vscale of 1.
const vectorBlockBits = 64

func (m member) unsupported() error { return &Unsupported{m.String()} }

// part is the piece for the nth so many bits of a member.
func (m member) part(n, size int) Piece {
	return Piece{Low: m.low + n*size, Size: min(size, m.size-n*size)}
}

// extended makes an integer that is narrower than a width as wide, if an attribute asks for that.
func extended(piece Piece, p Param, width int) Piece {
	piece.Signed = ir.Has(p.Attributes, "signext")
	if piece.Size < width && p.Type.Kind == ir.IntKind && (piece.Signed || ir.Has(p.Attributes, "zeroext")) {
		piece.Extended = width
	}
	return piece
}

// widened is the pieces of a vector whose elements each take more bits in registers than they have.
// Their offsets count from the start of the vector.
func (m member) widened(elementBits int) []Piece {
	pieces := make([]Piece, m.Len)
	for i := range pieces {
		pieces[i] = m.part(i, m.size/m.Len)
		pieces[i].Offset = i * elementBits / 8
	}
	return pieces
}

// within moves pieces to a place that has been assigned to them together.
func within(place Piece, pieces []Piece) []Piece {
	for i := range pieces {
		pieces[i].Register = place.Register
		pieces[i].Offset += place.Offset
	}
	return pieces
}

// stack hands out the places of arguments in memory.
type stack struct{ size int }

func (s *stack) stackSize() int { return s.size }

func (s *stack) push(piece Piece, size, alignment int) Piece {
	piece.Offset = roundUp(s.size, alignment)
	s.size = piece.Offset + roundUp(size, min(alignment, 8))
	return piece
}

// registers is those of a kind that are still free, in the order of their use.
type registers []string

// take gives a piece the next register, if there is one.
func (r *registers) take(piece *Piece) bool {
	if len(*r) == 0 {
		return false
	}
	piece.Register = (*r)[0]
	*r = (*r)[1:]
	return true
}

// named lists registers by a format and ranges of numbers, each with both its ends.
func named(format string, bounds ...int) (names []string) {
	for i := 0; i < len(bounds); i += 2 {
		for n := bounds[i]; n <= bounds[i+1]; n++ {
			names = append(names, fmt.Sprintf(format, n))
		}
	}
	return names
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func isPowerOfTwo(n int) bool { return n > 0 && n&(n-1) == 0 }

func nextPowerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

// hasPlainElements holds for a vector of more than one element of 8, 16, 32 or 64 bits.
func (m member) hasPlainElements() bool {
	width := m.size / max(m.Len, 1)
	return m.Len > 1 && width >= 8 && width <= 64 && isPowerOfTwo(width)
}
