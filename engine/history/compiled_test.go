package history_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/fold"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
)

var targets = map[string]string{
	"x86":     "--target=x86_64",
	"RISC-V":  "--target=riscv64 -march=rv64gc_zbb",
	"ARM":     "--target=thumbv8.1m.main-none-eabihf -mcpu=cortex-m55",
	"AArch64": "--target=aarch64",
}

func TestHistoriesOfRealCompilations(t *testing.T) {
	if _, err := exec.LookPath("clang-22"); err != nil {
		t.Skip("clang-22 is not installed")
	}
	for name, flags := range targets {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			input, err := loader.Open(t.Context(), "testdata/kinds.c", loader.Options{ToolFlags: strings.Fields(flags + " -O2 -fno-unroll-loops")})
			if err != nil {
				t.Fatal(err)
			}
			traceOf := func(function string) *trace.Trace {
				traced, err := engine.Trace(t.Context(), input.Source, function, source.Variant{})
				if err != nil {
					t.Fatal(err)
				}
				return traced
			}
			for _, c := range []struct {
				function    string
				line        int
				says, never string
			}{
				{"bucket", 4, `instcombine: Narrows lshr from i32 to i16`, `No instruction`},
				{"mix", 8, `assembly: In the assembly it is (movl and imull|mulw?|muls)\.`, `served`},
				{"mix", 9, `assembly: .*served by (lui|mov)|xorl \$1540483477`, `No instruction`},
				{"spin", 13, `instcombine: Folds shl into fshl of line 14(?s:.*)assembly: In the assembly it is part of (rol|ror)\S* of line 14`, `Removes shl`},
				{"last_byte", 19, `(?s)isel: .*\(zextload i8 %p\+3\).*part of (movzbl|lbu|ldrb) of line 18`, `No instruction`},
				{"weigh", 24, `licm: Hoists fmul out of the loop`, `No instruction`},
				{"crowded", 31, `greedy: Spills its result to .*across the call to filter`, `greedy: Reloads`},
				{"crowded", 33, `(?s)greedy: Reloads what it reads from .*assembly: .*served by`, `greedy: Spills`},
				{"at_most", 37, `instcombine: \(icmp sle %x, 41\) → \(icmp slt %x, 42\)`, `No instruction`},
			} {
				story := tell(traceOf(c.function), c.line)
				if !regexp.MustCompile(c.says).MatchString(story) || regexp.MustCompile(c.never).MatchString(story) {
					t.Errorf("line %d should say %s, and never %s:\n%s", c.line, c.says, c.never, story)
				}
			}
			traced := traceOf("last_byte")
			if got := fold.Shaping(traced, trace.NewTimeline(traced)); len(got) != 1 || got[0].String() != "(srl (load i32 %p), 24) → (zextload i8 %p+3)" {
				t.Errorf("last_byte is shaped by %v", got)
			}
		})
	}
}

// tell gives the events that are not minor, and then the line's assembly.
func tell(t *trace.Trace, line int) string {
	var story strings.Builder
	events := historyOf(t, line)
	for _, event := range events {
		if !event.Minor {
			story.WriteString(t.Steps[event.Step].Pass + ": " + event.Text + "\n")
		}
	}
	for _, row := range events[len(events)-1].Rows {
		story.WriteString(row.Text + "\n")
	}
	return story.String()
}
