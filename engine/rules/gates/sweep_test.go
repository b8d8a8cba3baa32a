package gates_test

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader"
)

var (
	sweepFiles = flag.String("sweep", "", "measure the gates on the C or IR files that match this pattern")
	sweepFlags = flag.String("sweep-flags", "", "the compiler's flags, beyond those of a file's RUN line")
	sweepHints = flag.Bool("sweep-hints", false, "also recompile with each pragma and switch that a hint names")
)

// A census counts what the gates say of many loops.
type census struct {
	*testing.T
	counts map[string]int
}

func TestSweep(t *testing.T) {
	if *sweepFiles == "" {
		t.Skip("it takes -sweep")
	}
	paths, _ := filepath.Glob(*sweepFiles)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", *sweepFiles)
	}
	c := census{t, map[string]int{}}
	for _, path := range paths {
		input, err := loader.Open(t.Context(), path, loader.Options{ToolFlags: strings.Fields(*sweepFlags)})
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range input.Source.Functions() {
			traced := traceOf(t, input.Source, f.Name, source.Variant{})
			place := filepath.Base(path) + " " + f.Name
			for _, fault := range faultsOf(traced) {
				t.Errorf("%s: %s", place, fault)
			}
			for _, l := range loopsOf(traced) {
				c.count(place, l)
				if *sweepHints {
					c.tryHint(input.Source, traced, place, l)
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.counts)) {
		fmt.Printf("%6d %s\n", c.counts[name], name)
	}
}

func (c census) count(place string, l loop) {
	c.counts["loops"]++
	c.counts["loops that end as: "+l.form()]++
	for _, step := range l.gates {
		if step.Verdict == trace.Unknown {
			c.counts["unknown at "+step.Rule]++
			c.Logf("%s: %s: unknown at %s", place, l.Subject, step.Rule)
		} else if step.Guard != nil && step.Guard.Otherwise == "" && !step.Routine {
			c.counts["refused by "+step.Rule+"/"+step.Guard.ID]++
		}
	}
	if l.form() == "no loop" {
		c.counts["gone: "+l.Detail.Reason]++
		if strings.Contains(l.Detail.Reason, "no remark") {
			c.Logf("%s: %s: %s", place, l.Subject, l.Detail.Outcome.String())
		}
	}
	if parts := l.parts(); len(parts) > 0 && strings.HasPrefix(parts[0], "vector loop") && l.Verdict != trace.Applied {
		c.counts["vector loops without a LETP"]++
		if shut := l.firstShut(); shut != nil && shut.Verdict == trace.Rejected {
			c.counts["vector loops without a LETP that have a named guard"]++
		} else {
			c.Logf("%s: %s: %s", place, l.Subject, l.Detail.Outcome.String())
		}
	}
}

// tryHint recompiles with what the first shut gate's hint names, and sees whether that gate opens.
func (c census) tryHint(src source.Source, traced *trace.Trace, place string, l loop) {
	shut := l.firstShut()
	if shut == nil || shut.Guard == nil || strings.Contains(l.Detail.Outcome.String(), "from this line") {
		return
	}
	var v source.Variant
	switch hint := checkOf(shut).Hint; {
	case strings.Contains(hint, "vectorize_predicate(enable)") && takesPragma(src, l):
		v.Pragmas = []source.Pragma{{Line: l.line(), Text: "#pragma clang loop vectorize_predicate(enable)"}}
	case strings.Contains(hint, "force-enabled"):
		v.Flags = []string{"-mllvm", "-tail-predication=force-enabled"}
	default:
		return
	}
	stages := loopsOf(traceOf(c.T, src, traced.Function, v))
	i := slices.IndexFunc(stages, func(other loop) bool { return other.Subject == l.Subject })
	c.counts["hints tried at "+shut.Rule]++
	if i >= 0 && stages[i].gate(shut.Rule).Verdict == trace.Applied {
		c.counts["hints tried at "+shut.Rule+" that open it"]++
	} else if i >= 0 {
		c.Logf("%s: %s, %s: %s gives %s", place, l.Subject, shut.Guard.ID, v, stages[i].Detail.Outcome.String())
	}
}

// takesPragma reports whether the loop is in the user's own file, at the start of its line.
func takesPragma(src source.Source, l loop) bool {
	name, lines := src.(source.Compiled).SourceFile()
	return strings.Contains(l.Subject, " "+filepath.Base(name)+":") && regexp.MustCompile(`^\s*(for|while|do)\b`).MatchString(lines[l.line()-1])
}
