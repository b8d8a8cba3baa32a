package cause_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/cause"
	"foldstep/engine/seeded"
	"foldstep/engine/trace"
)

// assembly makes a listing in which line n of the text comes from line n of the source.
func assembly(lines ...string) *trace.Listing {
	code := &trace.Listing{Form: trace.Assembly}
	for i, text := range lines {
		line := &trace.Line{Text: text}
		if !strings.HasSuffix(text, ":") {
			line.Text, line.Origin = "  "+text, trace.Origin{File: "k.c", Line: i + 1}
			line.Opcode, _, _ = strings.Cut(text, " ")
		}
		code.Lines = append(code.Lines, line)
	}
	return code
}

func TestWhatAPatternFinds(t *testing.T) {
	code := assembly("f:", "vadd.vv v8, v8, v9", ".LBB0_1:", "vadd.vi v8, v8, 1", "ldr r0, [sp, #4]", "bnez a0, .LBB0_1", "vaddu v1, v2", "ret")
	for _, c := range []struct {
		pattern string
		at      int
		want    []int
	}{
		{pattern: "vadd", want: []int{2, 4}},
		{pattern: "VADD.vi", want: []int{4}},
		{pattern: "vadd*", want: []int{2, 4, 7}},
		{pattern: "vadd.v[iv]   v8, *", want: []int{2, 4}},
		{pattern: "ldr r0, [sp, #*]", want: []int{5}},
		{pattern: "vadd", at: 5, want: []int{4}}, // the loop around that line
		{pattern: "vadd", at: 2, want: []int{2}},
		{pattern: "vadd", at: 8},
	} {
		var got []int
		for _, line := range cause.NewGoal(c.pattern, false, trace.Origin{File: "k.c", Line: c.at}).Find(code) {
			got = append(got, line.Origin.Line)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q at line %d finds lines %v, want %v", c.pattern, c.at, got, c.want)
		}
	}
}

func TestAPastedInstructionFindsItself(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-z]{2,6}( [-\]\[a-z0-9*?!(){}%$#,+\\^]{1,8}){1,3}x`).Draw(t, "instruction")
		pasted := "\t" + strings.ReplaceAll(text, " ", rapid.SampledFrom([]string{" ", "\t", "  "}).Draw(t, "space"))
		if found := cause.NewGoal(pasted, true, trace.Origin{}).Find(assembly(text)); len(found) != 1 {
			t.Errorf("%q does not find %q", pasted, text)
		}
	})
}
