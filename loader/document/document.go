// Package document hands a text to the reader of its form.
package document

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"

	"foldstep/engine/rule"
	"foldstep/engine/source"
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

// Open indexes a document.
func Open(doc *source.Document) (source.Source, error) {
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

// Read parses one function of an opened document.
func Read(opened source.Source, function string) (rule.Program, error) {
	stages, err := opened.Stages(context.Background(), function, source.Variant{}) // a reader does not wait
	if err != nil {
		return nil, err
	}
	return stages[0].Parse()
}

// Reader is a source.Reader for the documents that LLVM prints. The user never
// saw them, so its errors quote the line at fault and give no line number.
type Reader struct{}

// Read opens a document, and parses one of its functions.
func (Reader) Read(doc *source.Document, function string) (program rule.Program, err error) {
	opened, err := Open(doc)
	if err == nil {
		program, err = Read(opened, function)
	}
	if p, ok := errors.AsType[*problem.Problem](err); ok {
		return nil, errors.New(strings.TrimSpace(p.Cause + ". " + strings.TrimSpace(p.Text)))
	}
	return program, err
}

// A cutter is what each reader makes of a document.
type cutter interface {
	Only(functions []string) *source.Document
}

// Only gives a document with nothing in it but some of its functions and what they name. Their lines keep their numbers.
func Only(doc *source.Document, functions []string) (*source.Document, error) {
	opened, err := Open(doc)
	if err != nil {
		return nil, err
	}
	return opened.(cutter).Only(functions), nil
}
