package check

import (
	"context"
	"fmt"
	"slices"

	"foldstep/engine"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/whole"
)

// A locator finds the step at which a function goes wrong on an input, by running it after each pass.
type locator struct {
	*compilation
	src      source.Source
	trace    *trace.Trace
	timeline *trace.Timeline
	stages   []stage
}

// A stage is the function after a pass that changed it.
type stage struct {
	step    int
	listing *trace.Listing
	framed  bool // it has its prologue, and so must keep the callee's registers
}

// listStages pairs the stages of the compilation with their steps, which are the outermost ones.
func (l *locator) listStages(ctx context.Context) error {
	all, err := engine.Stages(ctx, l.src, l.function, l.variant)
	step, framed := 0, false
	var previous *trace.Listing
	for _, s := range all {
		if s.Observed.Nested() || step >= len(l.trace.Steps) {
			continue
		}
		framed = framed || s.Pass == "prologepilog" || s.Pass == "prolog-epilog"
		if code := s.Observed.Code; code != nil && code != previous && code.Form != trace.Assembly && s.Observed.Kind != source.Explanation {
			l.stages = append(l.stages, stage{step, code, framed})
			previous = code
		}
		step = l.trace.Steps[step].End
	}
	return err
}

// lastIR is the function as selection gets it. It has no IR if that cannot be read.
func (l *locator) lastIR() whole.Code {
	i := slices.IndexFunc(l.stages, func(s stage) bool { return s.listing.Form != trace.IR })
	if i < 1 {
		return whole.Code{}
	}
	f, _ := l.build.Machine.ReadIR(l.function, l.stages[i-1].listing)
	return whole.Code{IR: f, Globals: l.build.Machine, Callees: l.build.Optimised}
}

// readings are the ways to read a stage. A listing of IR does not say which state of the module it belongs to, so each is tried.
func (l *locator) readings(s stage, reference whole.Code) (codes []whole.Code) {
	if s.listing.Form == trace.MIR {
		f, err := l.build.Machine.ReadMIR(l.function, s.listing)
		if err != nil {
			return nil
		}
		f.Frame.CalleeSavedKnown = s.framed
		code, _ := whole.InBackEnd(l.build, l.function, f)
		return []whole.Code{code}
	}
	for _, module := range slices.Compact([]source.Definitions{reference.Globals, l.build.Optimised, l.build.Machine}) {
		code := whole.Code{Globals: module, Callees: module}
		if module == l.build.Machine {
			code.Callees = l.build.Optimised
		}
		code.IR, _ = module.ReadIR(l.function, s.listing)
		if code.IR != nil {
			codes = append(codes, code)
		}
	}
	return codes
}

// run gives the best outcome among a stage's readings.
func (l *locator) run(s stage, c *whole.Case) *whole.Counterexample {
	rank := func(o *whole.Outcome) int {
		switch {
		case o.Agrees() && o.FalseStatement == "":
			return 0
		case o.Agrees():
			return 1
		case o.Difference != nil:
			return 2
		}
		return 3
	}
	best := &whole.Counterexample{Case: c, Outcome: &whole.Outcome{Obstacle: "foldstep cannot read the code"}}
	for i, code := range l.readings(s, c.Reference()) {
		if outcome := c.Check(code); i == 0 || rank(outcome) < rank(best.Outcome) {
			best = &whole.Counterexample{Case: c, Stage: code, Outcome: outcome}
		}
		if rank(best.Outcome) == 0 {
			break
		}
	}
	return best
}

// A span is the stages at which something may have gone wrong: after the last that is known to be right, up to the first that is known not to be.
type span struct {
	first, last int // indices of stages
	runs        map[int]*whole.Counterexample
}

// lastTurn searches backwards from a stage. Of several turns for the worse it so finds the one that lasts.
func (l *locator) lastTurn(from int, c *whole.Case, isBad func(*whole.Outcome) bool) (s span, found bool) {
	s.runs = map[int]*whole.Counterexample{}
	for i := from; i >= 0; i-- {
		s.runs[i] = l.run(l.stages[i], c)
		switch outcome := s.runs[i].Outcome; {
		case isBad(outcome):
			s.first, s.last, found = i, i, true
		case found && outcome.Agrees():
			return s, true
		case found:
			s.first = i
		}
	}
	return s, found
}

func isWrong(o *whole.Outcome) bool { return o.Difference != nil }

func isWrongOrFalse(o *whole.Outcome) bool { return o.Difference != nil || o.FalseStatement != "" }

// addFindings adds what a counterexample shows, but for what is there already.
func (l *locator) addFindings(ctx context.Context, findings []Finding, found *whole.Counterexample) []Finding {
	more := l.falseStatement(ctx, found, len(l.stages)-1)
	if found.Outcome.Difference != nil {
		more = l.miscompile(ctx, found)
	}
	for _, f := range more {
		if !slices.ContainsFunc(findings, func(other Finding) bool { return other.Step == f.Step }) {
			step := &l.trace.Steps[f.Step]
			f.Pass, f.By = step.Pass, step.Explain().By
			findings = append(findings, f)
		}
	}
	return findings
}

func (l *locator) miscompile(ctx context.Context, found *whole.Counterexample) []Finding {
	f := Finding{Kind: Miscompile, Text: sentence(describeDifference(found)), Example: exampleOf(found), Input: found.Input}
	harm, located := l.lastTurn(len(l.stages)-1, found.Case, isWrong)
	if !located {
		f.Step, f.Last = l.stages[0].step, l.stages[len(l.stages)-1].step
		f.Notes = []string{"No step's own listing shows the difference, so foldstep cannot say which is at fault."}
		return []Finding{f}
	}
	f.Step, f.Last = l.stages[harm.first].step, l.stages[harm.last].step
	if harm.first < harm.last {
		f.Notes = []string{l.spanNote(f, harm.runs[harm.first].Outcome.Obstacle)}
	}
	// Once IR has poison where it should have a value, later steps may do anything with it.
	lastIR := slices.IndexFunc(l.stages[:harm.first+1], func(s stage) bool { return s.listing.Form != trace.IR }) - 1
	if lastIR < 0 {
		lastIR = harm.first - 1
	}
	if lastIR >= 0 && l.run(l.stages[lastIR], found.Case).Outcome.FalseStatement != "" {
		cause, _ := l.lastTurn(lastIR, found.Case, isWrongOrFalse)
		note := fmt.Sprintf("After this step, %s. That does harm in %s.", cause.runs[cause.last].Outcome.FalseStatement, l.stepName(f.Step))
		f.Step, f.Last, f.Notes = l.stages[cause.first].step, l.stages[cause.last].step, []string{note}
		return []Finding{f}
	}
	if l.isSelection(harm.last) && harm.first == harm.last {
		return l.withinSelection(ctx, f, harm.runs[harm.last])
	}
	if harm.first > 0 && harm.runs[harm.first-1].Outcome.FalseStatement != "" {
		return append([]Finding{f}, l.falseStatement(ctx, harm.runs[harm.first-1], harm.first-1)...)
	}
	return []Finding{f}
}

// falseStatement looks at the stages up to one for that which first says what the counterexample shows to be false.
func (l *locator) falseStatement(ctx context.Context, found *whole.Counterexample, from int) []Finding {
	if found.Outcome.Difference != nil {
		return nil
	}
	turn, located := l.lastTurn(from, found.Case, isWrongOrFalse)
	if !located || turn.first == 0 {
		return nil // no listing is known to be free of it, so no step can be blamed for what has done no harm
	}
	f := falseStatementFinding(found, turn.runs[turn.last].Outcome.FalseStatement)
	f.Step, f.Last = l.stages[turn.first].step, l.stages[turn.last].step
	if l.isSelection(turn.last) {
		if scan := l.scanGraphs(ctx, f.Step, turn.runs[turn.last]); scan.falseAlignment != nil {
			f = falseStatementFinding(found, scan.falseAlignment.FalseAlignment)
			f.Step, f.Last = scan.falseAlignment.step, scan.falseAlignment.step
		}
	}
	return []Finding{f}
}

func falseStatementFinding(found *whole.Counterexample, clause string) Finding {
	example := exampleOf(found)
	example.Expected, example.Actual = Row{}, Row{}
	return Finding{Kind: FalseStatement, Text: "After this step, " + clause + ".", Example: example, Input: found.Input}
}

func (l *locator) isSelection(i int) bool {
	return i > 0 && l.stages[i].listing.Form == trace.MIR && l.stages[i-1].listing.Form == trace.IR
}

func (l *locator) stepName(i int) string {
	step := &l.trace.Steps[i]
	name := step.Subject
	if combine := step.Explain().Combine; combine != nil {
		name = fmt.Sprint("combine ", *combine)
	}
	return fmt.Sprintf("step %d (%s)", i, name)
}

func (l *locator) spanNote(f Finding, obstacle string) string {
	return fmt.Sprintf("The fault is in this step or in a later one, up to %s. The code between cannot be run: %s.", l.stepName(f.Last), obstacle)
}
