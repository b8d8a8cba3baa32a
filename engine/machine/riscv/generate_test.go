package riscv

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/machine/machinetest"
	"foldstep/engine/target"
)

// A generated program loads operand i of one instruction from slot i of its block, and stores the results there.
const (
	slotSize = 256 // eight registers at a VLEN of 256
	statusAt = 7 * slotSize
)

type program struct {
	name, text string
	op         *target.Opcode
	line       string // the instruction under test
	undefined  bool   // its passthru is $noreg
}

type generator struct {
	*rand.Rand
	xlen    int
	lines   []string
	next    int
	dynamic bool // the instruction rounds by frm
}

func matches(pattern, name string) []string {
	if compiled[pattern] == nil {
		compiled[pattern] = regexp.MustCompile(pattern)
	}
	return compiled[pattern].FindStringSubmatch(name)
}

var compiled = map[string]*regexp.Regexp{}

func (g *generator) emit(format string, args ...any) {
	g.lines = append(g.lines, fmt.Sprintf(format, args...))
}

// define emits an instruction with a fresh result, and returns that.
func (g *generator) define(class, format string, args ...any) string {
	g.next++
	g.emit("%%%d:%s = %s", g.next, class, fmt.Sprintf(format, args...))
	return "%" + strconv.Itoa(g.next)
}

func (g *generator) word() string { return map[int]string{32: "W", 64: "D"}[g.xlen] }

func (g *generator) program(name string, op *target.Opcode) program {
	g.lines = nil
	g.next = 0
	g.dynamic = false
	p := program{name: name, op: op}
	g.emit("%%block:gpr = COPY $x10")
	g.emit("%%pointer:gpr = COPY $x11")
	g.emit("WriteFRM %s, implicit-def $frm", g.define("gpr", "LBU %%block, %d", statusAt))
	var results, operands []string
	for i, slot := range op.Operands {
		if i < op.Results {
			results = append(results, fmt.Sprintf("%s%%result%d:%s", map[bool]string{true: "early-clobber "}[slot.EarlyClobber], i, slot.Class.Name))
		} else {
			operands = append(operands, g.operand(&p, i))
		}
	}
	for _, r := range op.ImplicitUses {
		operands = append(operands, "implicit $"+target.For(target.RISCV).RegName(r))
	}
	if g.dynamic || matches(`^CSR|VFROUND`, op.Name) != nil {
		operands = append(operands, "implicit $frm")
	}
	for _, r := range op.ImplicitDefs {
		operands = append(operands, "implicit-def $"+target.For(target.RISCV).RegName(r))
	}
	p.line = op.Name + " " + strings.Join(operands, ", ")
	if len(results) > 0 {
		p.line = strings.Join(results, ", ") + " = " + p.line
	}
	g.emit("%s", p.line)
	g.finish(op)
	p.text = fmt.Sprintf("---\nname: %s\ntracksRegLiveness: true\nbody: |\n  bb.0:\n  liveins: $x10, $x11\n  %s\n...\n", name, strings.Join(g.lines, "\n  "))
	return p
}

// finish stores the results and the flags. A branch that is not taken stores a byte more.
func (g *generator) finish(op *target.Opcode) {
	if op.Is(target.Branch) {
		g.emit("bb.1:\n  SB %%pointer, %%block, 0\n  bb.2:")
	}
	for i := range op.Results {
		g.store(fmt.Sprintf("%%result%d", i), op.Operands[i].Class, i*slotSize)
	}
	g.emit("SB %s, %%block, %d", g.define("gpr", "CSRRS 3, $x0, implicit $frm, implicit $fflags"), statusAt+1)
	g.emit("SB %s, %%block, %d", g.define("gpr", "CSRRS 9, $x0, implicit $vxsat"), statusAt+2)
	g.emit("PseudoRET")
}

func (g *generator) operand(p *program, i int) string {
	op, slot := p.op, p.op.Operands[i]
	if v := op.Vector; v != nil {
		switch i {
		case v.SEW:
			return strconv.Itoa(g.sew(op))
		case v.Policy:
			return strconv.Itoa(g.IntN(4))
		case v.Rounding:
			if v.FixedPoint {
				return strconv.Itoa(g.IntN(4))
			}
			return strconv.Itoa(g.rounding())
		case v.VL:
			if g.IntN(3) == 0 {
				return strconv.Itoa(machinetest.Pick(g.Rand, -1, -1, 1, 2, g.IntN(32)))
			}
		case v.Passthru:
			p.undefined = g.IntN(8) == 0 && matches(`MACC|MSAC|MADD|MSUB|_TIED`, op.Name) == nil
			if p.undefined {
				return "$noreg"
			}
		}
	}
	isBase := func(slot target.Operand) bool { return slot.Class != nil && slot.Class.Name == "gpr" }
	switch {
	case slot.Class == nil:
		return g.immediate(op, i)
	case op.Is(target.MayLoad|target.MayStore) && i == max(op.Results, 1)+slices.IndexFunc(op.Operands[max(op.Results, 1):], isBase):
		return "%pointer"
	}
	return g.load(slot.Class, i*slotSize)
}

func (g *generator) rounding() int {
	mode := machinetest.Pick(g.Rand, 0, 1, 2, 3, 4, dynamicRounding, dynamicRounding)
	g.dynamic = mode == dynamicRounding
	return mode
}

func (g *generator) immediate(op *target.Opcode, i int) string {
	is := func(pattern string) bool { return matches(pattern, op.Name) != nil }
	n := g.IntN(4096) - 2048
	switch {
	case op.Is(target.Branch):
		return "%bb.2"
	case is(`^(PseudoCC|Select_)`) && i == 3:
		n = g.IntN(len(conditions))
	case is(`^PseudoVSET`) && i == 2:
		n = g.IntN(4)<<6 | machinetest.Pick(g.Rand, 0o00, 0o07, 0o05, 0o13, 0o16, 0o21, 0o27, 0o30, 0o32)
	case is(`^CSR`) && i == 1:
		n = machinetest.Pick(g.Rand, 1, 2, 3, 9)
	case is(`FRMImm|VXRMImm`):
		n = g.IntN(4)
	case is(`^PseudoV(SLL|SR|SSR|NSR|NCLIP|WSLL|ROR|SLIDE|RGATHER|SET)|^CSR|FCSRImm|(SLL|SRL|SRA|ROR)IW`):
		n = machinetest.Pick(g.Rand, g.IntN(4), g.IntN(32))
	case op.Vector != nil:
		n = g.IntN(32) - 16
	case is(`(SLL|SRL|SRA|ROR|BSET|BCLR|BINV|BEXT)I`):
		n = g.IntN(g.xlen)
	case is(`^LUI`):
		n = g.IntN(1 << 20)
	case op.Is(target.MayLoad | target.MayStore):
		n /= 8
	case is(`^F`):
		n = g.rounding()
	}
	return strconv.Itoa(n)
}

// log2 reads a number from an opcode's name, where F4 is a quarter.
func log2(digits string) int {
	digits, isFraction := strings.CutPrefix(digits, "F")
	n, _ := strconv.Atoi(digits)
	if isFraction {
		return -bits.TrailingZeros(uint(n))
	}
	return bits.TrailingZeros(uint(n))
}

// oddIndices reports whether a vrgatherei16 has the wrong group for its indices. LLVM defines those, but never uses them.
func oddIndices(name string) bool {
	m := matches(`EI16_VV_M(F?\d)_E(\d+)_M(F?\d)`, name)
	return m != nil && log2(m[3]) != log2(m[1])+4-log2(m[2])
}

// sew picks a SEW operand that is legal for the opcode.
func (g *generator) sew(op *target.Opcode) int {
	if m := matches(`X(?:SEG.)?EI(\d+)_V_M(F?\d)_M(F?\d)`, op.Name); m != nil {
		return log2(m[1]) - log2(m[2]) + log2(m[3])
	}
	if m := matches(`(?:_E|FPR|^PseudoV[LS]S?(?:SEG.)?E)(\d+)`, op.Name); m != nil {
		return log2(m[1])
	}
	if matches(`_B\d`, op.Name) != nil {
		return 0
	}
	least, most := 3, min(6, 6+op.Vector.LMUL)
	if m := matches(`EXT_VF(\d)`, op.Name); m != nil {
		least += log2(m[1])
	}
	if matches(`^PseudoVM?F`, op.Name) != nil {
		least = 4
	}
	if matches(`^PseudoV(F?W|FNCVT|NSR|NCLIP)`, op.Name) != nil {
		most = min(most, 5)
	}
	return min(least+g.IntN(max(most-least+1, 1)), most)
}

// groups takes a vector class apart: vrn3m2 is 3 fields of 2 registers.
func groups(class *target.Class) (fields, size int, part string) {
	m := matches(`^v.(?:n(\d))?(?:m(\d))?`, class.Name)
	fields, _ = strconv.Atoi(m[1])
	size, _ = strconv.Atoi(m[2])
	if size > 1 {
		return max(fields, 1), size, "vrm" + m[2]
	}
	return max(fields, 1), 1, "vr"
}

func floatLetter(class *target.Class) string {
	return map[int]string{16: "H", 32: "W", 64: "D"}[class.Bits]
}

func (g *generator) load(class *target.Class, offset int) string {
	switch {
	case isFloat(class):
		return g.define(class.Name, "FL%s %%block, %d", floatLetter(class), offset)
	case class.Name == "gprx0":
		return "$x0"
	case !isVector(class):
		return g.define(class.Name, "L%s %%block, %d", g.word(), offset)
	}
	fields, size, part := groups(class)
	var parts []string
	for field := range fields {
		address := g.define("gpr", "ADDI %%block, %d", offset+field*size*slotSize/8)
		loaded := g.define(part, "VL%dRE%d_V %s", size, machinetest.Pick(g.Rand, elementWidths...), address)
		if fields == 1 {
			return g.define(class.Name, "COPY %s", loaded)
		}
		parts = append(parts, fmt.Sprintf("%s, %%subreg.sub_vrm%d_%d", loaded, size, field))
	}
	return g.define(class.Name, "REG_SEQUENCE %s", strings.Join(parts, ", "))
}

func (g *generator) store(register string, class *target.Class, offset int) {
	switch {
	case isFloat(class):
		g.emit("FS%s %s, %%block, %d", floatLetter(class), register, offset)
	case !isVector(class):
		g.emit("S%s %s, %%block, %d", g.word(), register, offset)
	default:
		fields, size, part := groups(class)
		for field := range fields {
			group := register
			if fields > 1 {
				group = g.define(part, "COPY %s.sub_vrm%d_%d", register, size, field)
			}
			g.emit("VS%dR_V %s, %s", size, group, g.define("gpr", "ADDI %%block, %d", offset+field*size*slotSize/8))
		}
	}
}
