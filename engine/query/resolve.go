package query

import (
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Resolve turns a place into one that the lines of every stage can be tested against.
// A value of the input stands for the line that defines it, since later stages do not keep its name.
func (p Place) Resolve(src source.Source, t *trace.Trace) Place {
	p = p.In(src).inlinedIn(src, t.Function)
	if defined, _ := definition(src, t, p.Value); defined.Line > 0 {
		return Place{Origin: defined}
	}
	return p
}
