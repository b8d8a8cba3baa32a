package recording

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"foldstep/engine/cause"
	"foldstep/engine/debugger"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/document"
	"foldstep/loader/problem"
)

// Recording is an opened .fstep file. It runs nothing.
type Recording struct {
	Header Header
	Moves  []debugger.Move // of the session, if one was recorded
	Cut    string          // says where the file stops, if it is not whole

	name      string
	version   int // of the format
	functions []source.Function
	records   map[head]record
	documents []*storedDocument
}

type storedDocument struct {
	read func() (*source.Document, error)
	open func() (source.Source, error)
}

func lazyDocument(packed record) *storedDocument {
	d := &storedDocument{}
	d.read = sync.OnceValues(func() (*source.Document, error) {
		var doc diskDocument
		err := packed.decode(&doc)
		return doc.unpack(), err
	})
	d.open = sync.OnceValues(func() (source.Source, error) {
		doc, _ := d.read()
		return document.Open(doc)
	})
	return d
}

// listFunctions keeps the functions whose trace is there.
func (r *Recording) listFunctions() error {
	r.functions = slices.DeleteFunc(slices.Clone(r.Header.Functions), func(f source.Function) bool {
		return !r.Holds(f.Name, r.Header.Variant)
	})
	if len(r.functions) == 0 && r.Cut != "" {
		return &source.Failure{Cause: r.name + " stops before its first whole trace", More: []string{recordAgain}}
	}
	return nil
}

// Source is the recording as the engine reads it: with a source file, if LLVM was watched.
func (r *Recording) Source() source.Recording {
	if r.Header.Compiler != nil {
		return compiled{r}
	}
	return r
}

// Functions lists the functions that were recorded.
func (r *Recording) Functions() []source.Function { return r.functions }

// Holds reports whether a trace was recorded.
func (r *Recording) Holds(function string, v source.Variant) bool {
	return r.records[traceHead(function, v)] != nil
}

// Recorded gives a trace as it was made.
func (r *Recording) Recorded(function string, v source.Variant) (*trace.Trace, error) {
	h := traceHead(function, v)
	var packed diskTrace
	if err := r.records[h].decode(&packed); err != nil {
		return nil, r.damaged(err)
	}
	if r.version == 1 {
		packed.upgradeFromVersion1(h.Variant)
	}
	t, err := packed.unpack(h)
	return t, r.damaged(err)
}

// Answer gives the causes that were recorded for a question, or nil.
func (r *Recording) Answer(function string, v source.Variant, goal cause.Goal) (*cause.Answer, error) {
	stored := r.records[causesHead(function, v, goal)]
	if stored == nil {
		return nil, nil
	}
	var packed diskAnswer
	if err := stored.decode(&packed); err != nil {
		return nil, r.damaged(err)
	}
	if packed.malformed() {
		return nil, r.damaged(errors.New("a cause lacks its parts"))
	}
	return packed.unpack(function, goal), nil
}

// Stages gives the recorded inputs, for lanes and for what-ifs with today's rules.
func (r *Recording) Stages(_ context.Context, function string, v source.Variant) ([]source.Stage, error) {
	stored := r.records[stagesHead(function, v)]
	if stored == nil {
		return nil, problem.New("%s does not hold %s %s", r.name, function, cmp.Or(v.String(), "as it really compiles")).
			Suggest("That takes a run of LLVM, and a replay runs nothing. Open %s itself.", r.Header.Input)
	}
	var packed diskStages
	if err := stored.decode(&packed); err != nil {
		return nil, r.damaged(err)
	}
	if r.version == 1 {
		packed.upgradeFromVersion1()
	}
	stages, err := packed.unpack(function, r.attachDocument)
	return stages, r.damaged(err)
}

// attachDocument makes the document of that number a stage's input.
func (r *Recording) attachDocument(stage *source.Stage, function string, number int) error {
	stored, _ := numbered(r.documents, number)
	if stored == nil {
		return errMalformedStages
	}
	doc, err := stored.read()
	if err != nil {
		return err
	}
	if doc.Form == version1LoopsForm {
		set, err := snapshotsFromVersion1(doc)
		if err == nil {
			stage.ReadSnapshots(set, document.Reader{})
		}
		return err
	}
	stage.ReadFrom(doc, function, stored)
	return nil
}

// Read indexes the document only once, since all functions of a file share it.
func (d *storedDocument) Read(_ *source.Document, function string) (rule.Program, error) {
	opened, err := d.open()
	if err != nil {
		return nil, err
	}
	return document.Read(opened, function)
}

// compiled is a recording of LLVM at work.
type compiled struct{ *Recording }

func (c compiled) Tools() []string { return c.Header.Compiler.Tools }

func (c compiled) SourceFile() (name string, lines []string) {
	return c.Header.Compiler.SourceName, c.Header.Compiler.Source
}

// FunctionsAt rules none out: reading a recorded trace is cheap.
func (c compiled) FunctionsAt(trace.Origin) (names []string) {
	for _, f := range c.functions {
		names = append(names, f.Name)
	}
	return names
}
