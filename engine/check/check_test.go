package check_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/check"
	"foldstep/engine/harness"
	"foldstep/engine/harness/harnesstest"
	"foldstep/engine/lanes"
	"foldstep/engine/seeded"
)

var thorough = check.Options{Effort: check.Thorough}

func worst(t *testing.T, cases *harness.Cases, o check.Options) check.Result {
	t.Helper()
	results := check.Run(t.Context(), cases, o)
	for _, r := range results {
		if r.Verdict == results.Verdict() {
			return r
		}
	}
	t.Fatal("nothing was rewritten")
	return check.Result{}
}

const merge = `
%m:vmv0 = COPY $v0
%old:vrnov0 = COPY $v8
%x:vrnov0 = COPY $v9
%n:gprnox0 = COPY $x10
%new:vrnov0 = PRODUCER
%r:vrnov0 = PseudoVMERGE_VVM_M1 $noreg, %old, %new, %m, %n, 5
$v8 = COPY %r
PseudoRET implicit $v8`

func merging(producer string) string {
	return harnesstest.RISCV(strings.Replace(merge, "PRODUCER", producer, 1))
}

func TestVerdicts(t *testing.T) {
	example := func(name string, changes ...string) string {
		return strings.NewReplacer(changes...).Replace(harnesstest.Read(t, "examples/inputs/"+name))
	}
	const countdown = "tSUBi8 killed $r3, 4"
	for _, c := range []struct {
		name, text, waive string
		want              check.Verdict
		words             string
	}{
		{"fold.mir", merging("PseudoVADD_VI_M1 $noreg, %x, 1, %n, 5, 3"), "", check.Sound, "240 inputs at VLEN 128, 256 and 512"},
		{"agnostic.mir", example("rvv-miscompile.mir"), "", check.Unsound, "Lanes 1, 4 and 5 of %tamed go wrong: lane 1 is 11 before the rewrite, and agnostic"},
		{"masked-load.mir", merging("PseudoVLE32_V_M1_MASK %old, $x11, %m, %n, 5, 1"), "", check.Sound, ""},
		{"load-with-passthru.mir", harnesstest.RISCV("%a:vr = PseudoVLE32_V_M1 %old:vr, $x10, 2, 5, 0\n%b:vr = PseudoVMV_V_V_M1 %old, %a, 2, 5, 0\n$v8 = COPY %b"), "", check.Sound, ""},
		{"flags.mir", merging("PseudoVFDIV_VV_M1_E32 $noreg, %x, %old, 0, %n, 5, 3"), "rvv.vmerge-to-mask/no-fp-exception", check.Unsound, `In $fflags, "raised"`},
		{"dead-flag.mir", merging("PseudoVSADD_VV_M1 $noreg, %x, %x, %n, 5, 3, implicit-def dead $vxsat"), "", check.Sound, ""},
		{"aliasing.mir", example("rvv-merge.mir"), "rvv.vmerge-to-mask/mask-available", check.Unsound, "of %filled"},
		{"uncovered.mir", merging("PseudoVFREC7_V_M1_E32 $noreg, %x, 0, %n, 5, 3"), "rvv.vmerge-to-mask/no-fp-exception", check.Undecided, "PseudoVFREC7_V_M1_E32"},
		{
			"input-replaces-result.mir", harnesstest.RISCV("%a:vr = PseudoVLE32_V_M1 $noreg, $x10, 4, 5, 3\n%b:vr = PseudoVMV_V_V_M1 $noreg, %a, 4, 5, 1\n$v8 = COPY %b"),
			"", check.Sound, "",
		},
		{"loop.mir", example("arm-tail.mir"), "", check.Sound, ""},
		{"live-out.mir", example("arm-live-out.mir"), "lol.tail-predicate/live-out-lanes", check.Unsound, "Lanes 6 and 7 of $q0"},
		{"step.mir", example("arm-tail.mir", countdown, "tSUBi8 killed $r3, 3"), "lol.tail-predicate/count-step", check.Unsound, "The memory at [$r0+44]"},
		{"negative-count.mir", example("arm-tail.mir",
			"$r12 = t2ADDri", "$r3 = tLDRspi $sp, 2, 14, $noreg\n    $r12 = t2ADDri", "successors: %bb.2\n", "successors: %bb.2, %bb.3\n",
			"t2DoLoopStartTP killed $r12, $r3", "t2WhileLoopStartTP killed $r12, $r3, %bb.3, implicit-def dead $cpsr"), "", check.Sound, ""},
		{"lr-live-into-return.mir", example("arm-tail.mir", ", callee-saved-restored: false", ""), "", check.Sound, ""},
		{"poison.ll", example("x86-freeze.ll"), "dag.freeze-push/cannot-create-poison", check.Unsound, "some fixed value before the rewrite, and poison after it"},
		{"environment.ll", example("x86-fpenv.ll"), "", check.Sound, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := worst(t, harnesstest.Cases(t, c.name, c.text, strings.Fields(c.waive)...), thorough)
			if r.Verdict != c.want || !strings.Contains(r.Text, c.words) {
				t.Fatalf("got %s: %s\nwant %s: %s", r.Verdict, r.Text, c.want, c.words)
			}
			if r.Verdict == check.Unsound {
				stillFails(t, r)
			}
		})
	}
}

// stillFails sets a shrunk finding's inputs as a user would, and wants them drawn as wrong.
func stillFails(t interface{ Errorf(string, ...any) }, r check.Result) {
	inputs := lanes.Inputs(r.Case, r.Case.Run(*r.Trial))
	view, err := lanes.Of(r.Case, lanes.Options{VLEN: r.Trial.VLEN, Sets: inputs})
	wrong := view.Has(func(c lanes.Cell) bool { return c.Mark == lanes.Wrong })
	for _, f := range view.Scalars {
		wrong = wrong || f.Mark == lanes.Wrong
	}
	if err != nil || !wrong {
		t.Errorf("%s\nbut nothing is wrong on %q: %v", r.Text, inputs, err)
	}
}

// chain draws a producer and the merges and moves that read it, with any lengths, policies and passthrus.
func chain(t *rapid.T) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }
	vl, passthru := func() string { return pick("%n", "%n", "2", "-1") }, func() string { return pick("$noreg", "%old", "%old", "%x") }
	lines := []string{"%m:vmv0 = COPY $v0", "%old:vrnov0 = COPY $v8", "%x:vrnov0 = COPY $v9", "%n:gprnox0 = COPY $x10", "%p:gpr = COPY $x11"}
	opcode, sources, _ := strings.Cut(pick("PseudoVADD_VV_M1 %x, %old", "PseudoVLE32_V_M1 %p", "PseudoVSLIDE1DOWN_VX_M1 %x, %p"), " ")
	if rapid.Bool().Draw(t, "masked") {
		opcode, sources = opcode+"_MASK", sources+", %m"
	}
	lines = append(lines, fmt.Sprintf("%%v0:vrnov0 = %s %s, %s, %s, 5, %s", opcode, passthru(), sources, vl(), pick("0", "1", "3")))
	last := rapid.IntRange(1, 2).Draw(t, "readers")
	for i := 1; i <= last; i++ {
		lines = append(lines, pick("", "", "SW %n, %p, 4"), pick(
			fmt.Sprintf("%%v%d:vrnov0 = PseudoVMERGE_VVM_M1 %s, %%old, %%v%d, %%m, %s, 5", i, passthru(), i-1, vl()),
			fmt.Sprintf("%%v%d:vrnov0 = PseudoVMV_V_V_M1 %s, %%v%d, %s, 5, %s", i, passthru(), i-1, vl(), pick("0", "1"))))
	}
	return harnesstest.RISCV(strings.Join(lines, "\n") + fmt.Sprintf("\n$v8 = COPY %%v%d\nPseudoRET implicit $v8", last))
}

func TestAFindingOnASliceIsAKnownDefect(outer *testing.T) {
	rewrites := 0
	seeded.Check(outer, func(t *rapid.T) {
		text := chain(t)
		cases := harnesstest.Cases(outer, "chain.mir", text)
		for _, r := range check.Run(outer.Context(), cases, check.Options{}) {
			switch rewrites++; {
			case r.Verdict == check.Sound:
			case r.Verdict == check.Undecided || len(cases.Trace.Steps[r.Step].Explain().Notes) == 0:
				t.Errorf("step %d: %s\n%s", r.Step, r.Text, text)
			default:
				stillFails(t, r)
			}
		}
	})
	if rewrites == 0 {
		outer.Error("nothing was rewritten")
	}
}

func TestTheRulesOwnTestsRaiseNoAlarm(t *testing.T) {
	for _, cases := range harnesstest.All(t, "engine/rules/rvv/testdata/*.mir", "engine/rules/vlopt/testdata/*.mir", "engine/rules/cgp/testdata/*.ll", "engine/rules/combine/testdata/*.ll") {
		for _, r := range check.Run(t.Context(), cases, check.Options{}) {
			if r.Verdict == check.Unsound && len(cases.Trace.Steps[r.Step].Explain().Notes) == 0 {
				t.Errorf("%s, step %d: %s", cases.Trace.Function, r.Step, r.Text)
			}
		}
	}
}

func TestAVLENThatTheCodeIsNotForDecidesNothing(t *testing.T) {
	r := worst(t, harnesstest.Example(t, "rvv-miscompile.mir"), check.Options{VLEN: 64})
	if r.Verdict != check.Undecided || !strings.Contains(r.Text, "a VLEN of 128 or more") {
		t.Errorf("got %s: %s", r.Verdict, r.Text)
	}
}

func TestTheStepsOfALoopShareAResult(t *testing.T) {
	cases := harnesstest.Example(t, "arm-tail.mir")
	results := check.Run(t.Context(), cases, check.Options{})
	if len(results) != 1 || results.At(0) != nil || results.At(results[0].Step+1) != &results[0] {
		t.Errorf("got %+v", results)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if results := check.Run(ctx, harnesstest.Example(t, "rvv-merge.mir"), thorough); len(results) != 0 {
		t.Errorf("got %+v", results)
	}
}
