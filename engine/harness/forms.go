package harness

import (
	"foldstep/engine/dag"
	"foldstep/engine/ir"
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// A cutter cuts the slices of one program. It is told of a step on either side of its edits.
type cutter interface {
	before(*trace.Step)
	after(*trace.Step) *Case // nil if there is nothing to run
}

// newCutter is nil for a program that no rule works on directly.
func newCutter(p rule.Program) cutter {
	switch p := p.(type) {
	case *mir.Function:
		return newMIRCutter(p)
	case *ir.Function:
		return &irCutter{function: p}
	case *dag.Graph:
		return &dagCutter{graph: p}
	}
	return nil
}

// ofInstruction is the case of one stop of a walk, or nil.
func ofInstruction(p rule.Program, step *trace.Step) *Case {
	programs := []rule.Program{p}
	switch p := p.(type) {
	case *mir.Function:
		if in := p.Find(step.At); in != nil {
			return walkCase(in)
		}
		return nil
	case *dag.Function:
		for _, g := range p.Graphs {
			programs = append(programs, g)
		}
	}
	for _, p := range programs {
		if c := newCutter(p); c != nil {
			c.before(step)
			if s := c.after(step); s != nil {
				return s
			}
		}
	}
	return nil
}

// Function is the case of a whole program, or nil if foldstep cannot run it. What a pass has made
// of a function gets the inputs of its original. Of a log of graphs it is the first.
func Function(original, p rule.Program) *Case {
	switch p := p.(type) {
	case *mir.Function:
		return mirCase(Whole, p, sideAfter{mirFunction{original.(*mir.Function), p}})
	case *ir.Function:
		return &Case{Kind: Whole, Form: trace.IR, Subtarget: p.Subtarget, cuts: []cut{irFunction{p}}}
	case *dag.Function:
		if len(p.Graphs) > 0 {
			return &Case{Kind: Whole, Form: trace.DAG, Subtarget: p.Graphs[0].Target, cuts: []cut{dagGraph{p.Graphs[0]}}}
		}
	}
	return nil
}

// sideAfter runs only that side.
type sideAfter struct{ cut }

func (c sideAfter) run(_ Side, r *Run) { c.cut.run(After, r) }
