package whole

import (
	"maps"
	"math/rand/v2"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
)

// A steerer picks inputs so that each comparison of the reference goes each way. It keeps the cases that
// went some new way, and changes one of their cells at a time, often by what a comparison was missing.
type steerer struct {
	random *rand.Rand
	vlens  []int
	seeds  []Input

	kept     []keptCase
	seen     map[way]bool // in any run
	reached  map[way]bool // in a run that was not discarded
	drawn    int
	finished int
	// limit grows if hardly any run ends within it.
	limit int
	// failed is the latest case, if it was discarded and is worth mending.
	failed  *keptCase
	repairs int
}

// A keptCase is as much of a case as steering needs.
type keptCase struct {
	Input
	cells     []Cell
	decisions []decision
	suspects  [2]int
	finished  bool
}

func newSteerer(vlens []int, seeds []Input) *steerer {
	return &steerer{
		random: rand.New(rand.NewPCG(1, 1)), vlens: vlens, seeds: seeds,
		seen: map[way]bool{}, reached: map[way]bool{}, limit: DefaultLimit,
	}
}

// note takes in a case, and reports whether it is the first to finish after going some way.
func (s *steerer) note(c *Case) (isNew bool) {
	const mostRepairs, longestLimit = 4, 64 * DefaultLimit
	t := &c.drawing.drawer.trail
	k := keptCase{c.Input, c.Cells, t.decisions, t.suspects, c.Discarded == nil}
	worthKeeping, leadsFurther := len(s.kept) == 0, false
	for _, d := range k.decisions {
		worthKeeping = worthKeeping || !s.seen[d.way]
		leadsFurther = leadsFurther || !s.reached[d.way]
		s.seen[d.way] = true
		s.reached[d.way] = s.reached[d.way] || k.finished
	}
	s.drawn++
	s.failed = nil
	switch {
	case k.finished:
		s.finished++
		s.repairs = 0
		isNew = leadsFurther || s.finished == 1
	case leadsFurther && s.repairs < mostRepairs:
		s.repairs++
		s.failed = &k
	default:
		s.repairs = 0
	}
	if !k.finished && c.Discarded.Ending == machine.OutOfSteps && leadsFurther && s.drawn > 3 && 4*s.finished < s.drawn {
		s.limit = min(2*s.limit, longestLimit)
	}
	if isNew || worthKeeping {
		s.kept = append(s.kept, k)
	}
	return isNew
}

// next is the input to try.
func (s *steerer) next() Input {
	const freshAtFirst = 6
	input := s.fresh()
	switch {
	case len(s.seeds) > 0:
		input, s.seeds = s.seeds[0], s.seeds[1:]
	case s.failed != nil:
		input = s.changed(s.failed, s.failed.suspects[s.random.IntN(2)], Small)
	case s.drawn >= freshAtFirst && s.random.IntN(4) != 0:
		input = s.derived()
	}
	input.Limit = max(input.Limit, s.limit)
	return input
}

func (s *steerer) fresh() Input {
	if s.drawn == 0 {
		return Input{VLEN: s.vlens[0]}
	}
	input := Input{Seed: uint64(s.drawn), Style: [...]Style{Wild, Small, Mixed}[s.drawn%3], Overlap: s.random.IntN(3) == 0 || s.drawn == 4}
	return s.onSomeCore(input)
}

func (s *steerer) onSomeCore(input Input) Input {
	input.VLEN = s.vlens[max(0, s.random.IntN(2*len(s.vlens))-len(s.vlens))]
	input.LeastVL = s.random.IntN(3) == 0
	return input
}

// derived changes a kept case: towards a way that has not been reached if it has one, and otherwise at random.
func (s *steerer) derived() Input {
	const attempts = 6
	var k *keptCase
	for range attempts {
		k = &s.kept[max(s.random.IntN(len(s.kept)), s.random.IntN(len(s.kept)))]
		if d, outcome, found := s.openDecision(k); found && s.random.IntN(5) != 0 {
			return s.flipped(k, d, outcome)
		}
		if k.finished && s.random.IntN(3) == 0 {
			break
		}
	}
	input := s.onSomeCore(s.changed(k, s.someCell(k), Wild))
	if s.random.IntN(2) == 0 { // the same way through the function, if the given cells decide it, with other data
		input.Seed, input.Style = s.random.Uint64(), Style(1+s.random.IntN(3))
	}
	return input
}

// someCell favours the first cells, which are the arguments.
func (s *steerer) someCell(k *keptCase) int {
	return 1 + s.random.IntN(1+s.random.IntN(max(len(k.cells), 1)+3))%max(len(k.cells), 1)
}

func (s *steerer) openDecision(k *keptCase) (open decision, outcome int, found bool) {
	count := 0
	for _, d := range k.decisions {
		for other := range d.outcomes() {
			if d.origins == [2]int{} || other == d.outcome || s.reached[way{d.in, other}] {
				continue
			}
			count++
			if s.random.IntN(count) == 0 {
				open, outcome = d, other
			}
		}
	}
	return open, outcome, count > 0
}

// flipped guesses at a value for one of a decision's origins that makes it come out otherwise.
func (s *steerer) flipped(k *keptCase, d decision, outcome int) Input {
	side := s.random.IntN(2)
	if d.origins[side] == 0 {
		side = 1 - side
	}
	if d.in.Op == ir.Switch && outcome > 0 {
		d.operands[1] = ir.IntValue(d.in.Operand(outcome)).Uint64()
	}
	cell := k.cells[d.origins[side]-1]
	own, other := uint64(integer.Signed(d.operands[side], d.width)), uint64(integer.Signed(d.operands[1-side], d.width))
	if len(cell.Vector.Lanes) != 1 || s.random.IntN(8) == 0 {
		return s.changed(k, d.origins[side], Wild)
	}
	old, slack := cell.Lane().Bits, [...]uint64{0, 0, 0, 1, 1, ^uint64(0), ^uint64(0), 5}[s.random.IntN(8)]
	var guesses []uint64
	switch format, isFloat := float.OfWidth(cell.Type.Bits); {
	case cell.Type.Use == machine.Float && isFloat && d.in.Op == ir.FCmp:
		compared, _ := float.OfWidth(d.width)
		guesses = []uint64{format.FromFloat64(compared.Float64(d.operands[1-side]) + float64(int64(slack)))}
	case cell.Type.Use == machine.Float:
		return s.changed(k, d.origins[side], Mixed)
	case cell.Type.Use == machine.Pointer && d.operands[1-side] == 0:
		guesses = []uint64{0}
	case cell.Type.Use == machine.Pointer:
		distance := uint64(nearby[s.random.IntN(len(nearby))] << (2 * s.random.IntN(3)))
		guesses = []uint64{old + d.operands[1-side] - d.operands[side] + distance, s.somePointer(k) + distance}
	default:
		shift := s.random.IntN(cell.Type.Bits)
		guesses = []uint64{
			other + slack, old + other - own + slack, old + other - own + slack, old - (other - own) + slack,
			old ^ own ^ other, old ^ 1<<shift, old + uint64(int64(other-own)>>(shift%4)) + slack,
		}
	}
	return k.with(cell.Key, machine.Values(cell.Vector.Width, guesses[s.random.IntN(len(guesses))]))
}

func (s *steerer) somePointer(k *keptCase) (address uint64) {
	count := 0
	for _, cell := range k.cells {
		if cell.Type.Use != machine.Pointer {
			continue
		}
		count++
		if s.random.IntN(count) == 0 {
			address = cell.Vector.Lanes[0].Bits
		}
	}
	return address
}

// changed gives the cell with a number, from 1, another value of a style. A pointer moves near another, or away from it.
func (s *steerer) changed(k *keptCase, number int, style Style) Input {
	const longestCount = 150 // a few turns of a loop that is vectorised and unrolled
	if number < 1 || number > len(k.cells) {
		return s.fresh()
	}
	cell := k.cells[number-1]
	shape := cell.Type.Shape()
	return k.with(cell.Key, machine.Build(shape.Width, shape.Lanes, func(int) machine.Lane {
		bits := style.bits(shape, 0, s.random.Uint64())
		switch {
		case cell.Type.Use == machine.Pointer && style == Wild:
			bits = s.somePointer(k) + uint64(nearby[s.random.IntN(len(nearby))])
		case cell.Type.Use == machine.Pointer:
			bits = nullPage // which is in no region, so the pointer gets its own
		case cell.Type.Use != machine.Float && style == Wild && s.random.IntN(3) == 0:
			bits = s.random.Uint64N(longestCount)
		}
		return machine.Of(bits & integer.Ones(shape.Width))
	}))
}

// with is the input with one more value given.
func (input Input) with(key Key, v machine.Vector) Input {
	given := map[Key]machine.Vector{}
	maps.Copy(given, input.Given)
	given[key] = v
	input.Given = given
	return input
}
