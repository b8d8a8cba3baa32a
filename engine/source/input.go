package source

import (
	"fmt"
	"sync"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/snapshot"
	"foldstep/engine/trace"
)

// ReadFrom makes a function of a document the stage's input.
func (s *Stage) ReadFrom(doc *Document, function string, reader Reader) {
	s.Document = doc
	s.Parse = func() (rule.Program, error) { return reader.Read(doc, function) }
}

// ReadSnapshots makes a set of snapshots the stage's input. It is parsed once, since no pass changes it.
func (s *Stage) ReadSnapshots(set *snapshot.Set, reader Reader) {
	readIR := func(text string) (*ir.Function, error) {
		doc := &Document{Name: "a snapshot of " + set.Function, Form: trace.IR, Text: text, Settings: set.Settings}
		doc.Settings.Pass = ""
		program, err := reader.Read(doc, set.Function)
		if err != nil {
			return nil, err
		}
		f, isIR := program.(*ir.Function)
		if !isIR {
			return nil, fmt.Errorf("%s is no IR", doc.Name)
		}
		return f, nil
	}
	s.Snapshots = set
	s.Parse = sync.OnceValues(func() (rule.Program, error) { return set.Parse(readIR) })
}
