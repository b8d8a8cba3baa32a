// Package machine is what all interpreters share: lanes, registers, memory,
// the state of a run, and what it means for one outcome to refine another.
package machine

import (
	"strconv"
	"unique"

	"foldstep/engine/machine/integer"
)

// Kind says how much is known about a lane. Where kinds mix, the later one wins.
type Kind uint8

// The kinds of lane.
const (
	Value     Kind = iota
	Frozen         // some fixed value, nobody knows which
	Undefined      // undef, or agnostic: it may differ at each reading
	Unknown        // foldstep cannot compute it
	Poison
)

func (k Kind) String() string {
	return [...]string{"value", "frozen", "undefined", "unknown", "poison"}[k]
}

// Role is the part that a lane had in the instruction that last wrote its register.
type Role uint8

// The roles of a lane.
const (
	Active Role = iota
	MaskedOff
	Tail
)

func (r Role) String() string { return [...]string{"active", "masked off", "tail"}[r] }

// Lane is up to 64 bits of a register or of memory. The zero Lane is the value 0.
// A Lane does not know its width, which the Vector around it does. The bits above the width are zero.
type Lane struct {
	Bits        uint64 // the value; for the other kinds, one value that it could be
	CertainBits uint64 // the bits that are certain even though the lane is no Value
	Kind        Kind
	Role        Role

	cause unique.Handle[string]
}

// Of returns the lane that holds bits.
func Of(bits uint64) Lane { return Lane{Bits: bits} }

// Bool returns the lane 1 or 0.
func Bool(b bool) Lane { return Lane{Bits: integer.Bit(b)} }

// Uncovered returns an unknown lane, and blames an opcode for it.
func Uncovered(opcode string) Lane { return Lane{Kind: Unknown, cause: unique.Make(opcode)} }

// Cause names the opcode that an unknown lane stems from. It is empty for other lanes.
func (l Lane) Cause() string {
	if l.Kind != Unknown || l.cause == (unique.Handle[string]{}) {
		return ""
	}
	return l.cause.Value()
}

// PoisonedBy returns a poison lane that names what made it so, unless it names something already.
func (l Lane) PoisonedBy(instruction string) Lane {
	if l.Kind == Poison && l.cause == (unique.Handle[string]{}) {
		l.cause = unique.Make(instruction)
	}
	return l
}

// PoisonSource is what PoisonedBy named, for this lane or for one that it was computed from.
func (l Lane) PoisonSource() string {
	if l.Kind != Poison || l.cause == (unique.Handle[string]{}) {
		return ""
	}
	return l.cause.Value()
}

// Known reports whether the lane is a plain value.
func (l Lane) Known() bool { return l.Kind == Value }

// Certain returns the set of bits that can be relied on.
func (l Lane) Certain() uint64 {
	if l.Known() {
		return ^uint64(0)
	}
	return l.CertainBits
}

// WithRole returns the lane in another role.
func (l Lane) WithRole(role Role) Lane {
	l.Role = role
	return l
}

// Text is the lane in signed decimal, or its Symbol.
func (l Lane) Text(width int) string {
	switch {
	case !l.Known():
		return l.Symbol()
	case width == 1:
		return strconv.FormatUint(l.Bits, 10)
	}
	return strconv.FormatInt(integer.Signed(l.Bits, width), 10)
}

// Symbol stands for a lane that is no value: * frozen, ? undefined, # unknown, ! poison.
func (l Lane) Symbol() string { return [...]string{"", "*", "?", "#", "!"}[l.Kind] }

// Derive returns bits as computed from the inputs: a value if they all are, else of the worst kind among them.
func Derive(bits uint64, inputs ...Lane) Lane {
	result := Lane{Bits: bits}
	for _, in := range inputs {
		if in.Kind > result.Kind {
			result.Kind = in.Kind
			result.cause = in.cause
		}
	}
	return result
}

// DerivePartial is Derive for a result of which some bits are certain whatever the inputs hold. Poison spares no bit.
func DerivePartial(bits, certain uint64, width int, inputs ...Lane) Lane {
	all := integer.Ones(width)
	result := Derive(bits&all, inputs...)
	switch {
	case result.Kind == Value, result.Kind == Poison:
	case certain&all == all:
		return Of(result.Bits)
	default:
		result.CertainBits = certain & all
	}
	return result
}

// Apply runs an integer operation on lanes.
func Apply(op integer.Op, a, b Lane, width int) Lane { return Derive(op(a.Bits, b.Bits, width), a, b) }

// Freeze pins an undefined or poison lane to the bits that it carries.
func (l Lane) Freeze() Lane {
	if l.Kind == Undefined || l.Kind == Poison {
		l.Kind = Frozen
	}
	return l
}
