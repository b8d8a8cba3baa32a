package loader

import (
	"io"
	"iter"

	"foldstep/engine"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
	"foldstep/loader/dag"
	"foldstep/loader/ll"
	"foldstep/loader/mir"
	"foldstep/loader/problem"
)

// Printer is a source that can write its text back, with each function replaced by a program.
type Printer interface {
	Print(w io.Writer, programs iter.Seq2[rule.Program, error]) error
}

// OpenDocument hands a text to the reader of its form.
func OpenDocument(doc *engine.Document) (engine.Source, error) {
	switch doc.Form {
	case trace.MIR:
		return mir.Open(doc)
	case trace.IR:
		return ll.Open(doc)
	case trace.DAG:
		return dag.Open(doc)
	}
	return nil, problem.New("%s is in a form that foldstep cannot read: %s", doc.Name, doc.Form)
}
