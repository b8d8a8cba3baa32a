package arm

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// plainInputs puts 6 in a general register, and counts from 1 in the lanes of a vector.
func plainInputs(_ string, shape machine.Shape) machine.Vector {
	return machine.Build(shape.Width, shape.Lanes, func(i int) machine.Lane {
		switch {
		case shape.Use == machine.Control:
			return zero
		case shape.Lanes == 1:
			return machine.Of(6)
		}
		return machine.Of(uint64(i+1)).Field(0, shape.Width)
	})
}

func start(t *testing.T, header, body string) *run.Machine {
	t.Helper()
	text := "---\nname: f\n" + header + "\nbody: |\n  bb.0:\n" + strings.ReplaceAll(body, "\t", "  ") + "\n    tBX_RET 14, $noreg\n...\n"
	return run.New(New(), parse(t, text)[0], machine.NewState(0), plainInputs)
}

func TestResults(t *testing.T) {
	const jumpTable = "jumpTable: {kind: inline, entries: [{id: 0, blocks: ['%bb.1', '%bb.2']}]}"
	for name, c := range map[string]struct{ header, body, register, want string }{
		"a virtual mask needs no VPT block": {"", `
			%n:rgpr = t2MOVi 3, 14, $noreg, $noreg
			%mask:vccr = MVE_VCTP32 %n, 0, $noreg, $noreg
			%old:mqpr = MVE_VMOVimmi32 9, 0, $noreg, $noreg, undef %old
			%sum:mqpr = MVE_VADDi32 $q0, $q0, 1, %mask, $noreg, %old`, "%sum", "i32: 2 4 6 9"},
		"masked-off lanes may be declared undefined": {"", `
			$r0 = t2MOVi 1, 14, $noreg, $noreg
			$vpr = MVE_VCTP32 $r0, 0, $noreg, $noreg
			MVE_VPST 8, implicit $vpr
			$q1 = MVE_VADDi32 $q0, $q0, 1, $vpr, $noreg, undef $q1`, "$q1", "i32: 2 ? ? ?"},
		"tail lanes keep what the register held": {"", `
			$r0 = t2MOVi 1, 14, $noreg, $noreg
			$lr = MVE_DLSTP_32 $r0
			$q1 = MVE_VADDi32 $q0, $q0, 0, $noreg, $noreg, undef $q1`, "$q1", "i32: 2 2 3 4"},
		"a bundle runs its members": {"", `
			$r0 = t2MOVi 2, 14, $noreg, $noreg
			$vpr = MVE_VCTP32 $r0, 0, $noreg, $noreg
			BUNDLE implicit-def $q1, implicit $vpr {
				MVE_VPST 12, implicit $vpr
				$q1 = MVE_VDUP32 $r0, 1, $vpr, $noreg, $q1
				$q1 = MVE_VDUP32 $r1, 2, $vpr, $noreg, internal $q1
			}`, "$q1", "i32: 2 2 6 6"},
		"a failed condition keeps the tied value": {"", `
			%kept:rgpr = t2MOVi 40, 14, $noreg, $noreg
			%same:rgpr = t2MOVCCi %kept, 1, 0, $cpsr
			%sum:rgpr = t2ADDri $r0, 1, 0, $cpsr, $noreg, implicit %same(tied-def 0)`, "%sum", "i32: 40"},
		"subregisters": {"", `
			%v:mqpr = MVE_VADDi32 $q0, $q0, 0, $noreg, $noreg, undef %v
			%pair:mqqpr = REG_SEQUENCE $q1, %subreg.qsub_0, %v, %subreg.qsub_1
			%top:dpr = COPY %pair.dsub_3`, "%top", "i32: 6 8"},
		"a constant through its address": {"constants: [{id: 0, value: '<4 x i32> <i32 5, i32 6, i32 7, i32 8>'}]", `
			$r0 = t2LEApcrel %const.0, 14, $noreg
			$q0 = MVE_VLDRWU32 $r0, 0, 0, $noreg, $noreg
			$s1 = VLDRS %const.0, 3, 14, $noreg
			$r1 = t2LDRpci %const.0, 14, $noreg
			$s2 = VMOVSR $r1, 14, $noreg`, "$q0", "i32: 5 8 5 8"},
		"the halves of a symbol": {"", `
			$r0 = t2MOVi16 target-flags(arm-lo16) &table + 4, 14, $noreg
			$r0 = t2MOVTi16 $r0, target-flags(arm-hi16) &table + 4, 14, $noreg
			$r1 = t2MOVi32imm &table
			$r0 = t2SUBrr $r0, $r1, 14, $noreg, $noreg`, "$r0", "i32: 4"},
		"a jump table": {jumpTable, `
			$r1 = t2MOVi 1, 14, $noreg, $noreg
			$r2 = t2LEApcrelJT %jump-table.0, 14, $noreg
			t2BR_JT $r2, $r1, %jump-table.0
	bb.1:
			$r1 = t2MOVi 50, 14, $noreg, $noreg
	bb.2:`, "$r1", "i32: 1"},
		"a call keeps the upper vectors only": {"", `
			$q3 = MVE_VDUP32 $r0, 0, $noreg, $noreg, undef $q3
			$q4 = MQPRCopy $q3
			tBL 14, $noreg, &g, csr_aapcs, implicit-def dead $lr, implicit $sp`, "$q3_q4", "i32: ? ? ? ? 6 6 6 6"},
		"an opcode that is not covered taints only the lanes that it reaches": {"", `
			$q1 = MVE_VMULLBp8 $q0, $q0, 0, $noreg, $noreg, undef $q1
			$r0 = t2MOVi 2, 14, $noreg, $noreg
			$vpr = MVE_VCTP32 $r0, 0, $noreg, $noreg
			$q2 = MVE_VPSEL $q1, $q3, 0, $vpr, $noreg`, "$q2", "i32: # # 3 4"},
	} {
		m := start(t, c.header, c.body)
		if halt := m.RunFunction(); halt != nil {
			t.Errorf("%s: %v", name, halt)
		} else if got := m.Register(c.register).As(wordBits).String(); got != c.want {
			t.Errorf("%s: %s is %s, want %s", name, c.register, got, c.want)
		}
	}
}

const copyLoop = `
		$lr = MVE_DLSTP_32 $r2
	bb.1:
		$r1, $q0 = MVE_VLDRWU32_post $r1, 16, 0, $noreg, $noreg
		MVE_VPTv4s32r 8, $q1, $r3, 11, implicit-def $vpr
		$q2 = MVE_VADDf32 $q2, $q0, 1, $vpr, $noreg, $q2
		$lr = MVE_LETP $lr, %bb.1
	bb.2:`

func TestEachIterationShowsItsLanes(t *testing.T) {
	m := start(t, "", copyLoop)
	m.SetRegister("$q1", machine.Values(32, 9, 1, 9, 1))
	var seen []string
	m.Hook = func(s *run.Step) {
		for _, op := range s.Operands {
			if op.Written && op.Name == "$q2" {
				lanes := op.Value.Lanes
				seen = append(seen, fmt.Sprintf("%d %s [%s %s %s]", s.Layout.VL, s.Layout.Mask, lanes[0].Role, lanes[1].Role, lanes[2].Role))
			}
		}
	}
	want := []string{"4 i1: 0 1 0 1 [masked off active masked off]", "2 i1: 0 1 0 0 [masked off active tail]"}
	if halt := m.RunFunction(); halt != nil || !slices.Equal(seen, want) {
		t.Errorf("saw %q and halted with %v, want %q", seen, halt, want)
	}
}

func TestSurveyTellsWhatInputsAreFor(t *testing.T) {
	f := start(t, "", copyLoop).Function
	var got []string
	for _, input := range run.Survey(New(), f, slices.Collect(f.Instrs())) {
		got = append(got, fmt.Sprint(input.Name, " ", input.Shape.Use))
	}
	if want := "$r2 length, $r1 pointer, $q1 integer, $r3 integer, $q2 float, $fpscr control"; strings.Join(got, ", ") != want {
		t.Errorf("the inputs are %q, want %s", got, want)
	}
}

func TestOnlyExceptionsThatMatterAreSticky(t *testing.T) {
	for flag, want := range map[string]uint64{"": 1 << 1, "nofpexcept": 0} {
		m := start(t, "", "\t\t$s1 = VMOVSR $zr, 14, $noreg\n\t\t$s0 = "+flag+" VDIVS $s0, $s1, 14, $noreg")
		if halt := m.RunFunction(); halt != nil {
			t.Fatal(halt)
		}
		if status, sticky := m.Register("$fpscr").Lane(0), m.State.Sticky["$fpscr"]; status.Bits != 1<<1 || sticky.Bits != want {
			t.Errorf("with %q FPSCR is %#x and the sticky flags are %#x", flag, status.Bits, sticky.Bits)
		}
	}
}

// Any operands that the reader lets through must give a result, an unknown one or a halt.
func TestOddOperandsDoNotPanic(t *testing.T) {
	g, f := newGenerator(), start(t, "", "").Function
	registers := expand("$r0 $r1 $lr $q0 $q0_q1 $s1 $d1 $vpr $cpsr $noreg $fpexc %unknown")
	for _, name := range slices.Sorted(maps.Keys(opcodes())) {
		for range 20 {
			in := &mir.Instr{Opcode: name, Desc: f.Target.Opcode(name)}
			for i, slot := range in.Desc.Operands {
				op := mir.Imm(pick[int64](g, 0, 1, -1, 14, 14, 33, 1<<40, g.Int64()))
				if slot.Kind == target.RegisterOperand || i < in.Desc.Results {
					op = mir.Use(f.Register(pick(g, registers...)), 0)
				}
				if i < in.Desc.Results {
					op.Flags = mir.Def
				}
				in.Operands = append(in.Operands, op)
			}
			m := run.New(New(), f, machine.NewState(0), pick(g, nil, plainInputs))
			if s := m.Execute(in); !s.Covered && !slices.Contains(m.Uncovered, name) {
				t.Errorf("%s was given up but not named", in)
			}
		}
	}
}
