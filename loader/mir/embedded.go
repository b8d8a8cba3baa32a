package mir

import (
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

type embeddedIR struct{}

func (m *Module) readIR() embeddedIR                   { return embeddedIR{} }
func (embeddedIR) triple() string                      { return "" }
func (embeddedIR) attributes(string) target.Attributes { return nil }
func (embeddedIR) origin(string) trace.Origin          { return trace.Origin{} }
