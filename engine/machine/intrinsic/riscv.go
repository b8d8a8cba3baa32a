package intrinsic

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/riscv"
	"foldstep/engine/machine/run"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

var riscvMachines sync.Map // riscv.Hart to *run.Target

func (c Call) riscvMachine() *run.Target {
	hart := riscv.Hart{XLEN: c.Function.Subtarget.PointerBits(), VLEN: c.vlen(), LeastVL: c.Core.LeastVL}
	t, built := riscvMachines.Load(hart)
	if !built {
		t, _ = riscvMachines.LoadOrStore(hart, hart.Target())
	}
	return t.(*run.Target)
}

func (c Call) vlen() int { return c.Core.VScale * ssa.VectorBlockBits }

// swappedCompares are the comparisons of two vectors that exist only with their operands exchanged.
var swappedCompares = map[string]string{
	"vmsgt": "vmslt", "vmsgtu": "vmsltu", "vmsge": "vmsle", "vmsgeu": "vmsleu", "vmfgt": "vmflt", "vmfge": "vmfle",
}

// A vectorCall is a call of an RVV intrinsic. Its operands are in the order of its pseudo-instruction's,
// which also has a SEW, and may have a passthru or a policy that the call lacks.
type vectorCall struct {
	Call
	name   string // without .mask: vadd, vwadd.w, vmv.v.x
	masked bool
	types  []*ir.Type // of the operands
}

func (c Call) runRISCV(name string) ([]ssa.Value, bool) {
	if (name == "vmv.s.x" || name == "vfmv.s.f") && len(c.Operands) == 3 {
		return c.setFirstElement()
	}
	if results, covered := c.runSegments(name); covered {
		return results, true
	}
	v := vectorCall{Call: c}
	v.name, v.masked = strings.CutSuffix(name, ".mask")
	v.Operands = slices.Clone(c.Operands)
	for i := range c.Operands {
		v.types = append(v.types, c.typeOf(i))
	}
	if len(c.Operands) == 0 || !strings.HasPrefix(name, "v") || !v.canonicalize() {
		return nil, false
	}
	opcode := c.memoized(v.match)
	if opcode == nil {
		return nil, false
	}
	arguments, _ := v.arguments(opcode)
	return c.finish(c.execute(c.riscvMachine(), opcode, arguments...))
}

// setFirstElement is vmv.s.x, which takes a whole register group in IR but only the first register in machine code.
func (c Call) setFirstElement() ([]ssa.Value, bool) {
	passthru, scalar, vl := c.Operands[0], c.Operands[1], c.Operands[2]
	width := passthru.Type.Bits
	isIdle := machine.Equal(vl.Lane(), machine.Of(0), vl.Type.Bits)
	first := machine.Select(isIdle, passthru.Vector.Lane(0), scalar.Lane(), width)
	return c.finish([]machine.Vector{passthru.Vector.Insert(0, machine.Scalar(width, first))}, true)
}

// canonicalize turns a call that has no instruction of its own into one that has.
// It reports whether the call has enough operands for that.
func (v *vectorCall) canonicalize() bool {
	swapped, isSwapped := swappedCompares[v.name]
	if !isSwapped {
		return true
	}
	first := 0
	if v.masked {
		first = 1 // after the passthru
	}
	if len(v.Operands) < first+2 {
		return false
	}
	left, right := v.Operands[first], v.Operands[first+1]
	right = left.Type.Build(right.Element) // a scalar stands in every lane
	v.name = swapped
	v.Operands[first], v.Operands[first+1] = right, left
	v.types[first+1] = v.types[first]
	return true
}

// elementType is the vector type whose elements and size are the SEW and the LMUL of the instruction.
func (v *vectorCall) elementType() *ir.Type {
	result := v.Instr.Ty
	if result.Kind == ir.StructKind && len(result.Fields) > 0 { // a fault-only-first load also gives a length
		result = result.Fields[0]
	}
	if field, _, isTuple := result.VectorTuple(); isTuple {
		return v.fieldType(field)
	}
	if len(v.types) > 0 {
		if field, _, isTuple := v.types[0].VectorTuple(); isTuple {
			return v.fieldType(field)
		}
	}
	candidates := append([]*ir.Type{result}, v.types...)
	switch {
	case strings.Contains(v.name, "red") && len(v.types) > 1:
		return v.types[1] // the others hold one element, in one register
	case (strings.HasPrefix(v.name, "vw") || strings.HasPrefix(v.name, "vfw")) && result.IsVector():
		return result.WithScalar(ir.IntType(result.Elem.Bits / 2))
	}
	isData := func(t *ir.Type) bool { return t.IsVector() && !t.Elem.IsInt(1) }
	for _, wanted := range []func(*ir.Type) bool{isData, (*ir.Type).IsVector} {
		if i := slices.IndexFunc(candidates, wanted); i >= 0 {
			return candidates[i]
		}
	}
	return nil
}

// fieldType is the type of a field of a tuple, which IR gives as bytes. The last operand has log2 of the real width.
func (v *vectorCall) fieldType(bytes *ir.Type) *ir.Type {
	width := 1 << (v.integer(len(v.Operands)-1) & 7)
	return ir.VectorType(max(1, bytes.Len*8/width), ir.IntType(width), true)
}

// shape gives the SEW operand and log2 of LMUL. An operation on masks has the SEW 0, and the LMUL of as many bytes.
func (v *vectorCall) shape() (sew, lmul int, ok bool) {
	t := v.elementType()
	if t == nil || !t.Scalable || t.Elem.Bits == 0 {
		return 0, 0, false
	}
	log2 := func(n int) int { return bits.Len(uint(n)) - 1 }
	return log2(t.Elem.Bits), log2(t.Len*max(t.Elem.Bits, 8)) - log2(ssa.VectorBlockBits), true
}

// instructionName is the start of the real instruction's name: VADD, VWADD_W, VLE32.
func (v *vectorCall) instructionName(sew int) string {
	name := strings.TrimSuffix(strings.TrimSuffix(v.name, ".carry.in"), ".borrow.in")
	width := strconv.Itoa(1 << sew)
	stem := strings.TrimRight(name, "2345678")
	switch {
	case name == "vle", name == "vse", name == "vlse", name == "vsse":
		name += width
	case name == "vleff":
		name = "vle" + width + "ff"
	case stem == "vlseg", stem == "vsseg", stem == "vlsseg", stem == "vssseg":
		name += "e" + width
	case strings.HasSuffix(name, "xei") && len(v.types) > 2:
		name += strconv.Itoa(v.types[2].Scalar().Bits)
	case strings.HasSuffix(stem, "xseg") && len(v.types) > 2:
		name += "ei" + strconv.Itoa(v.types[2].Scalar().Bits)
	case (name == "vsext" || name == "vzext") && len(v.types) > 1:
		name += ".vf" + strconv.Itoa((1<<sew)/max(1, v.types[1].Scalar().Bits))
	case name == "vslideup", name == "vslidedown":
		name += ".vx"
	case name == "vfmerge" && len(v.types) > 2 && v.types[2].IsVector():
		name = "vmerge"
	}
	return strings.ToUpper(strings.ReplaceAll(name, ".", "_"))
}

// match finds the pseudo-instruction that has the call's name, SEW, LMUL and kinds of operand.
func (v *vectorCall) match() *target.Opcode {
	sew, lmul, ok := v.shape()
	if !ok {
		return nil
	}
	name := v.instructionName(sew)
	stem, _, _ := strings.Cut(name, "_")
	for _, opcode := range opcodesStartingWith(v.table(), "Pseudo"+stem+"_") {
		desc := opcode.Vector
		switch {
		case desc == nil, !hasInstructionName(opcode, name), desc.LMUL != lmul && desc.VL >= 0:
		case strings.Contains(opcode.Name, "_MASK") != v.masked, strings.HasSuffix(opcode.Name, "_TIED"), !riscv.Covers(opcode):
		case strings.Contains(opcode.Name, "_E") && !strings.Contains(opcode.Name, "_E"+strconv.Itoa(1<<sew)):
		case v.Instr.Ty.Kind == ir.FloatKind && (opcode.Results == 0 || opcode.Operands[0].Class.Bits != v.Instr.Ty.Bits):
		default:
			if _, fits := v.arguments(opcode); fits {
				return opcode
			}
		}
	}
	return nil
}

func hasInstructionName(opcode *target.Opcode, name string) bool {
	base := opcode.Vector.Base
	if name == "VMSET" || name == "VMCLR" { // these are a vmxnor and a vmxor
		return true
	}
	form, ok := strings.CutPrefix(base, name)
	// Both vwadd.vv and vwadd.wv start with the name of llvm.riscv.vwadd. Their registers tell them apart, except in a
	// fraction of a register.
	isWideForm := strings.HasPrefix(form, "_W") && (strings.HasPrefix(name, "VW") || strings.HasPrefix(name, "VFW"))
	return ok && !isWideForm && (form == "" || form[0] == '_' || strings.HasSuffix(name, "_W"))
}

// arguments fills the operands of a pseudo-instruction, and reports whether the call's values fit them.
func (v *vectorCall) arguments(opcode *target.Opcode) (arguments []argument, fits bool) {
	desc := opcode.Vector
	sew, _, _ := v.shape()
	next := 0
	for i := opcode.Results; i < len(opcode.Operands); i++ {
		class := opcode.Operands[i].Class
		switch {
		case i == desc.SEW:
			arguments = append(arguments, immediate(sew))
			continue
		case i == desc.Policy && next >= len(v.Operands)-v.trailingWidth():
			arguments = append(arguments, immediate(0)) // undisturbed, which keeps a poison passthru poison
			continue
		case i == desc.Passthru && v.name == "vlm":
			arguments = append(arguments, noRegister)
			continue
		case next == len(v.Operands):
			return nil, false
		case i == desc.Policy, i == desc.Rounding:
			arguments = append(arguments, immediate(v.integer(next)))
		case i == desc.VL && v.Operands[next].Signed().IsInt64() && v.Operands[next].Signed().Int64() == mir.VLMax:
			arguments = append(arguments, immediate(mir.VLMax))
		case i == desc.VL:
			arguments = append(arguments, register(v.Operands[next]))
		case class == nil || !v.fitsClass(next, class):
			return nil, false
		default:
			arguments = append(arguments, v.inRegister(next))
		}
		next++
	}
	return arguments, next == len(v.Operands)-v.trailingWidth()
}

// trailingWidth is 1 if the call ends in the width of a tuple's elements, and else 0.
func (v *vectorCall) trailingWidth() int {
	if strings.Contains(v.name, "seg") {
		return 1
	}
	return 0
}

func (v *vectorCall) fitsClass(operand int, class *target.Class) bool {
	t, size := v.types[operand], v.Operands[operand].Type.Size()
	registerBits := v.riscvMachine().ClassBits(class.Name)
	switch {
	case strings.HasPrefix(class.Name, "gpr"):
		return (t.Kind == ir.IntKind || t.Kind == ir.PointerKind) && size <= registerBits
	case strings.HasPrefix(class.Name, "fpr"):
		return t.Kind == ir.FloatKind && size == registerBits
	case t.IsVector() && strings.HasSuffix(v.name, ".s") && size > registerBits: // vmv.x.s reads only the first register
		return true
	}
	_, _, isTuple := t.VectorTuple()
	return (t.IsVector() && !t.Elem.Equal(ir.BFloat) || isTuple) && max(size, v.vlen()) == registerBits
}

// inRegister extends a narrow integer as a register holds it.
func (v *vectorCall) inRegister(operand int) argument {
	value, xlen := v.Operands[operand], v.Function.Subtarget.PointerBits()
	if v.types[operand].Kind == ir.IntKind && value.Type.Bits < xlen {
		return argument{value: machine.Scalar(xlen, value.Lane().SignExtend(value.Type.Bits, xlen))}
	}
	return register(value)
}
