package run_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/machine"
	"foldstep/engine/machine/machinetest"
	"foldstep/engine/machine/riscv"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

var hooks = riscv.Hart{XLEN: 64, VLEN: 64}.Target()

const header = `constants:
  - { id: 0, value: '<2 x float> <float 1.000000e+00, float 0xC000000000000000>' }
  - { id: 1, value: '[2 x i32] zeroinitializer' }
  - { id: 2, value: 'blockaddress(@f, %a)' }
`

func function(t *testing.T, body string) *mir.Function {
	return machinetest.Function(t, target.Settings{Triple: "riscv64"}, header, body)
}

// start returns a machine whose inputs are 3 in every lane.
func start(f *mir.Function) *run.Machine {
	return run.New(hooks, f, machine.NewState(1), func(_ string, shape machine.Shape) machine.Vector {
		return machine.Splat(shape.Width, shape.Lanes, machine.Of(3))
	})
}

const loop = `%n:gpr = COPY $x10
%zero:gpr = COPY $x0
bb.1:
%i:gpr = PHI %n, %bb.0, %next, %bb.1
%sum:gpr = PHI %zero, %bb.0, %r, %bb.1
%r:gpr = ADD %sum, %i
%next:gpr = ADDI %i, -1
BNE %next, $x0, %bb.1
bb.2:
bb.3:
$x10 = COPY %r`

func TestResults(t *testing.T) {
	const call = "PseudoCALL @g, csr_ilp32d_lp64d, implicit-def dead $x1, implicit $x10, implicit-def $x10\n"
	for _, c := range []struct{ body, want string }{
		{loop, "i64: 6"},
		{"ADJCALLSTACKDOWN 16, 0\n%a:gpr = COPY $x2\nADJCALLSTACKUP 16, 0\n%r:gpr = SUB %a, $x2", "i64: -16"},
		{"%r:gpr = IMPLICIT_DEF", "i64: ?"},
		{"%r:gpr = COPY undef $x10", "i64: ?"},
		{"$x0 = ADDI $x0, 1\n%r:gpr = COPY $x0", "i64: 0"},
		{"%u:vrm2 = IMPLICIT_DEF\n%r:vrm2 = INSERT_SUBREG %u, $v8, %subreg.sub_vrm1_1", "i64: ? 3"},
		{"%r:vrn3m1 = REG_SEQUENCE $v8, %subreg.sub_vrm1_0, $v9, %subreg.sub_vrm1_2", "i64: 3 ? 3"},
		{"undef %r.sub_vrm1_1:vrm2 = COPY $v8", "i64: ? 3"},
		{"BUNDLE implicit-def $x5 {\n$x5 = ADDI $x0, 4\n}\n%r:gpr = COPY $x5", "i64: 4"},
		{"%a:gpr = PseudoLLA %const.0\n%r:gpr = LD %a, 0", fmt.Sprint("i64: ", 0x3f800000-1<<62)},
		{"%a:gpr = PseudoLLA %const.1\n%r:gpr = LD %a, 0", "i64: 0"},
		{"%a:gpr = PseudoLLA %const.2\n%r:gpr = LD %a, 0", "i64: #"},
		{"%a:gpr = CLMUL $x10, $x10\n%r:gpr = LD %a, 0", "i64: #"},
		{"$x10 = ADDI $x0, 9\n" + call + "%r:gpr = COPY $x10", "i64: 3"},
		{"$x9 = ADDI $x0, 9\n" + call + "%r:gpr = COPY $x9", "i64: 9"},
		{"$x5 = ADDI $x0, 9\n" + call + "%r:gpr = COPY $x5", "i64: ?"},
	} {
		m := start(function(t, c.body+"\nPseudoRET"))
		if halt := m.RunFunction(); halt != nil || m.Register("%r").String() != c.want {
			t.Errorf("%s\ngives %s and halt %v, want %s", c.body, m.Register("%r"), halt, c.want)
		}
	}
}

func TestHalts(t *testing.T) {
	for _, c := range []struct {
		body   string
		ending machine.Ending
		reason string
	}{
		{"PseudoBR %bb.0", machine.OutOfSteps, "still running after 100000 instructions"},
		{"BEQ undef $x5, $x0, %bb.0", machine.UndefinedBehaviour, "the condition is undefined"},
		{"%a:gpr = CLMUL $x10, $x10\nSD %a, %a, 0", machine.CannotTell, "the address depends on CLMUL, which is not covered"},
		{"%a:gpr = AMOADD_W $x10, $x11", machine.CannotTell, "the AMOADD_W on line 9 is not covered"},
	} {
		if halt := start(function(t, c.body)).RunFunction(); halt == nil || halt.Ending != c.ending || !strings.Contains(halt.Reason, c.reason) {
			t.Errorf("%s\nhalts with %v, want %q", c.body, halt, c.reason)
		}
	}
}

func TestPartsOfAFunction(t *testing.T) {
	f := function(t, loop+"\nPseudoRET implicit $x10")
	whole, looped, sliced := start(f), start(f), start(f)
	machinetest.Finish(t, whole.RunFunction())
	machinetest.Finish(t, looped.RunBlocks(f.Blocks[1]))
	machinetest.Finish(t, sliced.RunSlice(slices.Collect(f.Blocks[1].Instrs())))
	got := fmt.Sprint(whole.Returned, looped.Register("%r"), looped.Next.Block, sliced.Register("%r"))
	if want := "[$x10] i64: 9 %bb.3 i64: 6"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCloneGoesOnAlone(t *testing.T) {
	m := start(function(t, loop+"\nPseudoRET"))
	m.Enter(m.Function.Blocks[0], nil)
	machinetest.Finish(t, m.RunWhile(func(in *mir.Instr) bool { return in.Opcode != "BNE" }))
	clone := m.Clone()
	machinetest.Finish(t, clone.RunWhile(func(*mir.Instr) bool { return true }))
	if got := fmt.Sprint(m.Register("%r"), clone.Register("%r")); got != "i64: 3 i64: 6" {
		t.Errorf("the two hold %s", got)
	}
}

func TestSurveyLooksThroughCopies(t *testing.T) {
	f := function(t, `%base:gpr = COPY $x10
%n:gpr = COPY $x11
%mask:vmv0 = COPY $v0
%data:vrm2 = COPY $v8m2
%p:gpr = ADD %base, $x12
%len:gprnox0 = ADDI %n, -1
%sum:vrm2 = PseudoVFADD_VFPR32_M2_E32_MASK $noreg, %data, $f10_f, %mask, 0, %len, 5, 3
PseudoVSE32_V_M2 %sum, %p, %len, 5
PseudoCALL @g, csr_ilp32d_lp64d, implicit-def $x10
%x:gpr = LW $x10, 0`)
	survey := run.Survey(hooks, f, slices.Collect(f.Instrs()))
	want := "[{$x10 {pointer 64 1}} {$x11 {length 64 1}} {$v0 {mask 1 64}} {$v8 {float 32 2}} {$v9 {float 32 2}} " +
		"{$x12 {index 64 1}} {$f10_d {float 32 2}} {$x10 from @g {pointer 64 1}}]"
	if got := fmt.Sprint(survey); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	m := start(f)
	m.Inputs = run.Informed(m.Inputs, survey)
	if got := m.Register("$v9").String(); got != "i32: 3 3" {
		t.Errorf("$v9 was asked for as %s", got)
	}
}
