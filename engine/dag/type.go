package dag

import (
	"strconv"
	"strings"
)

// Type is a value type as LLVM prints it: i32, f64, v4i32, nxv2f16, ch, glue.
type Type string

// The types that carry no data, and the boolean.
const (
	Chain   Type = "ch"
	Glue    Type = "glue"
	Untyped Type = "Untyped"
	Bool    Type = "i1"
)

// Integer is the integer type of that width.
func Integer(bits int) Type { return Type("i" + strconv.Itoa(bits)) }

// Vector is the fixed vector of so many lanes.
func Vector(lanes int, element Type) Type { return Type("v"+strconv.Itoa(lanes)) + element }

// split takes a vector type apart. A scalar has 0 lanes and is its own element.
func (t Type) split() (lanes int, element Type) {
	rest, isVector := strings.CutPrefix(strings.TrimPrefix(string(t), "nx"), "v")
	if !isVector {
		return 0, t
	}
	name := strings.TrimLeft(rest, "0123456789")
	lanes, err := strconv.Atoi(rest[:len(rest)-len(name)])
	if err != nil || lanes == 0 {
		return 0, t
	}
	return lanes, Type(name)
}

// Lanes is 0 for a scalar, and the least lane count of a scalable vector.
func (t Type) Lanes() int {
	lanes, _ := t.split()
	return lanes
}

// Element is the type of one lane, or a scalar itself.
func (t Type) Element() Type {
	_, element := t.split()
	return element
}

// WithElement is the type of the same shape with other lanes.
func (t Type) WithElement(element Type) Type { return t[:len(t)-len(t.Element())] + element }

// IsVector holds for fixed and scalable vectors.
func (t Type) IsVector() bool { return t.Lanes() > 0 }

// IsScalable reports whether the lane count is a multiple of vscale.
func (t Type) IsScalable() bool { return strings.HasPrefix(string(t), "nxv") }

// IsInteger holds for integers and vectors of them.
func (t Type) IsInteger() bool { return t.Bits() > 0 && t.Element()[0] == 'i' }

// IsFloat holds for floating-point types and vectors of them.
func (t Type) IsFloat() bool { return t.Bits() > 0 && t.Element()[0] != 'i' }

// Bits is the width of one lane, and 0 for a type that is no number.
func (t Type) Bits() int {
	for _, prefix := range [...]string{"i", "f", "bf", "ppcf"} {
		if digits, ok := strings.CutPrefix(string(t.Element()), prefix); ok {
			bits, _ := strconv.ParseUint(digits, 10, 31)
			return int(bits)
		}
	}
	return 0
}

// Size is the width of all lanes together, in bits.
func (t Type) Size() int { return t.Bits() * max(1, t.Lanes()) }
