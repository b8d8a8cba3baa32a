package compare

import (
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// throughGraphs finds the partings in instruction selection before nodes are selected, and gives the difference that is left by then.
func (s *search) throughGraphs(ofIR census) census {
	graphs := func(k int) [2][]*trace.Line { return [2][]*trace.Line{s.runs[A].graphs[k], s.runs[B].graphs[k]} }
	difference := s.difference(trace.DAG, graphs(0))
	// A difference in the IR is bound to grow here, since one instruction makes several nodes.
	if len(ofIR) == 0 {
		s.translate(s.inSelection(Building, trace.DAG), nil, graphs(0))
	}
	lone := s.loneCombines()
	for k, phase := range phases {
		before := difference
		difference = s.difference(trace.DAG, graphs(k+1))
		switch {
		case slices.Equal(shapes(graphs(k + 1)[A]), shapes(graphs(k + 1)[B])) && len(difference) == 0:
			s.found = nil
		case phase.combines:
			s.found = append(s.found, lone[k]...)
		case len(difference) > 0:
			p := s.inSelection(phase.name, trace.DAG)
			for side, r := range s.runs {
				if steps := r.phaseSteps[k]; len(steps) > 0 {
					p.Steps[side] = steps[0]
				}
			}
			s.translate(p, before, graphs(k+1))
		}
	}
	return difference
}

// shapes describes each node with the operations that it reads, which tells add(x, select) from select(add, x).
func shapes(graph []*trace.Line) (found []string) {
	opcodes := map[trace.Key]string{}
	for _, node := range graph {
		opcodes[node.Key] = node.Opcode
		shape := node.Opcode
		for _, read := range node.Reads {
			shape += " " + opcodes[read.Key]
		}
		found = append(found, shape)
	}
	slices.Sort(found)
	return found
}

// A combine is a visit of the combiner that changed the graph.
type combine struct {
	phase, step int
	rows        []trace.Row
	effect      string // the same for the same fold on both sides
}

// loneCombines gives, for each phase, the combines that one side makes and the other makes in no phase.
func (s *search) loneCombines() [][]Parting {
	all := [2][]combine{s.runs[A].combines(), s.runs[B].combines()}
	lone := make([][]Parting, len(phases))
	for _, side := range []Side{B, A} {
		others := map[string]int{}
		for _, c := range all[side.Other()] {
			others[c.effect]++
		}
		for _, c := range all[side] {
			others[c.effect]--
			if others[c.effect] >= 0 {
				continue
			}
			p := s.inSelection(phases[c.phase].name, trace.DAG)
			p.Steps[side], p.Rows[side] = c.step, c.rows
			p.Steps[side.Other()] = s.runs[side.Other()].visitLike(s.runs[side].visited(c.step), c.phase)
			lone[c.phase] = append(lone[c.phase], p)
		}
	}
	return lone
}

func (r *run) combines() (found []combine) {
	for k, phase := range phases {
		if !phase.combines {
			continue
		}
		for _, step := range r.visits(k) {
			if r.Steps[step].Verdict == trace.Applied {
				rows := r.changes(step)
				if effect := effectOf(rows); effect != "" {
					found = append(found, combine{k, step, rows, effect})
				}
			}
		}
	}
	return found
}

func (r *run) visits(phase int) (steps []int) {
	for _, group := range r.phaseSteps[phase] {
		steps = append(steps, r.children(group)...)
	}
	return steps
}

// effectOf names the nodes that a combine makes and deletes. Those that only get a new operand are left out.
func effectOf(rows []trace.Row) string {
	versions := map[trace.Key]int{}
	for _, row := range rows {
		versions[row.Key]++
	}
	var parts []string
	for _, row := range rows {
		if feature := describe(trace.DAG, row.Line, operations); versions[row.Key] == 1 && feature != "" {
			parts = append(parts, [...]string{trace.Added: "+", trace.Removed: "-"}[row.Change]+feature)
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// visited is the node that a step of the combiner is about, or nil.
func (r *run) visited(step int) *trace.Line { return r.timeline.Line(step, r.Steps[step].At) }

// visitLike finds the visit to a node of the same operation, from the same source line if there is one.
func (r *run) visitLike(node *trace.Line, phase int) int {
	found := trace.NoStep
	if node == nil {
		return found
	}
	for _, step := range r.visits(phase) {
		other := r.visited(step)
		switch {
		case other == nil || Operation(trace.DAG, other) != Operation(trace.DAG, node):
		case other.Origin == node.Origin:
			return step
		case found == trace.NoStep:
			found = step
		}
	}
	return found
}

// Building is the phase of selection in which the graph is made from the IR.
const Building = "build"
