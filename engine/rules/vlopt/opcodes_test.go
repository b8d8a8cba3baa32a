package vlopt_test

import (
	"flag"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"foldstep/engine/mir"
	"foldstep/engine/rules/ruletest"
	"foldstep/engine/target"
)

var everyOpcode = flag.Bool("every-opcode", false, "hold every vector instruction against llc, not a sample")

// Each instruction is put between producers and a reader of every element width, so llc reveals which widths it takes the operands to have.
func TestOpcodeFactsAreThoseOfLLC(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := "# RUN: llc -mtriple=riscv64 -mattr=+v -run-pass=riscv-vl-optimizer %s -o -\n"
	var functions []string
	for _, op := range representatives(random) {
		if *everyOpcode || random.IntN(12) == 0 {
			for _, width := range []int{0, 3, 4, 5, 6} {
				functions = append(functions, sandwich(op, width, false), sandwich(op, width, true))
			}
		}
	}
	file := ruletest.Open(t, "opcodes.mir", text+strings.Join(functions, ""))
	applied := 0
	for _, traced := range file.Traces {
		tally := traced.Tally()
		applied += tally.Applied
		if tally.Unknown > 0 {
			t.Errorf("%s is beyond the model", traced.Function)
		}
	}
	t.Logf("%d functions, %d instructions shortened", len(functions), applied)
	if applied == 0 {
		t.Error("nothing was shortened")
	}
	file.AgreeWithLLC(t)
}

// representatives picks one pseudo for each real instruction, masked and not, tied and not.
func representatives(random *rand.Rand) (picked []*target.Opcode) {
	table := target.For(target.RISCV)
	names, seen := table.OpcodeNames(), map[string]bool{}
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	matrix := regexp.MustCompile(`^SF_(MM|VT|V[LS]TE|VSET)`) // these have operands that the table does not describe
	for _, name := range names {
		op := table.Opcode(name)
		if op.Vector == nil || op.Vector.Base == "" || matrix.MatchString(op.Vector.Base) {
			continue
		}
		if kind := fmt.Sprint(op.Vector.Base, op.Vector.Mask >= 0, strings.HasSuffix(name, "_TIED")); !seen[kind] {
			seen[kind] = true
			picked = append(picked, op)
		}
	}
	return picked
}

var widthInName = regexp.MustCompile(`_E(\d+)|^PseudoV[LS]S?(?:SEG\d)?E(\d+)`)

func sewOf(op *target.Opcode) int {
	if found := widthInName.FindStringSubmatch(op.Name); found != nil {
		n, _ := strconv.Atoi(found[1] + found[2])
		return bits.TrailingZeros(uint(n))
	}
	switch {
	case regexp.MustCompile(`_B\d+`).MatchString(op.Name):
		return 0
	case strings.Contains(op.Name, "EXT_VF"):
		return 6
	}
	return 4
}

// sandwich is a function around one instruction. It runs at VLMAX above a short reader, or is short itself.
func sandwich(op *target.Opcode, width int, short bool) string {
	v, sew := op.Vector, sewOf(op)
	var body, results, operands []string
	// groupOf gives the suffix and the class of a pseudo that works on a register of this class, at the width.
	groupOf := func(class *target.Class) (suffix, wholeClass string) {
		ratio := max(sew, 3) - v.LMUL
		switch group := bits.TrailingZeros(uint(class.Bits / 64)); {
		case !strings.HasPrefix(class.Name, "v") || regexp.MustCompile(`^vrn\d`).MatchString(class.Name):
			return "", ""
		case group > 0 && width > 0:
			return strings.ToUpper(mir.GroupName(group)), "vr" + mir.GroupName(group)
		case group > 0:
			return "", ""
		case width == 0:
			return fmt.Sprint("B", 1<<min(ratio, 6)), "vr"
		}
		return strings.ToUpper(mir.GroupName(max(-3, min(0, width-ratio)))), "vr"
	}
	for i, slot := range op.Operands {
		name := fmt.Sprintf("%%o%d", i)
		switch {
		case i < op.Results:
			results = append(results, map[bool]string{true: "early-clobber "}[slot.EarlyClobber]+name+":"+slot.Class.Name)
			continue
		case i == v.VL:
			name = map[bool]string{true: "%n", false: "-1"}[short]
		case i == v.SEW:
			name = fmt.Sprint(sew)
		case slot.Class == nil:
			name = "1"
		default:
			switch suffix, class := groupOf(slot.Class); {
			case suffix == "":
				body = append(body, fmt.Sprintf("%s:%s = IMPLICIT_DEF", name, slot.Class.Name))
			case width == 0:
				body = append(body, fmt.Sprintf("%%p%d:vr = PseudoVMSET_M_%s -1, 0", i, suffix), fmt.Sprintf("%s:%s = COPY %%p%d", name, slot.Class.Name, i))
			default:
				body = append(body, fmt.Sprintf("%%p%d:%s = PseudoVID_V_%s $noreg, -1, %d, 3", i, class, suffix, width),
					fmt.Sprintf("%s:%s = COPY %%p%d", name, slot.Class.Name, i))
			}
		}
		operands = append(operands, name)
	}
	for flag, registers := range map[string][]target.Reg{"implicit $": op.ImplicitUses, "implicit-def dead $": op.ImplicitDefs} {
		for _, r := range registers {
			operands = append(operands, flag+target.For(target.RISCV).RegName(r))
		}
	}
	line := "nofpexcept " + op.Name + " " + strings.Join(operands, ", ")
	if len(results) > 0 {
		line = strings.Join(results, ", ") + " = " + line
	}
	body = append(body, line)
	if len(results) > 0 {
		switch suffix, class := groupOf(op.Operands[0].Class); {
		case suffix == "":
		case width == 0:
			body = append(body, fmt.Sprintf("%%count:gpr = PseudoVCPOP_M_%s %%o0, %%n, 0", suffix))
		default:
			body = append(body, fmt.Sprintf("%%sum:%s = PseudoVADD_VI_%s $noreg, %%o0, 1, %%n, %d, 3", class, suffix, width),
				fmt.Sprintf("$v8%s = COPY %%sum", strings.TrimPrefix(class, "vr")))
		}
	}
	return fmt.Sprintf("---\nname: %s.%d.%t\nbody: |\n  bb.0:\n    %%n:gprnox0 = COPY $x10\n    %s\n...\n", op.Name, width, short, strings.Join(body, "\n    "))
}
