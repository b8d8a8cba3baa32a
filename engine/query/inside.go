package query

import (
	"foldstep/engine/inside"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Inside narrows a place inside LLVM to this one. A value of the input stands for its line, since it changes its name on the way.
func (p Place) Inside(src source.Source, t *trace.Trace, within inside.Place) inside.Place {
	p = p.In(src)
	within.Line, within.Subject = p.Origin, p.Value
	if defined, _ := definition(src, t, p.Value); defined.Line > 0 {
		within.Line, within.Subject = defined, ""
	}
	return within
}
