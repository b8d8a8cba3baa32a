package harness

import (
	"cmp"
	"context"
	"slices"

	"foldstep/engine"
	"foldstep/engine/mir"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Cases holds the cases of one trace. Many goroutines may use it at once.
type Cases struct {
	Trace *trace.Trace

	byStep map[int]*Case
	walks  map[int]rule.Program // by the step of the pass
}

// Capture traces a function once more, to cut a case for every step of t.
func Capture(ctx context.Context, src source.Source, t *trace.Trace, v source.Variant) (*Cases, error) {
	c := &collector{everything: true}
	fresh, err := engine.Observe(ctx, src, t.Function, v, c)
	if err != nil {
		return nil, err
	}
	return c.finish(t, fresh), nil
}

// Rewrites traces a function, and cuts a case only for each step that changes it.
func Rewrites(ctx context.Context, src source.Source, function string, v source.Variant) (*Cases, error) {
	var recorded *trace.Trace
	if recording, ok := src.(source.Recording); ok && recording.Holds(function, v) {
		var err error
		if recorded, err = recording.Recorded(function, v); err != nil {
			return nil, err
		}
	}
	c := &collector{}
	fresh, err := engine.Observe(ctx, src, function, v, c)
	switch {
	case err == nil:
		return c.finish(cmp.Or(recorded, fresh), fresh), nil
	case recorded != nil: // it stands, even if today's readers refuse its input
		return &Cases{Trace: recorded}, ctx.Err()
	}
	return nil, err
}

// At is the case of a step, or nil if it has none.
func (r *Cases) At(index int) *Case {
	if index < 0 || index >= len(r.Trace.Steps) {
		return nil
	}
	if step := &r.Trace.Steps[index]; step.Kind == trace.Instruction {
		s := ofInstruction(r.walks[step.Parent], step)
		if s != nil {
			s.Step = index
		}
		return s
	}
	return r.byStep[index]
}

// A collector watches the rules at work.
type collector struct {
	everything bool

	program rule.Program
	cutter  cutter // made when first needed
	byStep  map[int]*Case
	walks   map[int]rule.Program
	passes  []*mirPass
	inLoop  int // the step of the loop being rewritten, or 0
}

// mirPass is a function on either side of a pass. Loops are compared across the
// whole pass, since its last sweep still changes instructions inside them.
type mirPass struct {
	step    int
	sides   [2]*mir.Function
	headers map[trace.Key]int // block indices, by their labels
	loops   map[int]int       // header indices, by the steps of their loops
}

// Before implements rule.Observer.
func (c *collector) Before(index int, step *trace.Step, p rule.Program) {
	if p != c.program {
		c.program, c.cutter = p, nil
	}
	switch {
	case step.Kind == trace.Pass && c.everything:
		if c.walks == nil {
			c.walks = map[int]rule.Program{}
		}
		c.walks[index] = p
		c.pass(index)
	case step.Kind == trace.Group:
		c.openLoop(index, step)
	case c.wants(step):
		if c.cutter == nil {
			c.cutter = newCutter(p)
		}
		if c.cutter != nil {
			c.cutter.before(step)
		}
	}
}

// After implements rule.Observer.
func (c *collector) After(index int, step *trace.Step, _ rule.Program) {
	if index == c.inLoop {
		c.inLoop = 0
	}
	if c.wants(step) && c.cutter != nil {
		c.keep(index, c.cutter.after(step))
	}
}

func (c *collector) wants(step *trace.Step) bool {
	return step.Kind == trace.Decision && c.inLoop == 0 && (c.everything || Changes(step))
}

// Changes reports whether a step rewrites the code. One of a pass that only gives an account does not.
func Changes(step *trace.Step) bool {
	return step.Kind == trace.Decision && step.Verdict == trace.Applied && !passes.Explains(step.Pass)
}

func (c *collector) keep(index int, s *Case) {
	if s == nil {
		return
	}
	if c.byStep == nil {
		c.byStep = map[int]*Case{}
	}
	s.Step, c.byStep[index] = index, s
}

// pass is the one that is running, or nil if it is not on MIR. The first call belongs before any edit.
func (c *collector) pass(index int) *mirPass {
	f, isMIR := c.program.(*mir.Function)
	if !isMIR {
		return nil
	}
	if n := len(c.passes); n == 0 || c.passes[n-1].sides[After] != f {
		p := &mirPass{step: index, sides: [2]*mir.Function{f.Snapshot(), f}, headers: map[trace.Key]int{}, loops: map[int]int{}}
		for _, block := range f.Blocks {
			if len(block.Head) > 0 {
				p.headers[block.Key()] = block.Index
			}
		}
		c.passes = append(c.passes, p)
	}
	return c.passes[len(c.passes)-1]
}

func (c *collector) openLoop(index int, step *trace.Step) {
	if p := c.pass(index); p != nil {
		if header, isLoop := p.headers[step.At]; isLoop {
			p.loops[index], c.inLoop = header, index
		}
	}
}

// finish makes the cases for t. Where a recording decided otherwise than today's rules, it has no cases.
func (c *collector) finish(t, fresh *trace.Trace) *Cases {
	for _, p := range c.passes {
		if c.everything {
			whole := mirCase(Whole, p.sides[Before], mirFunction(p.sides))
			if c.keep(p.step, whole); whole != nil {
				whole.Rewrite = p.sides[After].Edited()
			}
		}
		c.addLoops(p, fresh.Steps)
	}
	for index := range c.byStep {
		if index >= len(t.Steps) || !sameDecision(&t.Steps[index], &fresh.Steps[index]) {
			delete(c.byStep, index)
		}
	}
	return &Cases{Trace: t, byStep: c.byStep, walks: c.walks}
}

func sameDecision(a, b *trace.Step) bool {
	return a.Kind == b.Kind && a.Rule == b.Rule && a.Subject == b.Subject && a.Verdict == b.Verdict
}

func (c *collector) addLoops(p *mirPass, steps []trace.Step) {
	if len(p.loops) == 0 {
		return
	}
	loops := mir.FindLoops(p.sides[Before])
	for group, header := range p.loops {
		nested := steps[group+1 : steps[group].End]
		deciding := decidingStep(nested)
		if deciding < 0 && !c.everything {
			continue
		}
		s := loopCase(p.sides, loops.LoopOf(p.sides[Before].Blocks[header]), loops)
		for index := group; index < steps[group].End; index++ {
			c.keep(index, s)
		}
		s.Step, s.Rewrite = group+1+deciding, deciding >= 0
	}
}

// decidingStep is the step of a loop that answers for its rewrite, or -1 if there was none:
// one that a waiver let through, else tail predication, else the first.
func decidingStep(steps []trace.Step) int {
	applied := func(s trace.Step) bool { return s.Kind == trace.Decision && s.Verdict == trace.Applied && !s.Routine }
	for _, also := range []func(*trace.Step) bool{
		Waived,
		func(s *trace.Step) bool { return s.ShortRule() == "tail-predicate" },
		func(*trace.Step) bool { return true },
	} {
		if i := slices.IndexFunc(steps, func(s trace.Step) bool { return applied(s) && also(&s) }); i >= 0 {
			return i
		}
	}
	return -1
}

// Waived reports whether a guard was waived at a step.
func Waived(step *trace.Step) bool {
	return step.Detail != nil && slices.ContainsFunc(step.Detail.Checks, func(c trace.Check) bool { return c.Status == trace.Waived })
}
