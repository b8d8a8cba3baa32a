package debugger

import (
	"maps"
	"slices"

	"foldstep/engine/explain"
	"foldstep/engine/passes"
	"foldstep/engine/trace"
)

// namesFor lists the names worth offering after an attribute.
func namesFor(d *Debugger, a *attribute) []string {
	switch {
	case a.known != nil:
		return a.known(d)
	case a == byPass:
		return passNames(d)
	case a == byLLVM:
		return llvmFunctions(d)
	case a == byOpcode:
		return d.namesInCode(func(line *trace.Line) []string { return []string{line.Opcode} })
	case a == byValue, a == byChange:
		return valueNames(d)
	}
	return nil
}

func verdictNames(*Debugger) []string {
	return []string{string(trace.Applied), string(trace.Rejected), string(trace.Unknown), routine}
}

func ruleNames(*Debugger) (names []string) {
	for _, r := range passes.Rules() {
		names = append(names, explain.ShortID(r), r.ID)
	}
	return names
}

func functionNames(d *Debugger) []string { return d.list.symbols() }

func ruleIDs(*Debugger) []string { return passes.RuleIDs() }

func guardNames(d *Debugger) []string {
	names := d.guardIDs()
	for _, r := range passes.Rules() {
		for _, g := range r.Guards {
			names = append(names, g.ID, r.ID+"/"+g.ID, explain.ShortID(r)+"/"+g.ID)
		}
	}
	return names
}

// switchNames lists what with and without take.
func switchNames(*Debugger) []string { return passes.SwitchNames() }

func passNames(d *Debugger) (names []string) {
	for i := 0; d.view != nil && i < len(d.view.Trace.Steps); i = d.view.Step(i).End {
		names = append(names, d.view.Step(i).Pass)
	}
	for _, pass := range passes.All {
		names = append(names, pass.Name)
	}
	return names
}

func valueNames(d *Debugger) []string {
	return d.namesInCode(func(line *trace.Line) []string { return line.Defines })
}

func (c *cursor) namesInCode(of func(*trace.Line) []string) []string {
	if c.view == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, row := range c.diff().rows {
		for _, name := range of(row.Line) {
			seen[name] = true
		}
	}
	delete(seen, "")
	return slices.Sorted(maps.Keys(seen))
}
