package suggest

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/trace"
)

const exceptionGuard = "no-fp-exception"

// foldsPastExceptions wants the rewrites that only floating-point exceptions stand in the way of.
func foldsPastExceptions(t *trace.Trace) []goal {
	refused := func(step trace.Step) bool {
		return !step.Routine && step.Guard != nil && step.Guard.ID == exceptionGuard
	}
	first := slices.IndexFunc(t.Steps, refused)
	if first < 0 {
		return nil
	}
	return []goal{{step: first, measure: func(t *trace.Trace) standing {
		s := standing{text: "No rewrite is refused over a floating-point exception.", gain: true}
		for _, step := range t.Steps {
			if refused(step) {
				s.text, s.cures = step.Explain().Reason, []cure{ignoreExceptions}
				s.progress--
			}
		}
		return s
	}}}
}

// sourceChanges passes on the first few refusals of vector rewrites that only other code can lift.
func sourceChanges(t *trace.Trace) (found []goal) {
	const most = 3
	for i := range t.Steps {
		step := &t.Steps[i]
		vector := step.Pass == passes.VectorPeephole || step.Pass == passes.VLOptimizer
		if vector && !step.Routine && len(found) < most && hintOf(step) != "" && step.Guard.ID != exceptionGuard {
			found = append(found, goal{step: i, measure: func(*trace.Trace) standing {
				return standing{text: step.Explain().Reason, blocked: true, hint: hintOf(step)}
			}})
		}
	}
	return found
}

// noFloatMerges wants RISC-V's selects of floating-point values folded into what reads them.
func noFloatMerges(t *trace.Trace) (found []goal) {
	isMerge := func(line *trace.Line) bool {
		return strings.HasPrefix(line.Opcode, "vmerge.") || strings.HasPrefix(line.Opcode, "vfmerge.")
	}
	isFloat := func(line *trace.Line) bool {
		return strings.HasPrefix(line.Opcode, "vf") || strings.HasPrefix(line.Opcode, "vmf")
	}
	real := assembly(t)
	for _, origin := range originsOf(real, isMerge) {
		if len(linesAt(real, origin, isFloat)) == 0 {
			continue
		}
		found = append(found, goal{step: assemblyStep(t), measure: func(other *trace.Trace) standing {
			code := real
			if other != t {
				code = assembly(other)
			}
			merges := linesAt(code, origin, isMerge)
			if len(merges) == 0 {
				return standing{text: "The merge then goes.", gain: true}
			}
			return standing{
				text:     fmt.Sprintf("%s keeps a %s in the assembly.", origin.Short(), merges[0].Opcode),
				progress: -len(merges), gain: true, cures: []cure{noSignedZeros, finiteMath},
			}
		}})
	}
	return found
}

// conditionalMoves wants back the cmovs that x86-cmov-conversion makes branches of.
func conditionalMoves(t *trace.Trace) []goal {
	converts := func(step trace.Step) bool { return step.Pass == "x86-cmov-conversion" && step.Verdict == trace.Applied }
	step := slices.IndexFunc(t.Steps, converts)
	if step < 0 {
		return nil
	}
	return []goal{{step: step, measure: func(t *trace.Trace) standing {
		moves := len(slices.DeleteFunc(assembly(t), func(line *trace.Line) bool { return !strings.HasPrefix(line.Opcode, "cmov") }))
		if slices.ContainsFunc(t.Steps, converts) {
			return standing{text: "x86-cmov-conversion turns a cmov into a branch.", progress: moves, cures: []cure{keepCondMoves}}
		}
		return standing{text: "The cmov then stays.", progress: moves, gain: true}
	}}}
}

func assembly(t *trace.Trace) []*trace.Line {
	if step := assemblyStep(t); step != trace.NoStep {
		return trace.NewTimeline(t).After(step).Lines
	}
	return nil
}

func originsOf(lines []*trace.Line, picks func(*trace.Line) bool) (origins []trace.Origin) {
	for _, line := range lines {
		if picks(line) && line.Origin.Line > 0 && !slices.Contains(origins, line.Origin) {
			origins = append(origins, line.Origin)
		}
	}
	return origins
}

// linesAt counts a line without an origin in, so that an instruction cannot seem to go by losing its own.
func linesAt(code []*trace.Line, origin trace.Origin, picks func(*trace.Line) bool) []*trace.Line {
	return slices.DeleteFunc(slices.Clone(code), func(line *trace.Line) bool {
		return !picks(line) || line.Origin != origin && line.Origin.Line > 0
	})
}
