package compare

import (
	"slices"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// A run is one trace, as the states that its code goes through.
type run struct {
	*trace.Trace
	timeline     *trace.Timeline
	input, final *trace.Listing

	ir, machine []state // after each pass on that form; the first is where the form starts
	// graphs has the graphs of all blocks: as they are built, and then after each of phases. It is nil unless they were watched.
	graphs [][]*trace.Line
	// phaseSteps has the steps of each of phases, one for each block that goes through it.
	phaseSteps [][]int
	selection  int // the pass, or trace.NoStep
}

// A state is the code that a pass leaves.
type state struct {
	step  int
	lines []*trace.Line
}

// A phase is a part of instruction selection, under the name that its steps have as their subject.
type phase struct {
	name     string
	combines bool // it is a run of the combiner, whose changes are steps of their own
}

// phases lists what a graph goes through before it is selected.
var phases = []phase{
	{"combine1", true}, {"legalize-types", false}, {"combine-lt", true}, {"legalize-vectors", false},
	{"combine-lv", true}, {"legalize", false}, {"combine2", true},
}

func readRun(t *trace.Trace) *run {
	r := &run{Trace: t, timeline: trace.NewTimeline(t), input: &trace.Listing{}, final: &trace.Listing{}, selection: trace.NoStep}
	for i := 0; i < len(t.Steps); i = t.Steps[i].End {
		if i == 0 {
			input := r.timeline.Before(0)
			r.input = &input
		}
		r.readPass(i)
	}
	return r
}

func (r *run) readPass(pass int) {
	last := r.Steps[pass].End - 1
	code := r.timeline.After(pass)
	if r.timeline.Form(last) != code.Form {
		code = r.timeline.After(last) // instruction selection starts on one form and ends on another
	}
	switch {
	case code.Form == trace.IR && r.final.Form != "" && r.final.Form != trace.IR:
		return // a pass that looks back on the compilation, and shows earlier code
	case code.Form == trace.IR:
		r.ir = r.withState(r.ir, pass, code)
	case code.Form == trace.DAG:
		code.Lines = nil
		for _, block := range r.children(pass) {
			code.Lines = append(code.Lines, r.timeline.After(block).Lines...)
		}
	case code.Form == trace.MIR && r.machine == nil && r.ir != nil:
		r.selection = pass
		r.machine = []state{{pass, code.Lines}}
		r.readGraphs()
	case code.Form == trace.MIR:
		r.machine = r.withState(r.machine, pass, code)
	}
	r.final = &code
}

// withState adds a pass's state, after the one that it starts from if it is the first.
func (r *run) withState(states []state, pass int, code trace.Listing) []state {
	if states == nil && r.Steps[pass].Pass != source.InputStage {
		states = []state{{pass, r.timeline.Before(pass).Lines}}
	}
	return append(states, state{pass, code.Lines})
}

func (r *run) readGraphs() {
	graphs, steps := make([][]*trace.Line, len(phases)+1), make([][]int, len(phases))
	for _, block := range r.children(r.selection) {
		parts := r.children(block)
		if len(parts) == 0 || r.Steps[parts[0]].Subject != phases[0].name {
			continue
		}
		graph := r.timeline.Before(parts[0]).Lines
		graphs[0] = append(graphs[0], graph...)
		for k, phase := range phases {
			for _, part := range parts {
				if r.Steps[part].Subject == phase.name {
					graph = r.timeline.After(part).Lines
					steps[k] = append(steps[k], part)
				}
			}
			graphs[k+1] = append(graphs[k+1], graph...)
		}
	}
	if graphs[0] != nil {
		r.graphs, r.phaseSteps = graphs, steps
	}
}

func (r *run) children(parent int) (steps []int) {
	for i := parent + 1; i < r.Steps[parent].End; i = r.Steps[i].End {
		steps = append(steps, i)
	}
	return steps
}

// changes lists the instructions that a step removes and adds.
func (r *run) changes(step int) []trace.Row {
	return slices.DeleteFunc(r.timeline.Excerpt(step), func(row trace.Row) bool { return row.Change == trace.Kept || row.Opcode == "" })
}
