package gates

import (
	"fmt"

	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// FinalCode titles the panel that lists the loops which a source loop ends as.
const FinalCode = "In the final code"

// parts is that panel, if any loop is left.
func (c *course) parts() []trace.Node {
	panel := trace.Node{Text: FinalCode}
	for _, l := range append([]*loop{c.main}, c.companions...) {
		if l == nil {
			continue
		}
		name, final := l.header.Name, c.selected(l)
		if final != nil {
			name = final.header.Name
		}
		panel.Children = append(panel.Children, trace.Node{Text: fmt.Sprintf("%s %s: %s", c.role(l), name, c.formOf(final))})
	}
	if panel.Children == nil {
		return nil
	}
	return []trace.Node{panel}
}

func (c *course) role(l *loop) string {
	switch {
	case l == c.main && c.isOuter():
		return "outer loop"
	case l == c.main && l.hasVectors():
		return "vector loop"
	case l == c.main:
		return "scalar loop"
	case c.unrollRemainder[l]:
		return "remainder of unrolling"
	case c.widened.laneMask() != nil:
		return "scalar fallback"
	}
	return "scalar remainder"
}

// besides finishes an outcome with the loops that the vectoriser leaves beside its own, and any other that counts in hardware.
func (c *course) besides() (text string) {
	for _, l := range c.companions {
		switch form := c.formOf(c.selected(l)); {
		case form == tailPredicated:
			text += fmt.Sprintf("; its %s is %s", c.role(l), form)
		case form == hardwareLoop || !c.unrollRemainder[l]:
			text += fmt.Sprintf("; its %s is a %s", c.role(l), form)
		}
	}
	return text
}

// lateLoops lists the hardware loops of the final code that are no loop of the IR.
func (f *function) lateLoops() (entries []entry) {
	claimed := map[*trace.Line]bool{}
	for _, l := range f.forHardware.loops {
		claimed[f.endOf(f.selected(l))] = true
	}
	for _, end := range f.FromFinaliser {
		if !IsEnd(end) || claimed[end] {
			continue
		}
		verdict, reason := trace.Unknown, "The model cannot tell which loop of the source it comes from."
		if _, given := f.Flag("arm-memtransfer-tploop"); given && isLETP(end) {
			verdict, reason = trace.Applied, "The back end makes it for a memcpy or memset."
		}
		entries = append(entries, entry{end.Origin, nil, func(_ *rule.Recorder, summary *rule.Summary) {
			summary.Verdict, summary.Reason, summary.Outcome = verdict, reason, trace.Outcome{Result: formOfEnd(end), Why: rule.Clause(reason)}
		}})
	}
	return entries
}
