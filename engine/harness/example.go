package harness

import (
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/trace"
)

// ExampleInput is a trial that shows what the code does: it runs to its end, masks are mixed, and some lanes are tail.
func (s *Case) ExampleInput(vlen int) Trial {
	const guesses = 16
	p := s.profile(vlen)
	var best Trial
	fewest, work := -1, 0
	for n := 0; n < guesses && fewest != 0 && work < mostWork; n++ {
		result := p.run(p.example(vlen, n), false, true)
		if flaws := s.Flaws(result.Before); fewest < 0 || flaws < fewest {
			best, fewest = result.Trial, flaws
		}
		work += result.Work()
	}
	return best
}

// Flaws weighs what makes a watched run dull to look at.
func (s *Case) Flaws(r *Run) (weight int) {
	const halted, idle, uniform, short = 100, 10, 2, 1
	if r.Halt != nil {
		weight += halted
	}
	if s.Kind == Loop {
		return weight + idle*max(1-r.Iterations, 0) + short*max(2-r.Iterations, 0)
	}
	full := s.Kind == Slice && s.Scalable() && slices.ContainsFunc(r.Events, hasVariableLength)
	seen := map[trace.Key]bool{} // so that a loop does not weigh by its length
	for _, e := range slices.Backward(r.Events) {
		if seen[e.Key] {
			continue
		}
		seen[e.Key], full = true, full && e.Layout.VL == e.Layout.Lanes
		switch l := e.Layout; {
		case l.Lanes == 0 || s.Kind != Whole && !slices.Contains(s.Focus, e.Key):
		case l.VL == 0:
			weight += idle
		case l.VL > 1 && l.Mask.Width != 0 && !mixed(l.Mask.View(0, 1, l.VL)):
			weight += uniform
		case slices.ContainsFunc(e.Operands, isNeutral):
			weight += short
		}
	}
	if full {
		weight += short
	}
	return weight
}

func hasVariableLength(e Event) bool {
	return e.Layout.Lanes > 1 && slices.ContainsFunc(e.Operands, func(op run.Operand) bool { return op.Shape.Use == machine.Length })
}

func mixed(mask machine.Vector) bool {
	return slices.ContainsFunc(mask.Lanes, func(l machine.Lane) bool { return l.Bits != mask.Lanes[0].Bits })
}

// isNeutral holds for a scalar that may leave the lanes as they are.
func isNeutral(op run.Operand) bool {
	return op.Shape.Use == machine.Integer && len(op.Value.Lanes) == 1 && !op.Written && op.Name != "$x0" && op.Value.Lanes[0].Bits <= 1
}
