package arm

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"foldstep/engine/machine/integer"
	"foldstep/engine/target"
)

// generator makes small programs around one opcode, and inputs for them.
type generator struct {
	*rand.Rand
	taken []target.Reg
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) between(least, most int) int { return least + g.IntN(most-least+1) }

// immediates gives, by the first pattern that matches an opcode, the values of its immediate operands.
var immediates = []struct {
	pattern *regexp.Regexp
	values  func(g *generator, o opcode) []int
}{
	{re(`^MVE_VPST`), func(*generator, opcode) []int { return []int{8} }},
	{re(`^MVE_V(CMP|PT)`), func(g *generator, o opcode) []int {
		return []int{8, pick(g, map[string][]int{"i": {0, 1}, "u": {2, 8}, "s": {10, 11, 12, 13}, "f": {0, 1, 10, 11, 12, 13}}[o.kind]...)}
	}},
	{re(`^MVE_V(LDR|STR)|^t2(LDR|STR)D|_P0_`), func(g *generator, _ opcode) []int { return []int{8 * g.between(-8, 8)} }},
	{re(`^MVE_V(MOV|MVN|ORR|BIC)imm`), func(g *generator, o opcode) []int {
		places := map[int][]int{8: {0xe}, 16: {8, 0xa}, 32: {0, 2, 4, 6}, 64: {0x1e}}[o.width]
		return []int{pick(g, places...)<<8 | g.IntN(256)}
	}},
	{re(`^MVE_VMOV_(q_rr|rr_q)`), func(g *generator, _ opcode) []int { return pick(g, []int{2, 0}, []int{3, 1}) }},
	{re(`^MVE_VMOV_`), func(g *generator, o opcode) []int { return []int{g.IntN(vectorBits / o.width)} }},
	{re(`^MVE_V[ID]W?DUP`), func(g *generator, _ opcode) []int { return []int{1 << g.IntN(4)} }},
	{re(`^MVE_VH?CADD|LNi32|^MVE_(SQRSHR|UQRSHL)L`), span(0, 1)},
	{re(`^MVE_VCM(UL|LA)|^t2[SU]XT|^t2(LDR|STR).*s$`), span(0, 3)},
	{re(`^MVE_V.*SHRU?N`), func(g *generator, o opcode) []int { return []int{g.between(1, o.width/2)} }},
	{re(`^MVE_VSHLL`), func(g *generator, o opcode) []int { return []int{g.between(1, o.width-1)} }},
	{re(`^MVE_V(Q?SHLU?_?imm|SLI)`), func(g *generator, o opcode) []int { return []int{g.IntN(o.width)} }},
	{re(`^MVE_|^t2?[AL]SRri`), func(g *generator, o opcode) []int { return []int{g.between(1, o.width)} }},
	{re(`^t2(LDR|STR).*i8$`), span(-64, -1)},
	{re(`^t2(LDR|STR).*_P`), span(-64, 64)},
	{re(`^V(LDR|STR)`), func(g *generator, _ opcode) []int { return []int{g.IntN(2)<<8 | g.IntN(32)} }},
	{re(`^V(TO[SU]H|[SU]HTO)`), span(0, 16)},
	{re(`rs$|^t2MVNs`), func(g *generator, _ opcode) []int { return []int{g.between(1, 31)<<3 | g.between(1, 4)} }},
	{re(`^t2[SU]BFX`), func(g *generator, _ opcode) []int { low := g.IntN(32); return []int{low, g.IntN(32 - low)} }},
	{re(`^t2BF[CI]`), func(g *generator, _ opcode) []int {
		return []int{int(^int32(integer.Ones(g.between(1, 20)) << g.IntN(30)))}
	}},
	{re(`^t2[SU]SAT`), func(g *generator, _ opcode) []int { return []int{g.IntN(32), g.IntN(2)<<5 | g.between(1, 31)} }},
	{re(`^t2CS`), span(0, 13)},
	{re(`^t2M(RS|SR)_M`), span(apsrFlags, apsrFlags)},
	{re(`^t2MOV.*i16`), span(0, 0xffff)},
	{re(`spImm|^tADDrSPi|spi$`), span(4, 4)},
	{re(`i3$`), span(0, 7)},
	{re(`i8$|^FCONST|i12$`), span(0, 255)},
	{re(`^t2(LSL|ROR)ri|^t2PKH|^t2MOVCC(lsl|lsr|asr|ror)|^t[A-Z]|^V`), span(1, 31)},
	{re(`^t2`), func(g *generator, _ opcode) []int {
		return []int{int(int32(g.between(128, 255) * pick(g, 1, 0x10001, 0x1000100, 0x1010101, 1<<24, 1<<g.IntN(24))))}
	}},
}

func re(pattern string) *regexp.Regexp { return regexp.MustCompile(pattern) }

func span(least, most int) func(*generator, opcode) []int {
	return func(g *generator, _ opcode) []int { return []int{g.between(least, most)} }
}

func (g *generator) immediatesOf(name string) []int {
	for _, row := range immediates {
		if row.pattern.MatchString(name) {
			values := row.values(g, opcodes()[name])
			if strings.HasPrefix(name, "MVE_VCMP") {
				return values[1:]
			}
			if name == "MVE_VMOVimmi32" || name == "MVE_VMVNimmi32" {
				values[0] = values[0]&0xff | pick(g, values[0]>>8, 0xc, 0xd)<<8
			}
			return values
		}
	}
	return nil
}

// register chooses one that the instruction does not have yet. $r12 is kept for the code around it.
func (g *generator) register(class string) string {
	names, table := "$r{0,1,2,3,4,5,6,7}", target.For(target.ARM)
	switch class {
	case "vccr":
		return "$vpr"
	case "gprlr":
		return "$lr"
	case "gprsp":
		return "$sp"
	case "tgpreven":
		names = "$r{0,2,4,6,8,10}"
	case "tgprodd":
		names = "$r{1,3,5,7,9,11}"
	case "mqpr":
		names = "$q{0,1,2,3,4,5,6,7}"
	case "mqqpr":
		names = "$q0_q1 $q3_q4 $q6_q7"
	case "mqqqqpr":
		names = "$q0_q1_q2_q3 $q3_q4_q5_q6"
	case "dpr":
		names = "$d{0,1,2,7,15}"
	case "spr", "hpr":
		names = "$s{0,1,2,3,6,17,31}"
	}
	for {
		name := pick(g, expand(names)...)
		if r, _ := table.Reg(name[1:]); !slices.Contains(g.taken, r) {
			g.taken = append(g.taken, r)
			return name
		}
	}
}

// setting is what an instruction is to run under.
type setting struct {
	condition int
	slot      int // in a VPT block: 1 for then, 2 for else
}

func (g *generator) instruction(name string, under setting) string {
	desc, values := target.For(target.ARM).Opcode(name), g.immediatesOf(name)
	g.taken = nil
	var operands []string
	for i := 0; i < len(desc.Operands); i = len(operands) {
		switch op := desc.Operands[i]; {
		case desc.MVE != nil && i == desc.MVE.Predicate:
			operands = append(operands, fmt.Sprint(under.slot), either(under.slot != 0 || name == "MVE_VPSEL", "$vpr", "$noreg"), "$noreg")
		case op.Condition:
			operands = append(operands, fmt.Sprint(under.condition), either(under.condition != always, "$cpsr", "$noreg"))
		case op.OptionalDef && i < desc.Results: // a 16-bit instruction sets the flags outside an IT block only
			operands = append(operands, either(under.condition == always, "def $cpsr", "$noreg"))
		case op.OptionalDef:
			operands = append(operands, pick(g, "def $cpsr", "$noreg"))
		case op.TiedTo >= 0:
			operands = append(operands, strings.TrimPrefix(operands[op.TiedTo], "def "))
		case desc.Is(target.Variadic) && i == len(desc.Operands)-1:
			operands = append(operands, registerList(name, desc.Is(target.MayLoad))...)
		case op.Class == nil:
			operands = append(operands, fmt.Sprint(values[0]))
			values = values[1:]
		default:
			operands = append(operands, either(i < desc.Results, "def ", "")+g.operand(name, i, op.Class.Name))
		}
	}
	return name + " " + strings.Join(append(operands, implicitOperands(desc)...), ", ")
}

// operand keeps to the encodings that leave no choice of register.
func (g *generator) operand(name string, i int, class string) string {
	switch {
	case i == 1 && (name == "tLDRspi" || name == "tSTRspi"):
		return "$sp"
	case name == "VMOVRRS" && i >= 2, name == "VMOVSRR" && i < 2:
		return fmt.Sprint("$s", 3+i%2)
	case name == "tADDrSP" && i != 1:
		return "$r2"
	case name == "tLDMIA":
		return "$r3"
	case strings.Contains(name, "LDM") || strings.Contains(name, "STM"):
		return "$r0"
	}
	return g.register(class)
}

func registerList(name string, loads bool) []string {
	list := "$r{1,3,4}"
	if name[0] == 'V' {
		list = "$" + strings.ToLower(name[4:5]) + "{3,4,5}"
	}
	names := expand(list)
	for i := range names {
		names[i] = either(loads, "def ", "") + names[i]
	}
	return names
}

func implicitOperands(desc *target.Opcode) (operands []string) {
	for _, r := range desc.ImplicitDefs {
		operands = append(operands, "implicit-def $"+target.For(target.ARM).RegName(r))
	}
	for _, r := range desc.ImplicitUses {
		operands = append(operands, "implicit $"+target.For(target.ARM).RegName(r))
	}
	return operands
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// The surroundings of an instruction, as bits.
const (
	predicated = 1 << iota // in an IT or VPT block
	inTail
)

// program has the instruction in its surroundings, or is empty if it cannot stand there.
func (g *generator) program(name string, surroundings int) []string {
	desc, free := target.For(target.ARM).Opcode(name), setting{condition: always}
	maskable := desc.MVE != nil && desc.MVE.Predicate >= 0
	opens := strings.HasPrefix(name, "MVE_VPT") || name == "MVE_VPST"
	var lines []string
	switch {
	case opens:
		lines = g.block(g.instruction(name, free), "MVE_VADDi8", "MVE_VCMPu16", "MVE_VLDRBU8")
	case surroundings&predicated == 0:
		lines = []string{g.instruction(name, free)}
	case maskable:
		lines = g.block(g.instruction("MVE_VPST", free), name)
	case slices.ContainsFunc(desc.Operands, func(op target.Operand) bool { return op.Condition }) && opcodes()[name].width != 16:
		condition := g.IntN(always)
		lines = []string{fmt.Sprintf("t2IT %d, 8, implicit-def $itstate", condition), g.instruction(name, setting{condition: condition})}
	}
	switch {
	case surroundings&inTail == 0:
		return lines
	case maskable || opens:
		return slices.Concat([]string{fmt.Sprintf("$lr = MVE_DLSTP_%d $r12", 8<<g.IntN(4))}, lines, []string{"MVE_LCTP 14, $noreg"})
	}
	return nil
}

// branching has a branch over an addition, or at the end of a loop around one.
func (g *generator) branching(name string) []string {
	const work = "$q0 = MVE_VADDi8 $q0, $q1, 0, $noreg, $noreg, $q0"
	switch name {
	case "t2LEUpdate":
		return []string{"$lr = t2DLS $r0", "bb.1:", work, "$lr = t2LEUpdate $lr, %bb.1", "bb.2:"}
	case "MVE_LETP":
		return []string{"$lr = MVE_DLSTP_16 $r0", "bb.1:", work, "$lr = MVE_LETP $lr, %bb.1", "bb.2:"}
	case "t2LE":
		return []string{"$r0 = t2ANDri $r0, 3, 14, $noreg, $noreg", "bb.1:", "tCBZ $r0, %bb.3", "bb.2:", work,
			"$r0 = t2SUBri $r0, 1, 14, $noreg, $noreg", "t2LE %bb.1", "bb.3:"}
	}
	branch := "$lr = " + name + " $r0, %bb.2"
	switch {
	case strings.HasSuffix(name, "B"):
		branch = name + " %bb.2, 14, $noreg"
	case strings.HasSuffix(name, "Bcc"):
		branch = fmt.Sprintf("%s %%bb.2, %d, $cpsr", name, g.IntN(always))
	case strings.HasPrefix(name, "tCB"):
		branch = name + " $r0, %bb.2"
	}
	return []string{"$r0 = t2ANDri $r0, 1, 14, $noreg, $noreg", branch, "bb.1:", work, "bb.2:"}
}

// block gives a head a random mask. The first opcode is its last member, and the others may come before that.
func (g *generator) block(head string, names ...string) []string {
	size, mask := g.between(1, 4), 0
	lines := []string{head}
	for i := range size {
		slot, name := 1+min(i, g.IntN(2)), names[0]
		mask |= (slot - 1) << (4 - i)
		if i < size-1 {
			name = pick(g, append([]string{"MVE_VADDVu8acc"}, names[1:]...)...)
		}
		line := g.instruction(name, setting{always, slot})
		if name == "MVE_VADDVu8acc" { // it must not spoil a pointer
			line = fmt.Sprintf("$r12 = MVE_VADDVu8acc $r12, $q0, %d, $vpr, $noreg", slot)
		}
		lines = append(lines, line)
	}
	lines[0] = strings.Replace(head, " 8,", fmt.Sprintf(" %d,", mask|1<<(4-size)), 1)
	return lines
}
