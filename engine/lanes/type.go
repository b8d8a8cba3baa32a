package lanes

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
	"foldstep/engine/words"
)

// Format is a way to write the bits of a lane.
type Format uint8

// The formats.
const (
	Natural Format = iota // as the code takes them
	Signed
	Unsigned
	Hex
	Float
	BFloat
	Origin // by the input lane that it is a copy of: a3
)

var formatLetters = []string{"", "i", "u", "x", "f", "bf", "origin"}

// Type is how to read a register: i32, u8, x64, f16. Either part may be left to the code.
type Type struct {
	Format Format
	Width  int // of a lane in bits; 0 for the code's own
}

// ParseType reads a letter, a width, or both. The empty text is the zero Type.
func ParseType(text string) (Type, error) {
	letters := strings.TrimRight(text, "0123456789")
	format, digits := slices.Index(formatLetters, letters), text[len(letters):]
	width, _ := strconv.Atoi(digits)
	t := Type{Format(format), width}
	if _, isFloat := t.floatFormat(); format < 0 || digits != "" && (width < 1 || width > 64 || t.isFloat() && !isFloat) {
		return Type{}, fmt.Errorf("%s is no type: the types are i1 to i64 (signed), u8 (unsigned), x8 (hex) and so on, f16, f32, f64, bf16 and origin", text)
	}
	return t, nil
}

func (t Type) String() string {
	if t.Width == 0 {
		return formatLetters[t.Format]
	}
	return formatLetters[t.Format] + strconv.Itoa(t.Width)
}

// NextFormat goes round natural, signed, unsigned, hex, float and origin.
func (t Type) NextFormat() Type {
	formats := []Format{Natural, Signed, Unsigned, Hex, Float, Origin}
	t.Format = formats[(slices.Index(formats, t.Format)+1)%len(formats)]
	return t
}

func (t Type) isFloat() bool { return t.Format == Float || t.Format == BFloat }

// NextWidth goes round the code's own, 8, 16, 32 and 64.
func (t Type) NextWidth() Type {
	widths := []int{0, 8, 16, 32, 64}
	t.Width = widths[(slices.Index(widths, t.Width)+1)%len(widths)]
	return t
}

// For fills in what the type leaves open, for lanes of some use and width.
func (t Type) For(use machine.Use, width int) Type {
	if t.Width == 0 {
		t.Width = width
	}
	if t.Format == Natural || t.Format == Origin { // a lane that has no origin is written as usual
		t.Format = Signed
		if use == machine.Float && t.Width == width {
			t.Format = Float
		} else if use == machine.Pointer || use == machine.Control {
			t.Format = Hex
		}
	}
	if _, isFloat := t.floatFormat(); t.isFloat() && !isFloat {
		t.Format = Hex
	}
	return t
}

func (t Type) floatFormat() (float.Format, bool) {
	if t.Format == BFloat {
		return float.BFloat, t.Width == float.BFloat.Bits()
	}
	return float.OfWidth(t.Width)
}

// Text writes a lane in a type that For has completed.
func (t Type) Text(lane machine.Lane) string {
	switch {
	case !lane.Known() || t.Format == Signed:
		return lane.Text(t.Width)
	case t.Format == Unsigned:
		return strconv.FormatUint(lane.Bits, 10)
	case t.Format == Hex:
		return "0x" + strconv.FormatUint(lane.Bits, 16)
	}
	format, _ := t.floatFormat()
	return floatText(format, lane.Bits)
}

// floatText has as few digits as read back to the same bits.
func floatText(format float.Format, bits uint64) string {
	x := format.Float64(bits)
	switch {
	case format.IsNaN(bits):
		return "nan"
	case math.IsInf(x, 0):
		return strings.TrimPrefix(strings.ToLower(fmt.Sprint(x)), "+")
	}
	for digits := 1; ; digits++ {
		back, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
		if format.FromFloat64(back) == bits || back == x {
			return strconv.FormatFloat(back, 'g', -1, 64)
		}
	}
}

// parse reads a lane in a type that For has completed. In any of them, 0x gives the bits themselves.
func (t Type) parse(text string) (machine.Lane, error) {
	for _, kind := range []machine.Kind{machine.Frozen, machine.Undefined, machine.Poison} {
		if lane := (machine.Lane{Kind: kind}); text == lane.Symbol() {
			return lane, nil
		}
	}
	digits := strings.TrimLeft(text, "+-")
	prefixed := strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0b")
	if format, _ := t.floatFormat(); t.isFloat() && !prefixed {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return machine.Lane{}, fmt.Errorf("%q is no number", text)
		}
		if math.IsNaN(x) {
			return machine.Of(format.NaN()), nil
		}
		return machine.Of(format.FromFloat64(x)), nil
	}
	base := 10
	if prefixed {
		base = 0
	} else if t.Format == Hex {
		base = 16
	}
	n, ok := new(big.Int).SetString(text, base)
	switch {
	case !ok:
		return machine.Lane{}, fmt.Errorf("%q is no integer", text)
	case n.Sign() < 0 && new(big.Int).Not(n).BitLen() < t.Width:
		return machine.Of(uint64(n.Int64()) & integer.Ones(t.Width)), nil
	case n.Sign() >= 0 && n.BitLen() <= t.Width:
		return machine.Of(n.Uint64()), nil
	}
	return machine.Lane{}, fmt.Errorf("%s does not fit in %s", text, words.Count(t.Width, "bit"))
}
