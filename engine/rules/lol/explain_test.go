package lol_test

import (
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/rules/lol"
	"foldstep/engine/rules/ruletest"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

func named(name string) sketch {
	cases := allCases()
	return cases[slices.IndexFunc(cases, func(s sketch) bool { return s.name == name })]
}

func firstLoop(file *ruletest.File) trace.Step { return file.Traces[0].Steps[1] }

func TestOutcomes(t *testing.T) {
	for name, want := range map[string]string{
		"masked_copy":    "tail-predicated: the hardware counts the elements in $r2, 4 at a time",
		"maximum_leaves": "hardware loop, not tail-predicated: MVE_VMAXs32 on line 19 is unmasked, and its result leaves the loop in $q1",
		"scalar":         "hardware loop: it is scalar, so there is no tail to predicate",
		"call":           "reverted: tBL on line 21 calls &tick inside the loop",
		"no_start":       "reverted: no start stands in %bb.0, or on a single path to it",
		"ordinary_loop":  "never a candidate: it arrives without loop pseudo-instructions",
	} {
		if got := firstLoop(open(t, named(name))).Detail.Outcome.String(); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestEarlierPassesAreNamed(t *testing.T) {
	for _, test := range []struct{ sketch, inLoop, elsewhere, want string }{
		{"ordinary_loop", "", "", "hardware-loops pass did not convert"},
		{"ordinary_loop", "loop.decrement.reg.i32", "", "arm-mve-vpt-opts pass reverted"},
		{"ordinary_loop", "", "loop.decrement.reg.i32", "does not tell which"},
		{"no_mask", "get.active.lane.mask.v4i1.i32", "", "mve-tail-predication pass made no VCTP"},
		{"no_mask", "arm.mve.vctp32", "", "No VCTP is left"},
		{"no_mask", "", "", "neither loop-vectorize nor the source"},
	} {
		ir := "--- |\n  define void @" + test.sketch + "() {\n    br label %again\n  again:  ; preds\n    call void @llvm." + test.inLoop +
			"()\n    br label %again\n  lost:\n    call void @llvm." + test.elsewhere + "()\n    ret void\n  }\n...\n---\n"
		text := strings.NewReplacer("---\n", ir, "bb.1:", "bb.1.again:").Replace(module(named(test.sketch)))
		if got := firstLoop(ruletest.Open(t, "loop.mir", text)).Detail.Reason; !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestThePassKnowsItsOwnOutput(t *testing.T) {
	for want, s := range map[string]sketch{
		"tail-predicated": {setup: "$lr = MVE_DLSTP_32 $r2", body: "$r1, $q0 = MVE_VLDRWU32_post $r1, 16, ALL", end: "$lr = MVE_LETP $lr, %bb.1"},
		"hardware loop":   {setup: "$lr = t2DLS $r3", end: "$lr = t2LEUpdate $lr, %bb.1"},
		"plain loop":      {setup: "$lr = t2DLS $r3", end: "$lr = t2LEUpdate $lr, %bb.1", exit: "LIVE\ntBcc %bb.2, 1, undef $cpsr\nbb.3:"},
	} {
		s.name = "finished"
		traced := open(t, s).Traces[0]
		if !slices.ContainsFunc(traced.Steps, func(step trace.Step) bool {
			return strings.HasPrefix(step.Detail.Outcome.String(), want+": the pass has already run") && strings.Contains(step.Detail.Reason, "-stop-before")
		}) || traced.Tally() != (trace.Tally{}) {
			t.Errorf("want a %s and no decision, got %+v", want, traced.Steps)
		}
	}
	reverted := sketch{name: "reverted", setup: "$lr = tMOVr $r3, AL", end: "$lr = t2SUBri $lr, 1, AL, def $cpsr\ntBcc %bb.1, 1, $cpsr"}
	if got := firstLoop(open(t, reverted)).Detail.Reason; !strings.Contains(got, "this one has already run") {
		t.Errorf("a loop that the pass may have reverted gives: %s", got)
	}
}

func TestEvidence(t *testing.T) {
	for name, want := range map[string][]string{
		"maximum_leaves_by_copy": {"MVE_VMAXs32 on line 19 computes", "MQPRCopy on line 20 passes", "$q2 is live into %bb.2"},
		"sums_ones":              {"MVE_VADDVu32acc on line 21 reads $q0", "MVE_VMVN on line 20 turns a zero lane"},
	} {
		var got []string
		for _, check := range open(t, named(name)).Traces[0].Steps[3].Detail.Checks {
			for path := check.Path; len(path) > 0; path = path[0].Children {
				got = append(got, path[0].Text)
			}
		}
		if !slices.EqualFunc(got, want, strings.HasPrefix) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestBlindSpotsAreNoted(t *testing.T) {
	for name, want := range map[string]string{"never_steps": "never lowers $r2", "maximum_of_argument": "no instruction sets $q1", "masked_copy": ""} {
		got := strings.Join(open(t, named(name)).Traces[0].Steps[3].Detail.Notes, " ")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestUnfitInputIsLeftAlone(t *testing.T) {
	for want, s := range map[string]sketch{
		"virtual register":  {body: "%0:rgpr = COPY $r0"},
		"is in a bundle":    {body: "BUNDLE {\nMASK\n}"},
		"has 2 operands":    {body: "$vpr = MVE_VCTP32 $r2"},
		"which is no block": {end: "$lr = t2LoopEndDec $lr, 7"},
		"the lob feature":   {flag: "-mattr=-lob"},
	} {
		s.name = "unfit"
		steps := open(t, s).Traces[0].Steps
		if len(steps) != 2 || !strings.Contains(steps[1].Detail.Reason, want) {
			t.Errorf("want one step that says %q, got %d and %q", want, len(steps)-1, steps[1].Detail.Reason)
		}
	}
}

func TestListingIsAnnotated(t *testing.T) {
	type annotation struct {
		loop   int
		slot   trace.Slot
		margin string
	}
	want := map[string]annotation{
		"t2DoLoopStartTP":   {},
		"MVE_VCTP32":        {1, trace.NoSlot, "first $r2 of 4 lanes"},
		"MVE_VPST":          {1, trace.HeadSlot, "vpste"},
		"MVE_VLDRWU32_post": {1, trace.ThenSlot, "then"},
		"MVE_VSTRWU32_post": {1, trace.ElseSlot, "else"},
		"MVE_VPTv4s32":      {1, trace.HeadSlot, "vpte gt"},
		"t2IT":              {1, trace.NoSlot, "itt eq"},
		"tBcc":              {1, trace.NoSlot, "if ne"},
	}
	for name, opcodes := range map[string][]string{
		"else_store": {"t2DoLoopStartTP", "MVE_VCTP32", "MVE_VPST", "MVE_VLDRWU32_post", "MVE_VSTRWU32_post"},
		"else_vctp":  {"MVE_VPTv4s32"}, "step_in_it": {"t2IT"}, "ordinary_loop": {"tBcc"},
	} {
		lines := open(t, named(name)).Traces[0].Steps[0].Detail.Listing.Lines
		for _, opcode := range opcodes {
			line := lines[slices.IndexFunc(lines, func(l *trace.Line) bool { return l.Opcode == opcode })]
			if got := (annotation{line.Loop, line.Slot, line.Margin}); got != want[opcode] {
				t.Errorf("%s: got %v, want %v", opcode, got, want[opcode])
			}
		}
	}
}

func TestEveryInstructionHasAnAnswer(t *testing.T) {
	file := open(t, named("masked_copy"))
	for _, line := range file.Traces[0].Steps[0].Detail.Listing.Lines {
		misses, err := engine.WhyNotCandidate(t.Context(), file.Source, "masked_copy", source.Variant{}, lol.Name, line.Key)
		if answered := len(misses) > 0 && strings.Contains(misses[0].Reason, line.Opcode); err != nil || answered != (line.Opcode != "") {
			t.Errorf("%s: %v, %v", line.Text, misses, err)
		}
	}
}
