package mveloop

import (
	"fmt"

	"foldstep/engine/rule"
	"foldstep/engine/rules/lol"
	"foldstep/engine/rules/vectorize"
	"foldstep/engine/snapshot"
	"foldstep/engine/trace"
)

// The forms that a loop ends in.
const (
	tailPredicated = "tail-predicated"
	hardwareLoop   = "hardware loop"
	plainLoop      = "plain loop"
)

// formOf says how a loop of the last IR ends in the machine code.
func (f *function) formOf(selected *vectorize.Loop) string { return formOfEnd(f.endOf(selected)) }

// endOf is the LE or LETP of a loop of the last IR, or nil.
func (f *function) endOf(selected *vectorize.Loop) *trace.Line {
	if !countsInHardware(selected) {
		return nil
	}
	return f.afterFinaliser.findOwn(selected, isEnd)
}

func formOfEnd(end *trace.Line) string {
	switch {
	case end == nil:
		return plainLoop
	case isLETP(end):
		return tailPredicated
	}
	return hardwareLoop
}

// FinalCode titles the panel that lists the loops which a source loop ends as.
const FinalCode = "In the final code"

// finalCode is that panel, if any loop is left.
func (l *loop) finalCode() []trace.Node {
	panel := trace.Node{Text: FinalCode}
	for _, part := range append([]*vectorize.Loop{l.Main}, l.Companions...) {
		if part == nil {
			continue
		}
		name, selected := part.Header.Name, l.in.atSelection(part)
		if selected != nil {
			name = selected.Header.Name
		}
		panel.Children = append(panel.Children, trace.Node{Text: fmt.Sprintf("%s %s: %s", l.roleOf(part), name, l.in.formOf(selected))})
	}
	if panel.Children == nil {
		return nil
	}
	return []trace.Node{panel}
}

func (l *loop) roleOf(part *vectorize.Loop) string {
	switch {
	case part == l.Main && l.IsOuter():
		return "outer loop"
	case part == l.Main && (l.IsVectorised() || l.IsByHand()):
		return "vector loop"
	case part == l.Main:
		return "scalar loop"
	case l.IsUnrollRemainder(part):
		return "remainder of unrolling"
	case l.Widened.LaneMask() != nil:
		return "scalar fallback"
	}
	return "scalar remainder"
}

// companionsClause finishes an outcome with the loops that the vectoriser leaves beside its own, and any other that counts in hardware.
func (l *loop) companionsClause() (text string) {
	for _, part := range l.Companions {
		switch form := l.in.formOf(l.in.atSelection(part)); {
		case form == tailPredicated:
			text += fmt.Sprintf("; its %s is %s", l.roleOf(part), form)
		case form == hardwareLoop || !l.IsUnrollRemainder(part):
			text += fmt.Sprintf("; its %s is a %s", l.roleOf(part), form)
		}
	}
	return text
}

// backEndLoops lists the hardware loops of the final code that are no loop of the IR.
func (f *function) backEndLoops() (entries []vectorize.Entry) {
	claimed := map[*trace.Line]bool{}
	for _, l := range f.Late.Loops {
		claimed[f.endOf(f.atSelection(l))] = true
	}
	for _, end := range f.Set.Lines(snapshot.After(lol.Name)) {
		if !isEnd(end) || claimed[end] {
			continue
		}
		verdict, reason := trace.Unknown, "The model cannot tell which loop of the source it comes from."
		if _, given := f.Subtarget.Flag("arm-memtransfer-tploop"); given && isLETP(end) {
			verdict, reason = trace.Applied, "The back end makes it for a memcpy or memset."
		}
		entries = append(entries, vectorize.Entry{Statement: end.Origin, Explain: func(_ *rule.Recorder, summary *rule.Summary) {
			summary.Verdict, summary.Reason = verdict, reason
			summary.Outcome = trace.Outcome{Result: formOfEnd(end), Why: rule.Clause(reason)}
		}})
	}
	return entries
}
