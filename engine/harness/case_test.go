package harness_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/harness"
	"foldstep/engine/harness/harnesstest"
	"foldstep/engine/machine"
	"foldstep/engine/seeded"
	"foldstep/engine/trace"
)

func allCases(t *testing.T) (byStep []*harness.Case) {
	for _, cases := range harnesstest.All(t, "examples/inputs/*", "engine/rules/rvv/testdata/*.mir", "engine/rules/cgp/testdata/*.ll", "engine/rules/combine/testdata/*.ll") {
		for i, step := range cases.Trace.Steps {
			switch s := cases.At(i); {
			case s != nil:
				byStep = append(byStep, s)
			case step.Kind == trace.Decision:
				t.Errorf("step %d of %s has no case", i, cases.Trace.Function)
			}
		}
	}
	return byStep
}

// Equal trials give equal runs, so a rewrite that changes nothing is never a finding.
func TestASideRefinesItself(t *testing.T) {
	byStep := allCases(t)
	seeded.Check(t, func(t *rapid.T) {
		for range 10 {
			s := byStep[int(rapid.Uint64().Draw(t, "case")*0x9e3779b97f4a7c15>>32)%len(byStep)]
			trial := harness.Trial{
				VLEN: s.VLEN(0), Seed: rapid.Uint64().Draw(t, "seed"), Style: harness.Style(rapid.IntRange(0, 3).Draw(t, "style")),
				Length: rapid.IntRange(0, 20).Draw(t, "length"), Alias: rapid.Bool().Draw(t, "alias"), Poison: rapid.Bool().Draw(t, "poison"),
			}
			a, b := s.Run(trial), s.Watch(trial)
			if !reflect.DeepEqual(a.Inputs, b.Inputs) || !reflect.DeepEqual(a.Before.Halt, b.Before.Halt) {
				t.Fatalf("two takes of one trial differ: %v and %v", a.Inputs, b.Inputs)
			}
			same := harness.Result{Before: a.Before, After: b.Before}
			if same.Comparable() && same.Difference().Verdict == machine.Differs {
				t.Fatalf("a run does not refine itself: %+v", same.Difference())
			}
		}
	})
}

func TestExampleInputsShowTheTail(t *testing.T) {
	merge := harnesstest.Of(t, harnesstest.Example(t, "rvv-merge.mir"), "%lifted")
	events := merge.Watch(merge.ExampleInput(128)).Before.Events
	l := events[len(events)-1].Layout
	if body := l.Mask.View(0, 1, l.VL).String(); l.VL != 6 || l.Lanes != 8 || !strings.Contains(body, " 0") || !strings.Contains(body, " 1") {
		t.Errorf("the merge has vl %d of %d and the mask %s, want a tail and a mixed mask", l.VL, l.Lanes, body)
	}
	if gain, _ := merge.Slot(merge.ExampleInput(128), "%gain"); gain.Lane(0).Bits <= 1 {
		t.Errorf("a gain of %s hides the add", gain.Vector)
	}
	loop := harnesstest.Of(t, harnesstest.Example(t, "arm-tail.mir"), "lol.tail-predicate")
	result := loop.Run(loop.ExampleInput(128))
	if written := slices.Collect(result.After.State.Memory.Written()); result.After.Iterations != 3 || len(written) != 8+11*4 {
		t.Errorf("the loop writes %d bytes in %d iterations, want a push and 11 words in 3", len(written), result.After.Iterations)
	}
}

func TestWhatAPushStoresIsNoPointer(t *testing.T) {
	loop := harnesstest.Of(t, harnesstest.Example(t, "arm-tail.mir"), "lol.tail-predicate")
	var pointers []string
	for _, input := range loop.Run(loop.ExampleInput(128)).Inputs {
		if input.Use == machine.Pointer {
			pointers = append(pointers, input.Name)
		}
	}
	if slices.Sort(pointers); !slices.Equal(pointers, []string{"$r0", "$r1"}) {
		t.Errorf("the pointers are %v", pointers)
	}
}

func TestASliceDoesNotGrowWithItsFunction(t *testing.T) {
	size := func(padding int) int {
		body := "%a:vrnov0 = COPY $v8\n%m:vmv0 = COPY $v0\n%sum:vrnov0 = PseudoVADD_VI_M1 $noreg, %a, 1, 3, 5, 3\n" +
			strings.Repeat("SW $x11, $x10, 0\n", padding) + "%r:vrnov0 = PseudoVMERGE_VVM_M1 $noreg, %a, %sum, %m, 3, 5\n$v8 = COPY %r"
		s := harnesstest.Of(t, harnesstest.Cases(t, "f.mir", harnesstest.RISCV(body)), "rvv.vmerge-to-mask")
		return s.Run(s.ExampleInput(128)).Work()
	}
	if small, large := size(1), size(500); small != large {
		t.Errorf("the work goes from %d to %d", small, large)
	}
}

func TestDebugInstructionsChangeNoRun(t *testing.T) {
	work := func(text string) int {
		s := harnesstest.Of(t, harnesstest.Cases(t, "f.mir", text), "lol.tail-predicate")
		return s.Run(s.ExampleInput(128)).Work()
	}
	text := harnesstest.Read(t, "examples/inputs/arm-tail.mir")
	noisy := strings.Replace(text, "    $vpr = ", strings.Repeat("    DBG_VALUE $r2, $noreg\n", 9000)+"    $vpr = ", 1)
	if plain, debugged := work(text), work(noisy); plain != debugged {
		t.Errorf("the work goes from %d to %d", plain, debugged)
	}
}

func TestRunsAreBounded(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"instructions": {"PseudoBR %bb.0", "still running after 100000 instructions"},
		"lanes":        {"$v8m8 = PseudoVADD_VV_M8 $noreg, $v8m8, $v8m8, -1, 3, 3\nPseudoBR %bb.0", "still running after 1359 instructions"},
	} {
		s := harnesstest.Cases(t, "f.mir", harnesstest.RISCV(c.body)).At(0)
		if halt := s.Run(harness.Trial{VLEN: 2048}).Before.Halt; halt == nil || halt.Ending != machine.OutOfSteps || !strings.Contains(halt.Reason, c.want) {
			t.Errorf("%s: got %v, want %s", name, halt, c.want)
		}
	}
}
