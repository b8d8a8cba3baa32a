// Package mir reads LLVM's machine IR: a .mir file, a dump from -print-after,
// or a function body with nothing around it.
package mir

import (
	"context"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader/ll"
	"foldstep/loader/problem"
)

// Module is an indexed file. Its functions are parsed on demand.
type Module struct {
	doc      *source.Document
	entries  []*entry
	byName   map[string]*entry
	embedded span
	ir       *ll.Module
	settings target.Settings
}

// Open indexes a document.
func Open(doc *source.Document) (*Module, error) {
	m := &Module{doc: doc, byName: map[string]*entry{}, settings: doc.Settings}
	if err := m.index(); err != nil {
		return nil, err
	}
	if err := m.indexIR(); err != nil {
		return nil, err
	}
	return m, m.resolveTarget()
}

// Functions lists the functions in the file's order.
func (m *Module) Functions() []source.Function {
	functions := make([]source.Function, len(m.entries))
	for i, e := range m.entries {
		functions[i] = source.Function{Name: e.name, Demangled: source.Demangle(e.name), FirstLine: e.whole.line, LastLine: e.lastLine}
	}
	return functions
}

// Stages gives the one pass that the file is for.
func (m *Module) Stages(_ context.Context, function string, _ source.Variant) ([]source.Stage, error) {
	if m.byName[function] == nil {
		return nil, problem.New("%s has no function %s", m.doc.Name, function)
	}
	subtarget, err := m.subtarget(function)
	if err != nil {
		return nil, err
	}
	parse := func() (rule.Program, error) { return m.Parse(function) }
	return []source.Stage{{Pass: m.passFor(m.byName[function]), Target: subtarget.String(), Document: m.doc, Parse: parse}}, nil
}

// Parse reads one of the functions afresh.
func (m *Module) Parse(function string) (*mir.Function, error) {
	subtarget, err := m.subtarget(function)
	if err != nil {
		return nil, err
	}
	e := m.byName[function]
	p := &parser{Module: m, entry: e, fn: mir.NewFunction(function, subtarget, e.lastLine)}
	p.fn.IR = m.ir.Definition(function)
	if err := p.parse(); err != nil {
		return nil, err
	}
	return p.fn, nil
}
