package debugger

import (
	"maps"
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// namesFor lists the names worth offering after an aspect.
func (d *Debugger) namesFor(a *aspect) []string {
	switch {
	case a.known != nil:
		return a.known(d)
	case a == byPass:
		return d.passNames()
	case a == byOpcode:
		return d.namesInCode(func(line *trace.Line) []string { return []string{line.Opcode} })
	case a == byValue, a == byChange:
		return d.valueNames()
	}
	return nil
}

func verdictNames(*Debugger) []string {
	return []string{string(trace.Applied), string(trace.Rejected), string(trace.Unknown), routine}
}

func ruleNames(*Debugger) (names []string) {
	for _, r := range passes.Rules() {
		names = append(names, shortID(r), r.ID)
	}
	return names
}

func ruleIDs(*Debugger) []string { return passes.RuleIDs() }

func guardNames(d *Debugger) []string {
	names := d.guardIDs()
	for _, r := range passes.Rules() {
		for _, g := range r.Guards {
			names = append(names, g.ID, r.ID+"/"+g.ID, shortID(r)+"/"+g.ID)
		}
	}
	return names
}

// switchNames lists what with and without take.
func switchNames(*Debugger) []string { return passes.SwitchNames() }

func (d *Debugger) passNames() (names []string) {
	for i := 0; d.view != nil && i < len(d.view.trace.Steps); i = d.view.step(i).End {
		names = append(names, d.view.step(i).Pass)
	}
	for _, pass := range passes.All {
		names = append(names, pass.Name)
	}
	return names
}

func (d *Debugger) valueNames() []string {
	return d.namesInCode(func(line *trace.Line) []string { return line.Defines })
}

func (d *Debugger) namesInCode(of func(*trace.Line) []string) []string {
	if d.view == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, row := range d.diff().rows {
		for _, name := range of(row.Line) {
			seen[name] = true
		}
	}
	delete(seen, "")
	return slices.Sorted(maps.Keys(seen))
}

func shortID(r *rule.Rule) string { return (&trace.Step{Rule: r.ID}).ShortRule() }
