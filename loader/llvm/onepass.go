package llvm

import (
	"context"

	"foldstep/engine/ir"
	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/document"
)

// A onePass is a file of IR or MIR that is the input of a single pass, which opt or llc runs beside the model.
type onePass struct {
	source.Source
	document.Reader
	doc     *source.Document
	command *Command

	mutex         mutex
	before, after *source.Document
}

// OpenPass opens a document of IR or MIR for one pass. Of the request, only the flags and the time limit count.
func (t *Toolchain) OpenPass(doc *source.Document, r Request) (source.Source, error) {
	model, err := document.Open(doc)
	if err != nil {
		return nil, err
	}
	name := "opt"
	r.Path, r.Text, r.Settings = doc.Name, []byte(doc.Text), doc.Settings
	if doc.Form == trace.MIR {
		name, r.MIR = "llc", true
	}
	if functions := model.Functions(); len(functions) > 0 {
		// The reader may have had to work the target out.
		if program, err := document.Read(model, functions[0].Name); err == nil {
			r.Settings = settingsOf(program)
		}
	}
	r.Settings.Tool = name
	r.UserFlags = withoutOptions(r.UserFlags, "run-pass", "passes", "start-before", "stop-before", "stop-after")
	c, err := t.Command(context.Background(), r)
	if err != nil {
		return nil, err
	}
	return &onePass{Source: model, doc: doc, command: c, mutex: newMutex()}, nil
}

func settingsOf(program rule.Program) target.Settings {
	if f, isIR := program.(*ir.Function); isIR {
		return f.Subtarget.Settings
	}
	return program.(*mir.Function).Subtarget.Settings
}

func (p *onePass) LLVM() source.Release { return p.command.release() }

// RunPass runs LLVM the first time that it is asked.
func (p *onePass) RunPass(ctx context.Context, pass string) (before, after *source.Document, err error) {
	if err := p.mutex.lock(ctx); err != nil {
		return nil, nil, err
	}
	defer p.mutex.unlock()
	if p.before == nil {
		p.before, err = p.print(ctx, pass, false)
	}
	if p.after == nil && err == nil {
		p.after, err = p.print(ctx, pass, true)
	}
	return p.before, p.after, err
}

func (p *onePass) print(ctx context.Context, pass string, run bool) (*source.Document, error) {
	flags, chosen := []string{"-S"}, "-passes="+pass
	if p.doc.Form == trace.MIR {
		flags, chosen = nil, "-run-pass="+pass
	}
	switch {
	case run:
		flags = append(flags, chosen)
	case p.doc.Form == trace.MIR:
		flags = append(flags, "-run-pass=none")
	}
	result, err := p.command.Compile(ctx, Job{Switches: flags})
	if err != nil {
		return nil, err
	}
	printed := *p.doc
	printed.Name, printed.Text, printed.Settings.Pass = "LLVM's print of "+p.doc.Name, result.Text, pass
	return &printed, nil
}
