package compare

import (
	"cmp"
	"slices"

	"foldstep/engine/trace"
)

// throughPasses finds the partings among the passes on one form, and gives the difference that they leave.
func (s *search) throughPasses(form trace.Form, states [2][]state) census {
	if len(states[A]) == 0 || len(states[B]) == 0 {
		return nil
	}
	var counts [2][]census
	for side := range states {
		for _, state := range states[side] {
			counts[side] = append(counts[side], s.count(form, state.lines))
		}
	}
	path := s.align(states, counts)
	differences := make([]census, len(path))
	for k, at := range path {
		differences[k] = counts[A][at[A]].minus(counts[B][at[B]])
	}
	for k := 1; k < len(path); k++ {
		if len(differences[k]) == 0 {
			s.found = nil
		}
		p := Parting{Form: form, Steps: [2]int{trace.NoStep, trace.NoStep}}
		var sides [2]transition
		for _, side := range []Side{B, A} {
			if from, to := path[k-1][side], path[k][side]; from != to {
				p.Steps[side] = states[side][to].step
				p.Pass = s.runs[side].Steps[p.Steps[side]].Pass
				sides[side] = transition{states[side][from].lines, states[side][to].lines}
			}
		}
		s.judgePass(p, sides, differences[k-1:])
	}
	return differences[len(differences)-1]
}

// judgePass adds a pass to the partings if it is one. differences starts with the one before it.
func (s *search) judgePass(p Parting, sides [2]transition, differences []census) {
	if p.Form == trace.MIR {
		if wrapping, differs := shrinkWrapping(p, sides); differs {
			s.found = append(s.found, wrapping)
			return
		}
		if motion, differs := s.motion(p, sides); differs {
			s.found = append(s.found, motion)
			return
		}
	}
	if grown := grownFeatures(differences[0], differences[1]); lasts(grown, differences) {
		p.Rows = [2][]trace.Row{s.rowsWith(p.Form, grown, sides[A]), s.rowsWith(p.Form, grown, sides[B])}
		s.found = append(s.found, p)
	}
}

// grownFeatures are those in which the sides differ more than they did.
func grownFeatures(before, after census) census {
	grown := census{}
	for feature, n := range after {
		if abs(n) > abs(before[feature]) || n*before[feature] < 0 {
			grown[feature] = n
		}
	}
	return grown
}

// lasts reports whether the step from the first difference to the second leaves a trace in the last.
// Later passes may rename what it made, so it is enough that the difference never shrinks back.
func lasts(grown census, differences []census) bool {
	before, later := differences[0], differences[1:]
	if !slices.ContainsFunc(later, func(d census) bool { return d.size() <= before.size() }) {
		return true
	}
	if later[0].size() <= before.size() {
		return false
	}
	for feature, n := range grown {
		if !slices.ContainsFunc(later, func(d census) bool { return d[feature]*n <= 0 }) {
			return true
		}
	}
	return false
}

// rowsWith gives the lines by which one side's step added to the difference in the grown features.
func (s *search) rowsWith(form trace.Form, grown census, code transition) (rows []trace.Row) {
	effect := s.count(form, code.after).minus(s.count(form, code.before))
	collect := func(lines, others []*trace.Line, change trace.Change, sign int) {
		same := map[string]int{}
		s.eachFeature(form, others, func(line *trace.Line, feature string) { same[feature+line.Text]++ })
		s.eachFeature(form, lines, func(line *trace.Line, feature string) {
			same[feature+line.Text]--
			if grown[feature] != 0 && effect[feature]*sign > 0 && same[feature+line.Text] < 0 {
				rows = append(rows, trace.Row{Line: line, Change: change})
			}
		})
	}
	collect(code.before, code.after, trace.Removed, -1)
	collect(code.after, code.before, trace.Added, 1)
	// An instruction that only has a new neighbour counts if nothing else changed.
	made := slices.DeleteFunc(slices.Clone(rows), func(row trace.Row) bool {
		other := code.after
		if row.Change == trace.Added {
			other = code.before
		}
		return slices.ContainsFunc(other, func(line *trace.Line) bool { return line.Key == row.Key && line.Text == row.Text })
	})
	if len(made) > 0 {
		return made
	}
	return rows
}

// align pairs the passes of two runs, and gives the pairs of states that the runs go through side by side.
// A trace has only the passes that changed something, and a pass may run many times. So as many names
// as possible are matched, and of the ways to do that the one is taken that keeps the code most alike.
func (s *search) align(states [2][]state, counts [2][]census) [][2]int {
	type cell struct {
		unmatched, distance int
		from                [2]int
	}
	name := func(side Side, i int) string { return s.runs[side].Steps[states[side][i].step].Pass }
	vectors := vectorsOf(counts)
	table := make([][]cell, len(states[A]))
	for i := range table {
		table[i] = make([]cell, len(states[B]))
		for j := range table[i] {
			var ways []cell
			from := func(i, j, unmatched int) {
				ways = append(ways, cell{table[i][j].unmatched + unmatched, table[i][j].distance, [2]int{i, j}})
			}
			if i > 0 && j > 0 && name(A, i) == name(B, j) {
				from(i-1, j-1, 0)
			}
			if i > 0 {
				from(i-1, j, 1)
			}
			if j > 0 {
				from(i, j-1, 1)
			}
			if ways != nil {
				table[i][j] = slices.MinFunc(ways, func(x, y cell) int { return cmp.Or(x.unmatched-y.unmatched, x.distance-y.distance) })
				table[i][j].distance += distance(vectors[A][i], vectors[B][j])
			}
		}
	}
	path := [][2]int{{len(states[A]) - 1, len(states[B]) - 1}}
	for at := path[0]; at != [2]int{}; {
		at = table[at[A]][at[B]].from
		path = append(path, at)
	}
	slices.Reverse(path)
	return path
}

// vectorsOf numbers the features, since every state of one side is held against every state of the other.
func vectorsOf(counts [2][]census) (vectors [2][][]int) {
	index := map[string]int{}
	for _, c := range slices.Concat(counts[A], counts[B]) {
		for feature := range c {
			if _, known := index[feature]; !known {
				index[feature] = len(index)
			}
		}
	}
	for side := range counts {
		for _, c := range counts[side] {
			vector := make([]int, len(index))
			for feature, n := range c {
				vector[index[feature]] = n
			}
			vectors[side] = append(vectors[side], vector)
		}
	}
	return vectors
}

func distance(a, b []int) (total int) {
	for i := range a {
		total += abs(a[i] - b[i])
	}
	return total
}
