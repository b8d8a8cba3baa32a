package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/query"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// history writes what became of a source line, a paragraph for each step that made a difference to it.
func (s *Steps) history(moments []query.Event) {
	for _, moment := range moments {
		if moment.KeyChange != "" {
			s.Page.Item(0, "▸", s.Trace.Steps[moment.Step].Pass+" "+moment.KeyChange+".")
		}
	}
	if slices.ContainsFunc(moments, func(m query.Event) bool { return m.KeyChange != "" }) {
		s.Page.Break()
	}
	var minor []string
	for i, moment := range moments {
		step := &s.Trace.Steps[moment.Step]
		if moment.Minor && !s.WholeHistory {
			if !slices.Contains(minor, step.Pass) && step.Kind == trace.Pass && !step.Routine {
				minor = append(minor, step.Pass)
			}
			continue
		}
		mark := "·"
		if step.Kind == trace.Decision {
			mark = verdictMarks[step.Verdict]
		}
		s.Page.Item(0, mark, s.actor(step)+": "+moment.Text)
		if s.WholeHistory || i == len(moments)-1 {
			s.firstRows(mostRows, moment.Rows, trace.NoKey)
		}
	}
	if len(minor) > 0 {
		s.Page.Item(0, "", "Only its operands, copies or order change in "+strings.Join(minor, ", ")+". --all shows the code at each step.")
	}
}

// actor names a step's pass, and its part in it.
func (s *Steps) actor(step *trace.Step) string {
	switch detail := step.Explain(); {
	case step.Rule != "":
		return step.Pass + ", " + step.ShortRule() + " on " + step.Subject
	case detail.Combine != nil:
		return fmt.Sprintf("%s, combine %d", step.Pass, *detail.Combine)
	case step.Kind == trace.Event && detail.Edits != nil && step.Provenance == trace.LLVM:
		return step.Pass + ", " + step.Subject
	}
	return step.Pass
}

// endsUnusually holds for LLVM's failure, and for a what-if's assembly beside the real one.
func endsUnusually(step *trace.Step) bool {
	contrast := step.Pass == source.AssemblyStage && (step.Verdict == trace.Rejected || step.Detail.Edits != nil)
	return step.Kind == trace.Pass && (contrast || step.Pass == source.FailureStage)
}

// describePasses counts the passes of LLVM that changed a function, and may name them.
func describePasses(steps []trace.Step, byName bool) string {
	var names []string
	for i := 0; i < len(steps); i = steps[i].End {
		name := steps[i].Pass
		real := name != source.InputStage && name != source.AssemblyStage && !passes.Explains(name)
		if real && steps[i].Verdict == trace.Applied && !steps[i].Routine && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "No pass of LLVM changed it."
	}
	text := words.Count(len(names), "pass") + " of LLVM changed it"
	if byName {
		text += ": " + strings.Join(names, ", ")
	}
	return text + ". --at follows a line through them."
}

// remarks writes a paragraph for each pass that made remarks out of the ordinary.
func (s *Steps) remarks() {
	const most = 3
	steps := s.Trace.Steps
	for i := 0; i < len(steps); i = steps[i].End {
		if s.reviewed(steps[i].Pass) {
			continue
		}
		var said []string
		for _, step := range steps[i+1 : steps[i].End] {
			if step.Routine || step.RemarkOrigin().Line == 0 {
				continue
			}
			_, text, _ := strings.Cut(step.Detail.Reason, ": ")
			if text != "loop not vectorized" && !strings.Contains(text, "interleaving is not beneficial") { // these come with another
				said = append(said, step.Subject+": "+strings.TrimSuffix(text, ".")+".")
			}
		}
		if len(said) > most {
			said = append(said[:most], "--all shows "+strconv.Itoa(len(said)-most)+" more.")
		}
		if len(said) > 0 {
			s.Page.Item(0, "·", steps[i].Pass+" remarks on "+strings.Join(said, " "))
		}
	}
}

// reviewed reports whether the gates of the loops say all that matters about a pass.
func (s *Steps) reviewed(pass string) bool {
	return s.gated && (pass == "loop-vectorize" || pass == passes.LowOverheadLoops)
}

// assemblyRows is how a what-if's assembly differs, with a little of what stands around each change.
func assemblyRows(all []trace.Row) (rows []trace.Row) {
	const context = 2
	gap := false
	for i, row := range all {
		if !slices.ContainsFunc(all[max(0, i-context):min(len(all), i+context+1)], func(r trace.Row) bool { return r.Change != trace.Kept }) {
			gap = len(rows) > 0
			continue
		}
		if gap {
			rows = append(rows, trace.Row{Line: &trace.Line{Key: row.Key, Text: "…"}})
		}
		rows, gap = append(rows, row), false
	}
	return rows
}
