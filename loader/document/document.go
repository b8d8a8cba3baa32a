// Package document hands a text to the reader of its form.
package document

import (
	"context"
	"io"
	"iter"

	"foldstep/engine/rule"
	"foldstep/engine/rules/gates"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/dag"
	"foldstep/loader/dossier"
	"foldstep/loader/ll"
	"foldstep/loader/mir"
	"foldstep/loader/problem"
)

// Printer is a source that can write its text back, with each function replaced by a program.
type Printer interface {
	Print(w io.Writer, programs iter.Seq2[rule.Program, error]) error
}

// Open indexes a document.
func Open(doc *source.Document) (source.Source, error) {
	switch doc.Form {
	case trace.MIR:
		return mir.Open(doc)
	case trace.IR:
		return ll.Open(doc)
	case trace.DAG:
		return dag.Open(doc)
	case gates.Form:
		return dossier.Open(doc)
	}
	return nil, problem.New("%s is in a form that foldstep cannot read: %s", doc.Name, doc.Form)
}

// Stage is the stage that reads one function of an opened document.
func Stage(ctx context.Context, opened source.Source, function string) (source.Stage, error) {
	stages, err := opened.Stages(ctx, function, source.Variant{})
	if err != nil {
		return source.Stage{}, err
	}
	return stages[0], nil
}
