package compare

import (
	"slices"

	"foldstep/engine/trace"
)

// Parting is a step that takes two runs further apart, for good.
type Parting struct {
	Pass  string
	Phase string // of instruction selection, if it is a part of that: "combine1", "legalize"
	Form  trace.Form
	Kind  Kind
	// Steps has the step on each side. For a pass that changed nothing on one side it is trace.NoStep.
	// For a combine, the other side has its visit to the like node, if it made one.
	Steps [2]int
	// Rows has what each side's step removed and added, as far as that makes the difference.
	Rows [2][]trace.Row
}

// Kind is what a step does that parts two runs.
type Kind string

// The kinds of parting.
const (
	Rewrites       Kind = ""
	Moves          Kind = "moves"           // instructions to another block
	DelaysPrologue Kind = "delays-prologue" // to a block that needs the frame
)

// Acting is the side whose step made the difference. If both steps did, only is false.
func (p Parting) Acting() (side Side, only bool) {
	if len(p.Rows[A]) == 0 {
		return B, true
	}
	return A, len(p.Rows[B]) == 0
}

// A search follows the difference between two runs through the compilation.
type search struct {
	runs [2]*run
	*counter
	differing map[trace.Origin]bool // the source lines whose final code differs, and no line
	found     []Parting
}

func partings(runs [2]*run, code []trace.Row) []Parting {
	s := &search{runs: runs, counter: newCounter(grainOf(runs[A].final, runs[B].final))}
	s.differing = map[trace.Origin]bool{{}: true}
	for _, row := range Changed(code) {
		s.differing[row.Origin] = true
	}
	difference := s.throughIR()
	if runs[A].selection != trace.NoStep && runs[B].selection != trace.NoStep {
		if runs[A].graphs != nil && runs[B].graphs != nil {
			difference = s.throughGraphs(difference)
		}
		machine := [2][]*trace.Line{runs[A].machine[0].lines, runs[B].machine[0].lines}
		s.translate(s.inSelection("select", trace.MIR), difference, machine)
	}
	s.throughPasses(trace.MIR, [2][]state{runs[A].machine, runs[B].machine})
	return s.ofDifferingLines()
}

// throughIR is throughPasses for IR. The same operations make other graphs if they stand in other
// blocks, so where the graphs differ from the start and the IR seems not to, it is looked at more closely.
func (s *search) throughIR() census {
	a, b := s.runs[A], s.runs[B]
	states := [2][]state{a.ir, b.ir}
	difference := s.throughPasses(trace.IR, states)
	if len(difference) > 0 || a.graphs == nil || b.graphs == nil ||
		len(s.difference(trace.DAG, [2][]*trace.Line{a.graphs[0], b.graphs[0]})) == 0 {
		return difference
	}
	for finer := s.grain + 1; finer <= constants; finer++ {
		closer := &search{runs: s.runs, counter: newCounter(finer), differing: s.differing}
		if seen := closer.throughPasses(trace.IR, states); len(closer.found) > 0 {
			s.found = closer.found
			return seen
		}
	}
	return difference
}

func (s *search) difference(form trace.Form, code [2][]*trace.Line) census {
	return s.count(form, code[A]).minus(s.count(form, code[B]))
}

func (s *search) inSelection(phase string, form trace.Form) Parting {
	a, b := s.runs[A], s.runs[B]
	return Parting{Pass: a.Steps[a.selection].Pass, Phase: phase, Form: form, Steps: [2]int{a.selection, b.selection}}
}

// translate takes in a step that rewrites all of the code, so that any difference comes out in other words.
// It parts the runs only if the difference grows. If none is left, nothing before it mattered.
func (s *search) translate(p Parting, before census, code [2][]*trace.Line) {
	after := s.difference(p.Form, code)
	if len(after) == 0 {
		s.found = nil
	}
	if after.size() > before.size() {
		for side, sign := range [2]int{1, -1} {
			s.eachFeature(p.Form, code[side], func(line *trace.Line, feature string) {
				if after[feature]*sign > 0 && after[feature] != before[feature] {
					p.Rows[side] = append(p.Rows[side], trace.Row{Line: line, Change: trace.Added})
				}
			})
		}
		s.found = append(s.found, p)
	}
}

// ofDifferingLines drops the partings that touch none of the source lines whose final code differs, unless that is all of them.
func (s *search) ofDifferingLines() []Parting {
	kept := slices.DeleteFunc(slices.Clone(s.found), func(p Parting) bool {
		return !slices.ContainsFunc(slices.Concat(p.Rows[:]...), func(row trace.Row) bool { return s.differing[row.Origin] })
	})
	if len(kept) == 0 {
		return s.found
	}
	return kept
}
