package whole

import (
	"cmp"
	"context"
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

// Search holds some stages against a reference on many inputs. Its limits count instructions
// rather than time, so that its results do not depend on the host.
type Search struct {
	Reference *Reference
	// Stages are run in order on each input. What foldstep cannot run of any but the last is passed over in silence.
	Stages []Code
	VLENs  []int // the usual one first
	// Seeds are tried first.
	Seeds []Input
	// MostInputs bounds the inputs that are drawn, and MostSteps the instructions that each stage runs.
	// The reference, which is run most and quickest, gets several times that.
	MostInputs, MostSteps int
	// KeepFirst leaves a counterexample as it was found, rather than make it plainer.
	KeepFirst bool
}

// Result is what a search found.
type Result struct {
	Compared, Discarded int // inputs
	// WhyDiscarded is the commonest reason.
	WhyDiscarded string
	// Obstacles has a clause for each thing that foldstep could not run.
	Obstacles []string
	// Blocks has the blocks of the last stage that were entered on an input that was compared.
	Blocks map[int]bool
	VLENs  []int // that were compared
	// Kept has the inputs that each went some new way through the reference.
	Kept []Input

	// Wrong is an input on which a stage differs, and False one on which a stage states something false. Either may be nil.
	Wrong, False *Counterexample
}

// Counterexample is a case, and how a stage fares on it.
type Counterexample struct {
	*Case
	Stage   Code
	Outcome *Outcome
}

// Run searches until a stage differs, or a limit is reached. If the context ends, so does the search.
func (s Search) Run(ctx context.Context) *Result {
	const referenceShare = 6
	r := &Result{Blocks: map[int]bool{}}
	steerer, reasons := newSteerer(s.VLENs, s.Seeds), map[string]int{}
	referenceSteps, stageSteps := 0, 0
	for r.Wrong == nil && ctx.Err() == nil {
		progress := max(float64(steerer.drawn)/float64(s.MostInputs), float64(referenceSteps)/float64(referenceShare*s.MostSteps))
		if progress >= 1 && (r.Compared > 0 || len(r.Obstacles) > 0 || progress >= 4) {
			break
		}
		c := s.Reference.Draw(steerer.next())
		referenceSteps += c.Steps()
		isNew := steerer.note(c)
		if isNew {
			r.Kept = append(r.Kept, c.Input)
		}
		// An input that goes no new way is compared only while the stages are not ahead of their share.
		allowed := float64(s.MostSteps) * (progress + 0.1)
		if c.Discarded == nil && (float64(stageSteps) < allowed || isNew && stageSteps < 3*s.MostSteps) {
			stageSteps += s.compare(c, r)
		}
		r.noteDiscarded(c, reasons)
	}
	if r.Wrong != nil && !s.KeepFirst {
		r.Wrong = r.Wrong.shrunk(s.VLENs[0], func(o *Outcome) bool {
			return o.Difference != nil && o.Difference.Place == r.Wrong.Outcome.Difference.Place
		})
	}
	if r.False != nil && r.Wrong == nil && !s.KeepFirst {
		r.False = r.False.shrunk(s.VLENs[0], func(o *Outcome) bool { return o.FalseStatement != "" })
	}
	slices.Sort(r.VLENs)
	return r
}

func (r *Result) noteDiscarded(c *Case, reasons map[string]int) {
	switch {
	case c.Discarded == nil:
	case c.Discarded.Ending == machine.CannotTell:
		r.noteObstacle(c.Discarded.Reason)
	default:
		r.Discarded++
		reasons[c.Discarded.Reason]++
		if reasons[c.Discarded.Reason] > reasons[r.WhyDiscarded] {
			r.WhyDiscarded = c.Discarded.Reason
		}
	}
}

func (r *Result) noteObstacle(clause string) {
	if !slices.Contains(r.Obstacles, clause) {
		r.Obstacles = append(r.Obstacles, clause)
	}
}

// compare runs the stages on a case, and returns how many instructions the last one took.
func (s Search) compare(c *Case, r *Result) (steps int) {
	var outcome *Outcome
	for _, stage := range s.Stages {
		outcome = c.Check(stage)
		found := &Counterexample{c, stage, outcome}
		switch {
		case c.Discarded != nil:
			return outcome.Steps
		case outcome.Difference != nil:
			r.Wrong = found
			r.Compared++
			return outcome.Steps
		case outcome.FalseStatement != "":
			r.False = cmp.Or(r.False, found)
		}
	}
	if outcome.Obstacle != "" {
		r.noteObstacle(outcome.Obstacle)
		return outcome.Steps
	}
	r.Compared++
	for index := range outcome.Blocks {
		r.Blocks[index] = true
	}
	if !slices.Contains(r.VLENs, c.VLEN) {
		r.VLENs = append(r.VLENs, c.VLEN)
	}
	return outcome.Steps
}

// shrunk makes a counterexample plainer, one value at a time, for as long as it stays one.
func (found *Counterexample) shrunk(usualVLEN int, holds func(*Outcome) bool) *Counterexample {
	const mostSteps, mostTries = 400_000, 600
	best, steps, tries := found, 0, 0
	try := func(input Input) bool {
		tries++
		if steps > mostSteps || tries > mostTries {
			return false
		}
		c := found.reference.Draw(input)
		steps += c.Steps()
		if c.Discarded != nil || c.Steps() > 2*found.Steps() {
			return false
		}
		outcome := c.Check(found.Stage)
		steps += outcome.Steps
		if !holds(outcome) {
			return false
		}
		best = &Counterexample{c, found.Stage, outcome}
		return true
	}
	for _, plainer := range []func(*Input){
		func(input *Input) { input.VLEN = usualVLEN },
		func(input *Input) { input.LeastVL = false },
		func(input *Input) { *input = best.withOrderlyMemory() },
	} {
		input := best.Input
		plainer(&input)
		try(input)
	}
	for i := 0; i < len(best.Cells); i++ {
		for lane := 0; i < len(best.Cells) && lane < len(best.Cells[i].Vector.Lanes); lane++ {
			cell := best.Cells[i]
			for _, bits := range plainerValues(cell, lane) {
				if try(best.with(cell.Key, cell.Vector.Insert(lane*cell.Vector.Width, machine.Values(cell.Vector.Width, bits)))) {
					break
				}
			}
		}
	}
	return best
}

// withOrderlyMemory keeps a case's arguments, pointers and results, and leaves the data in memory to the Orderly style.
func (c *Case) withOrderlyMemory() Input {
	input := c.Input
	input.Style, input.Overlap, input.Given = Orderly, false, map[Key]machine.Vector{}
	for _, cell := range c.Cells {
		if cell.Address == 0 || cell.Type.Use == machine.Pointer {
			input.Given[cell.Key] = cell.Vector
		}
	}
	return input
}

// plainerValues lists the values to try in place of a lane, the plainest first.
func plainerValues(cell Cell, lane int) (values []uint64) {
	const plainEnough = 128
	bits, width := cell.Vector.Lanes[lane].Bits, cell.Vector.Width
	format, isFloat := float.OfWidth(width)
	isCount := cell.Address == 0 && len(cell.Vector.Lanes) == 1
	switch {
	case cell.Type.Use == machine.Pointer:
		return []uint64{nullPage} // which is in no region, so the pointer gets its own
	case cell.Type.Use == machine.Float && isFloat:
		if x := format.Float64(bits); 0 < x && x < plainEnough && 2*x == float64(int(2*x)) {
			return nil
		}
		return []uint64{format.FromFloat64(1), 0, format.FromFloat64(-1)}
	case bits < plainEnough && !isCount:
		return nil
	}
	for _, n := range []uint64{1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 32, 33, 64} {
		if n < bits && (bits > 1 || n == 0) && (isCount || n < 3) {
			values = append(values, n)
		}
	}
	if bits >= plainEnough {
		values = append(values, ^uint64(0), ^uint64(1), 1<<(width-1))
	}
	return values
}
