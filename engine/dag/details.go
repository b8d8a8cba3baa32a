package dag

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/known"
)

// Memory is a node's access to memory.
type Memory struct {
	Operand string // LLVM's text: "(load (s32) from %ir.p)"
	// Type is what lies in memory. LLVM does not print it for an fpenv node, so there it may be empty.
	Type      Type
	Extension string // of a load: anyext, sext or zext
	Volatile  bool
	Atomic    bool
	Ordered   bool // atomic, and stronger than unordered
	Indexed   bool
	Pointer   Pointer
}

// Pointer is what alias analysis would make of an address.
type Pointer uint8

// The kinds of pointer. Only IR tells them apart, and only where it has no noalias or type-based hints.
const (
	SomePointer     Pointer = iota
	ArgumentPointer         // may point anywhere but at a local
	LoadedPointer           // may point anywhere but at a local whose address does not escape
)

// Plain reports whether the access is neither volatile, atomic nor indexed.
func (m *Memory) Plain() bool { return !m.Volatile && !m.Atomic && !m.Indexed }

// IsConstant holds for a number or undef, and for a vector of those.
func (v Value) IsConstant() bool {
	if v.Op() == BuildVector || v.Op() == "splat_vector" {
		return !slices.ContainsFunc(v.Node.Operands, func(lane Value) bool { return !lane.Node.Inline() || !lane.IsConstant() })
	}
	return v.Op() == Constant || v.Op() == "TargetConstant" || v.Op() == ConstantFP || v.IsUndef()
}

// Int is the value of an integer constant, without a sign, or nil.
func (v Value) Int() *big.Int {
	if op := v.Op(); op != Constant && op != "TargetConstant" && op != "OpaqueConstant" {
		return nil
	}
	value, ok := new(big.Int).SetString(v.Node.bracketed(), 10)
	if !ok || v.Type().Bits() == 0 {
		return nil
	}
	return value.And(value, known.Ones(v.Type().Bits()))
}

// SignedInt is Int, read as two's complement.
func (v Value) SignedInt() *big.Int {
	if value := v.Int(); value != nil {
		return known.Signed(value, v.Type().Bits())
	}
	return nil
}

// Index is the value of an integer constant that is small enough to number a lane or a bit.
func (v Value) Index() (int, bool) {
	value := v.Int()
	if value == nil || value.BitLen() > 30 {
		return 0, false
	}
	return int(value.Int64()), true
}

// FloatBits is the encoding of a floating-point constant. LLVM prints an f32 or
// f64 to seven digits, so one that was read from a dump may be off by that much.
func (v Value) FloatBits() (bits uint64, ok bool) {
	if v.Op() != ConstantFP {
		return 0, false
	}
	text := v.Node.bracketed()
	if digits, raw := strings.CutPrefix(text, "APFloat("); raw {
		bits, err := strconv.ParseUint(strings.TrimSuffix(digits, ")"), 10, 64)
		return bits, err == nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if v.Type() == "f32" {
		return uint64(math.Float32bits(float32(value))), err == nil
	}
	return math.Float64bits(value), err == nil
}

// NamedType is the type that a ValueType operand stands for.
func (v Value) NamedType() Type { return Type(strings.TrimPrefix(v.Node.Details, ":")) }

// Mask lists a shuffle's source lanes, with -1 for an undefined one.
func (n *Node) Mask() []int {
	var mask []int
	for entry := range strings.SplitSeq(n.bracketed(), ",") {
		lane, err := strconv.Atoi(entry)
		if err != nil || lane < 0 {
			lane = -1
		}
		mask = append(mask, lane)
	}
	return mask
}

func (n *Node) bracketed() string {
	text, _, _ := strings.Cut(strings.TrimPrefix(n.Details, "<"), ">")
	return text
}

// IsCondition holds for the condition codes, such as setult.
func (op Op) IsCondition() bool {
	code, ok := strings.CutPrefix(string(op), "set")
	switch code {
	case "oeq", "ogt", "oge", "olt", "ole", "one", "o", "uo", "ueq", "ugt", "uge", "ult", "ule", "une", "true", "false":
		return ok
	}
	return op.LeavesNaNOpen()
}

// LeavesNaNOpen holds for the condition codes that are neither ordered nor unordered.
func (op Op) LeavesNaNOpen() bool {
	switch op {
	case "seteq", "setgt", "setge", "setlt", "setle", "setne", "settrue2", "setfalse2":
		return true
	}
	return false
}

// IsTarget holds for a target's own nodes and for intrinsics.
func (op Op) IsTarget() bool {
	return strings.Contains(string(op), "::") || strings.HasPrefix(string(op), "llvm.")
}
