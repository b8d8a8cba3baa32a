package cause

import (
	"context"
	"slices"

	"foldstep/engine/compare"
	"foldstep/engine/fold"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Run is one compilation of a function.
type Run struct {
	Source   source.Source
	Function string
	Variant  source.Variant
}

// A contrast is two runs whose code differs.
type contrast struct {
	runs [2]Run
	*compare.Result
	folds [2]*fold.Finder // made when first needed
	// crosses reports whether some code of one side has become like the other side's, in the way that is asked about.
	crosses func(side compare.Side, code *trace.Listing) bool
}

// Explain finds why two runs that were compared make different code. It is nil if no step can be blamed.
// Where the sources can compile again and be stepped into, it does both.
func Explain(ctx context.Context, runs [2]Run, result *compare.Result) *Reason {
	finals := [2]*trace.Listing{compare.Final(result.Traces[compare.A]), compare.Final(result.Traces[compare.B])}
	gap := func(code *trace.Listing, side compare.Side) int {
		return len(compare.Changed(compare.Code(code, finals[side.Other()], runs[side].Function, runs[side.Other()].Function)))
	}
	c := &contrast{runs: runs, Result: result, crosses: func(side compare.Side, code *trace.Listing) bool {
		return gap(code, side) < gap(finals[side], side)
	}}
	return c.reason(ctx, result.Partings)
}

// reasonFor is nil if either compilation cannot be watched.
func (s *search) reasonFor(ctx context.Context, t *trial) *Reason {
	c, partings := s.contrast(ctx, t)
	if c == nil {
		return nil
	}
	return c.reason(ctx, partings)
}

// contrast compares the real compilation, as side A, with a trial. It gives the partings from the first that is about the goal.
func (s *search) contrast(ctx context.Context, t *trial) (*contrast, []compare.Parting) {
	runs := [2]Run{{s.source, s.function, t.start.variant}, {s.source, s.function, t.variant}}
	real, err := s.trace(ctx, runs[compare.A].Variant)
	if err != nil {
		return nil, nil
	}
	changed, err := s.trace(ctx, runs[compare.B].Variant)
	if err != nil {
		return nil, nil
	}
	c := &contrast{runs: runs, Result: compare.Traces(real, changed), crosses: func(side compare.Side, code *trace.Listing) bool {
		if s.goal.OfLoop() {
			return side == compare.A && s.sameCode(code, compare.Final(changed))
		}
		return s.goal.improves(t.start.real, s.goal.judge(code)) == (side == compare.A)
	}}
	return c, s.relevant(c.Result, t)
}

// relevant drops the partings before the first one that is about the goal.
func (s *search) relevant(result *compare.Result, t *trial) []compare.Parting {
	var lines []trace.Origin
	for _, t := range result.Traces {
		for _, line := range s.goal.Find(compare.Final(t)) {
			lines = append(lines, line.Origin)
		}
	}
	isAbout := func(p compare.Parting) bool {
		switch {
		case len(t.variant.SkipPasses) > len(s.base.SkipPasses):
			return slices.Contains(t.variant.SkipPasses, p.Pass)
		case t.changes[0].readBy != "":
			return p.Pass == t.changes[0].readBy
		case s.goal.OfLoop():
			return p.Pass == "loop-vectorize" || s.goal.Pattern == TailPredicated && p.Form == trace.MIR
		}
		return slices.ContainsFunc(slices.Concat(p.Rows[:]...), func(row trace.Row) bool { return slices.Contains(lines, row.Origin) })
	}
	partings := result.Partings[max(0, slices.IndexFunc(result.Partings, isAbout)):]
	// That the graph is built without what an edit took out is the edit itself, and not what follows from it.
	if len(partings) > 1 && t.changes[0].edit != nil && partings[0].Phase == compare.Building && len(partings[0].Rows[compare.B]) == 0 {
		return partings[1:]
	}
	return partings
}

func (c *contrast) reason(ctx context.Context, partings []compare.Parting) *Reason {
	if len(partings) == 0 {
		return nil
	}
	partings = partings[c.decisiveCombine(ctx, partings):]
	r := &Reason{}
	for _, p := range partings {
		r.Steps = append(r.Steps, c.stepOf(p))
	}
	c.lookInside(ctx, partings[0], r)
	return r
}

// decisiveCombine picks among the combines that come first. Most are tidying up, so it takes the
// first without which its side's code becomes like the other's. It is 0 if there is none such.
func (c *contrast) decisiveCombine(ctx context.Context, partings []compare.Parting) int {
	const most = 8
	number := func(p compare.Parting) *int {
		side, _ := p.Acting()
		if p.Steps[side] == trace.NoStep {
			return nil
		}
		return c.Traces[side].Steps[p.Steps[side]].Explain().Combine
	}
	leading := 0
	for leading < min(most, len(partings)) && number(partings[leading]) != nil {
		leading++
	}
	if leading < 2 {
		return 0
	}
	decisive := inParallel(ctx, partings[:leading], func(p compare.Parting) bool {
		side, _ := p.Acting()
		run := c.runs[side]
		experimenter, ok := run.Source.(source.Experimenter)
		if !ok {
			return false
		}
		code, err := experimenter.Assemble(ctx, run.Function, run.Variant.Plus(source.Variant{SkipCombines: []int{*number(p)}}), true)
		return err == nil && c.crosses(side, code)
	})
	return max(0, slices.Index(decisive, true))
}

func (c *contrast) stepOf(p compare.Parting) Step {
	s := Step{Pass: p.Pass, Phase: p.Phase, Form: p.Form, Kind: p.Kind, Rows: p.Rows}
	for _, side := range []compare.Side{compare.B, compare.A} {
		if p.Steps[side] == trace.NoStep || len(p.Rows[side]) == 0 {
			continue
		}
		t := c.Traces[side]
		if c.folds[side] == nil {
			c.folds[side] = fold.NewFinder(t, trace.NewTimeline(t))
		}
		s.Combine = t.Steps[p.Steps[side]].Explain().Combine
		if f := foldOf(t, c.folds[side], p.Steps[side], p.Rows[side]); f != nil {
			s.Folds[side][0], s.Folds[side][1] = f.Sides()
			s.By = f.By.Function
		}
	}
	return s
}

// foldOf finds the fold of a step, or of one in it, that has the most of some rows. It is nil if the step does not read as expressions.
func foldOf(t *trace.Trace, finder *fold.Finder, step int, rows []trace.Row) (best *fold.Fold) {
	if pass := &t.Steps[step]; pass.Kind == trace.Pass && !fold.IsFolding(pass.Pass) {
		return nil
	}
	most := 0
	for i := step; i < t.Steps[step].End; i++ {
		for _, f := range finder.At(i) {
			shared := 0
			for _, e := range slices.Concat(f.Removed(), f.Added()) {
				if e.Line != nil && slices.ContainsFunc(rows, func(row trace.Row) bool { return row.Key == e.Line.Key }) {
					shared++
				}
			}
			if shared > most {
				best, most = &f, shared
			}
		}
	}
	return best
}
