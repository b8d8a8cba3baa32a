package check

import (
	"math"
	"slices"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

// A shrinker makes a counterexample plainer, one input at a time, for as long as it stays one.
type shrinker struct {
	code  *harness.Case
	best  *harness.Result
	tries int // that are left
	work  int
	flaws int // of the first take; a plainer one may not be duller
}

func shrink(s *harness.Case, result *harness.Result) *harness.Result {
	k := &shrinker{code: s, best: result, tries: 400, work: 4 << 20}
	if result.Trial.LeastVL {
		usual := result.Trial
		usual.LeastVL = false
		k.flaws = math.MaxInt
		k.try(usual)
		result = k.best
	}
	if result.Trial.Style == harness.Orderly {
		return result
	}
	if s.Kind == harness.Slice {
		k.flaws = s.Flaws(s.Watch(result.Trial).Before)
	}
	plain := harness.Trial{VLEN: result.Trial.VLEN, Seed: result.Trial.Seed, Length: s.ExampleInput(result.Trial.VLEN).Length}
	models := s.Run(plain).Inputs
	pinned := result.Trial
	for _, input := range result.Inputs {
		pinned = pinned.With(input.Name, input.Vector)
	}
	k.try(pinned)
	for _, pinned.Style = range []harness.Style{harness.Orderly, harness.Small} { // by now that is only the memory
		if k.try(pinned) {
			break
		}
	}
	for _, input := range result.Inputs {
		if i := slices.IndexFunc(models, func(m harness.Value) bool { return m.Name == input.Name }); i >= 0 && models[i].Size() == input.Size() {
			k.simplify(input, models[i].As(input.Width))
		}
	}
	return k.best
}

func (k *shrinker) try(t harness.Trial) bool {
	k.tries--
	if k.tries < 0 || k.work < 0 {
		return false
	}
	result := k.code.Watch(t)
	k.work -= result.Work()
	if verdict, _ := judge(result); verdict != Unsound || k.code.Kind == harness.Slice && k.code.Flaws(result.Before) > k.flaws {
		return false
	}
	k.best = result
	return true
}

// simplify brings as many of an input's lanes as it can to those of a model, and the rest to small numbers.
func (k *shrinker) simplify(input harness.Value, model machine.Vector) {
	v := input.Vector
	attempt := func(low int, part machine.Vector) bool {
		changed := v.Insert(low*v.Width, part)
		works := k.try(k.best.Trial.With(input.Name, changed))
		if works {
			v = changed
		}
		return works
	}
	var halve func(low, n int)
	halve = func(low, n int) {
		switch {
		case k.tries < 0 || attempt(low, model.View(low*v.Width, v.Width, n)):
		case n > 1:
			halve(low, n/2)
			halve(low+n/2, n-n/2)
		default:
			for _, bits := range smaller(input.Use, v.Width, v.Lanes[low]) {
				if attempt(low, machine.Values(v.Width, bits)) {
					return
				}
			}
		}
	}
	halve(0, len(v.Lanes))
}

// smaller lists the values to try in place of a lane, the plainest first.
func smaller(use machine.Use, width int, lane machine.Lane) (values []uint64) {
	format, isFloat := float.OfWidth(width)
	switch {
	case use == machine.Pointer || use == machine.Mask:
		return nil
	case use == machine.Float && isFloat:
		return []uint64{0, format.FromFloat64(1), format.FromFloat64(-1)}
	}
	for _, n := range []uint64{0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64} {
		if n < lane.Bits || !lane.Known() && n == 0 {
			values = append(values, n)
		}
	}
	if lane.Bits > 1<<7 {
		values = append(values, ^uint64(0))
	}
	return values
}
