// Package dossier writes and reads what a compilation showed of a function's loops.
package dossier

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/rules/gates"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/ll"
	"foldstep/loader/problem"
)

// Write makes a document of a dossier.
func Write(d *gates.Dossier, settings target.Settings) (*source.Document, error) {
	text, err := json.Marshal(d)
	return &source.Document{Name: "the loops of " + d.Function, Form: gates.Form, Text: string(text), Settings: settings}, err
}

type openedText struct {
	document *source.Document
	dossier  *gates.Dossier
}

// Open reads a document that Write made.
func Open(doc *source.Document) (source.Source, error) {
	d := &gates.Dossier{}
	if json.Unmarshal([]byte(doc.Text), d) != nil || d.ForHardware == nil || d.ForSelection == nil {
		return nil, problem.New("the record of %s is malformed", doc.Name)
	}
	for _, view := range d.Views() {
		if err := parse(view, doc); err != nil {
			return nil, err
		}
		view.Code.Subtarget = doc.Settings.Subtarget(d.Attributes)
	}
	return openedText{doc, d}, nil
}

// hollowMetadata matches what is left of metadata in a listing, which has dropped its numbers.
var hollowMetadata = lazy.Regexp(`(, ![\w.]+)+$|\bmetadata !\B`)

func parse(view *gates.View, doc *source.Document) error {
	if slices.Contains(view.Lines, nil) {
		return problem.New("the record of %s is malformed", doc.Name)
	}
	var text strings.Builder
	for _, line := range view.Lines {
		code := line.Text
		if strings.Contains(code, " !") {
			code = hollowMetadata().ReplaceAllString(code, "")
		}
		text.WriteString(code + "\n")
	}
	functions, err := ll.Parse(&source.Document{Name: doc.Name, Form: trace.IR, Text: text.String(), Settings: doc.Settings})
	if err != nil {
		return err
	}
	if len(functions) != 1 {
		return problem.New("the record of %s does not hold one function", doc.Name)
	}
	view.Code = functions[0]
	view.Code.Generated = true
	for in := range view.Code.Instrs() {
		if in.Number <= len(view.Lines) {
			in.Origin = view.Lines[in.Number-1].Origin
		}
	}
	return nil
}

func (s openedText) Functions() []source.Function {
	return []source.Function{{Name: s.dossier.Function}}
}

// Stages hands the same dossier to every caller, since the gates only read it.
func (s openedText) Stages(context.Context, string, source.Variant) ([]source.Stage, error) {
	parse := func() (rule.Program, error) { return s.dossier, nil }
	return []source.Stage{{Pass: passes.LoopGates, Document: s.document, Parse: parse}}, nil
}
