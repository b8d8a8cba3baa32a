package vsetvli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rules/vector"
	"foldstep/engine/target"
)

// A setting is a vsetvli or a vsetivli.
type setting struct {
	*mir.Instr
	vtype mir.VType
}

func asSetting(in *mir.Instr) (setting, bool) {
	vtype, ok := in.SetsVType()
	return setting{in, vtype}, ok
}

func isZero(r *mir.Register) bool { return r.String() == "$x0" }

// keepsVL holds for "vsetvli zero, zero".
func (s setting) keepsVL() bool { return isZero(s.Operands[0].Reg) && isZero(s.Operands[1].Reg) }

// String is the assembly.
func (s setting) String() string {
	mnemonic, avl := "vsetvli", registerName(s.Operands[1].Reg)
	if s.Operands[1].Kind == mir.Immediate {
		mnemonic, avl = "vsetivli", s.Operands[1].String()
	}
	return fmt.Sprintf("%s %s, %s, %s", mnemonic, registerName(s.Operands[0].Reg), avl, s.vtype)
}

func registerName(r *mir.Register) string {
	if n, err := strconv.Atoi(strings.TrimPrefix(r.String(), "$x")); err == nil && n >= 0 && n < len(target.RISCVNames) {
		return target.RISCVNames[n]
	}
	return r.String()
}

// resultReader is the first instruction that reads the VL which the setting returns, or nil.
func (s setting) resultReader() (reader *mir.Instr) {
	result := s.Operands[0]
	if isZero(result.Reg) || result.Is(mir.Dead) {
		return nil
	}
	walkOn(s.Instr, struct{}{}, func(in *mir.Instr, _ *struct{}) bool {
		if reader == nil && in.ReadsPart(result.Reg) {
			reader = in
		}
		return reader == nil && !in.WritesPart(result.Reg)
	})
	return reader
}

// An avl is the length that a setting asks for. Its zero value is a length that is not known.
type avl struct {
	known   bool
	reg     *mir.Register // that it is given in, if any
	n       int64         // if it is a constant, else 0; mir.VLMax for every lane
	zero    bool
	trimmed bool // by a fault-only-first load
}

func constantAVL(n int64) avl { return avl{known: true, n: n, zero: n == 0} }

func (s setting) avl() avl {
	switch op := s.Operands[1]; {
	case op.Kind == mir.Immediate:
		return constantAVL(op.Imm)
	case isZero(op.Reg):
		return constantAVL(mir.VLMax)
	}
	length := avl{known: true}
	if n, ok := constantIn(s.Operands[1].Reg, above(s.Instr)); ok && n >= 0 {
		length = constantAVL(n)
	}
	length.reg = s.Operands[1].Reg
	return length
}

func (a avl) constant() bool { return a.n != 0 || a.zero }

func (a avl) String() string {
	switch {
	case a.trimmed:
		return "(as a fault-only-first load left it)"
	case a.n == mir.VLMax:
		return "VLMAX"
	case a.constant():
		return strconv.FormatInt(a.n, 10)
	}
	return registerName(a.reg)
}

// constantIn is the constant that a register holds on every path to a point.
func constantIn(r *mir.Register, at point) (int64, bool) {
	var values []int64
	constant := true
	walkBack(at, r, func(in *mir.Instr, r **mir.Register) bool {
		constant = constant && in != nil
		if !constant || !in.WritesPart(*r) {
			return constant
		}
		if n, ok := vector.LoadedConstant(in); ok {
			values = append(values, n)
			return false
		}
		*r = copied(in)
		constant = *r != nil
		return constant
	})
	values = slices.Compact(values)
	if !constant || len(values) != 1 {
		return 0, false
	}
	return values[0], true
}

// sameValue reports whether two registers are copies of one value on every path to a point.
func sameValue(a, b *mir.Register, at point) bool {
	same := a != nil && b != nil
	walkBack(at, [2]*mir.Register{a, b}, func(in *mir.Instr, pair *[2]*mir.Register) bool {
		for i, r := range pair {
			if pair[0] != pair[1] && (in == nil || in.WritesPart(r)) {
				pair[i] = copied(in)
				same = same && pair[i] != nil
			}
		}
		return same && pair[0] != pair[1]
	})
	return same
}

// copied is the register that an instruction copies, or nil.
func copied(in *mir.Instr) *mir.Register {
	if in == nil {
		return nil
	}
	if in.Opcode == "COPY" && len(in.Operands) > 1 || in.Opcode == "ADDI" && len(in.Operands) > 2 && in.Operands[2].IsImm(0) {
		return in.Operands[1].Reg
	}
	return nil
}

func writes(in *mir.Instr, name string) bool {
	return slices.ContainsFunc(in.Operands, func(op mir.Operand) bool { return op.Is(mir.Def) && op.Reg.String() == name })
}

// trims holds for a fault-only-first load, which may lower VL and leaves vtype.
func trims(in *mir.Instr) bool { return vector.Desc(in) != nil && writes(in, "$vl") }

// forgets holds for what is no setting, and may leave any state behind.
func forgets(in *mir.Instr) bool {
	return in.Is(target.Call) || strings.HasPrefix(in.Opcode, "INLINEASM") || writes(in, "$vtype")
}
