package history

import (
	"maps"
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/fold"
	"foldstep/engine/trace"
)

// arrival is the line's code in a form that it has not been seen in, or in another block's graph.
func (f *follower) arrival(index int) Event {
	step := &f.trace.Steps[index]
	if step.Detail == nil || step.Detail.Listing == nil || step.Provenance == trace.Model {
		return Event{}
	}
	code := *step.Detail.Listing
	if code.Form == f.form && (code.Form != trace.DAG || step.Parent == f.block) {
		return Event{}
	}
	c := Change{Kind: Appears, Form: code.Form}
	if code.Form == trace.DAG && step.Parent != trace.NoStep {
		c.To = f.trace.Steps[step.Parent].Subject
	}
	if code.Form == trace.Assembly {
		code = f.After(index) // a what-if's is a change to the real one
	}
	// What is built from the IR, or selected from a graph, has been named by the step before.
	isRestated := code.Form == trace.DAG || code.Form == trace.MIR && f.form == trace.DAG
	f.enter(index, code)
	f.form, f.block = code.Form, step.Parent
	var rows []trace.Row
	for _, line := range code.Lines {
		switch {
		case line.Opcode == "":
			continue
		case f.hosts[line.Key] != nil && line.Origin.Line > 0 && !f.holds(line):
			c.Hosts = append(c.Hosts, line)
		case f.serving[line.Key]:
			c.Serving = append(c.Serving, line)
		case f.owns(line):
			c.After = append(c.After, line)
			f.note(line)
		default:
			continue
		}
		rows = append(rows, trace.Row{Line: line})
	}
	if len(rows) == 0 {
		if code.Form != trace.Assembly {
			return Event{}
		}
		c.Other, c.Calls = f.wentTo, f.inlined
		for _, line := range code.Lines {
			if line.Opcode != "" && line.Origin == f.wentTo && f.wentTo.Line > 0 {
				rows = append(rows, trace.Row{Line: line})
			}
		}
	}
	changes := []Change{c}
	return Event{Changes: changes, Text: sentences(changes, f.file), Rows: rows, Minor: isRestated && c.Hosts == nil && c.Serving == nil}
}

// enter carries the hosts and the serving instructions over to a new listing, whose keys mean other lines.
func (f *follower) enter(index int, code trace.Listing) {
	former := f.hosts
	switch f.form {
	case trace.IR:
		f.irHosts = slices.Collect(maps.Keys(former))
	case trace.DAG:
		f.graphHosts = slices.AppendSeq(f.graphHosts, maps.Values(former))
	case trace.MIR:
		if code.Form == trace.Assembly {
			f.enterAssembly(code)
			return
		}
	}
	f.hosts, f.serving = map[trace.Key]*trace.Line{}, nil
	f.spillSlots, f.spillCode = map[string]bool{}, map[trace.Key]bool{}
	switch code.Form {
	case trace.DAG:
		f.enterGraph(index, code)
	case trace.MIR:
		f.enterMachineCode(index, code)
	}
}

func (f *follower) enterGraph(index int, code trace.Listing) {
	for _, instruction := range f.irHosts {
		node := f.finder.NodeOf(index, instruction)
		if i := slices.IndexFunc(code.Lines, func(line *trace.Line) bool { return line.Key == node }); i >= 0 {
			f.hosts[node] = code.Lines[i]
		}
	}
}

// enterMachineCode knows a selected node by its opcode, its origin and the memory that it accesses.
// If the graphs were not seen, it knows a load or store of the last IR by that memory alone.
func (f *follower) enterMachineCode(index int, code trace.Listing) {
	var accesses []dump.Access
	if f.form == trace.IR {
		for f.trace.Steps[index].Parent != trace.NoStep {
			index = f.trace.Steps[index].Parent
		}
		for _, line := range keep(fold.LastIR(f.Timeline, index).Lines, f.holds) {
			accesses = append(accesses, f.reader.Read(trace.IR, line).Accesses...)
		}
	}
	for _, line := range code.Lines {
		if line.Opcode == "" || len(accesses)+len(f.graphHosts) == 0 || f.holds(line) {
			continue
		}
		access := f.reader.Read(trace.MIR, line).Access()
		isSelected := slices.ContainsFunc(f.graphHosts, func(node *trace.Line) bool {
			return node.Opcode == line.Opcode && node.Origin == line.Origin && f.reader.Read(trace.DAG, node).Access().Place == access.Place
		})
		sameAccess := func(a dump.Access) bool { return a.Place == access.Place && a.Stores == access.Stores }
		isPlain := func(other *trace.Line) bool {
			return f.holds(other) && other.Opcode != "" && sameAccess(f.reader.Read(trace.MIR, other).Access())
		}
		if isSelected || slices.ContainsFunc(accesses, sameAccess) && !slices.ContainsFunc(code.Lines, isPlain) {
			f.hosts[line.Key] = line
		}
	}
	f.serving = f.servers(dump.NewDataflow(dump.NewFlow(code), f.reader))
}

func (f *follower) enterAssembly(code trace.Listing) {
	hosts, serving := map[trace.Key]*trace.Line{}, map[trace.Key]bool{}
	for _, line := range code.Lines {
		instruction, known := dump.PrintedFrom(line)
		serving[line.Key] = known && f.serving[instruction]
		if known && f.hosts[instruction] != nil {
			hosts[line.Key] = line
		}
	}
	f.hosts, f.serving, f.spillCode = hosts, serving, nil
}
