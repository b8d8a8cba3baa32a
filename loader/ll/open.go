// Package ll reads textual LLVM IR. It indexes a module, and parses a function
// when it is asked for. A function that was pasted on its own is read too.
package ll

import (
	"context"
	"maps"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
)

// openedText is a module, with the settings that it is to be compiled with.
type openedText struct {
	*Module
	document *source.Document
	settings target.Settings
	assumed  bool // nothing names the target
}

// Open indexes a document.
func Open(doc *source.Document) (source.Source, error) {
	s, err := open(doc)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Parse reads every function of a document.
func Parse(doc *source.Document) ([]*ir.Function, error) {
	s, err := open(doc)
	if err != nil {
		return nil, err
	}
	functions := make([]*ir.Function, len(s.functions))
	for i, d := range s.functions {
		functions[i], err = s.parse(d)
		if err != nil {
			return nil, err
		}
	}
	return functions, nil
}

func open(doc *source.Document) (*openedText, error) {
	m, err := Index(doc.Name, doc.Text)
	if err != nil {
		return nil, err
	}
	s := &openedText{Module: m, document: doc, settings: doc.Settings}
	if s.settings.Triple == "" {
		s.settings.Triple = m.triple
	}
	s.assumed = s.settings.Triple == ""
	if s.assumed {
		s.settings.Triple = likelyTriple(doc)
	}
	return s, s.checkPass()
}

// likelyTriple goes by what only one target has. Failing that it is llc's default on most hosts.
func likelyTriple(doc *source.Document) string {
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(doc.Text, word) })
	}
	asked := passes.Find(doc.Settings.Pass)
	switch {
	case mentions("generic-rv32"):
		return "riscv32"
	case asked != nil && asked.Arch == target.RISCV, mentions("@llvm.riscv.", "generic-rv64", "@llvm.vp.", "@llvm.experimental.vp.", "<vscale x"):
		return "riscv64"
	case mentions("@llvm.arm.", "+thumb-mode"):
		return "thumbv8.1m.main-none-eabi"
	}
	return "x86_64"
}

func (s *openedText) checkPass() error {
	switch pass := passes.Find(s.settings.Pass); {
	case pass == nil:
	case pass.Form == trace.MIR && pass.Explains != nil:
		return problem.New("%s looks at the final machine code, and %s holds LLVM IR", pass.Name, s.name).
			Suggest("Let foldstep run LLVM, or make its input with: llc -stop-before=%s %s -o input.mir", pass.Explains.CodeBefore, s.name)
	case pass.Form == trace.MIR:
		return problem.New("%s works on machine IR, and %s holds LLVM IR", pass.Name, s.name).
			Suggest("Make its input with: llc -stop-before=%s %s -o input.mir", pass.Name, s.name)
	case pass.Explains != nil:
		return problem.New("%s explains what LLVM did, and LLVM is not run on %s", pass.Name, s.name).
			Suggest("Leave out --no-llvm. foldstep doctor says whether LLVM is installed.")
	case !pass.RunsOn(s.settings.Arch()):
		return problem.New("%s is a pass for %s, but %s is compiled for %s", pass.Name, pass.Arch, s.name, s.settings.Triple).
			Suggest("Give its target with -mtriple=, or leave the pass out.")
	}
	return nil
}

func (s *openedText) Functions() []source.Function {
	functions := make([]source.Function, len(s.functions))
	for i, d := range s.functions {
		functions[i] = source.Function{Name: d.name, Demangled: source.Demangle(d.name), FirstLine: d.firstLine, LastLine: d.lastLine}
	}
	return functions
}

func (s *openedText) Stages(_ context.Context, function string, _ source.Variant) ([]source.Stage, error) {
	d := s.byName[function]
	if d == nil {
		return nil, problem.New("%s defines no function called %s", s.name, function).
			DidYouMean(function, slices.Sorted(maps.Keys(s.byName)))
	}
	attributes, err := s.Attributes(function)
	if err != nil {
		return nil, err
	}
	header := s.settings.Subtarget(attributes).String()
	if s.assumed {
		header += " (assumed; see -mtriple)"
	}
	var stages []source.Stage
	for _, pass := range s.passes() {
		stages = append(stages, source.Stage{Pass: pass, Target: header, Chained: true})
	}
	first := &stages[0]
	first.Chained = false
	first.Document = s.document
	first.Parse = func() (rule.Program, error) {
		f, err := s.parse(d)
		if err != nil {
			return nil, err
		}
		return f, nil
	}
	return stages, nil
}

func (s *openedText) passes() []string {
	if s.settings.Pass != "" {
		return []string{s.settings.Pass}
	}
	var onIR []string
	for _, pass := range passes.Reading(trace.IR, s.settings.Arch()) {
		onIR = append(onIR, pass.Name)
	}
	switch {
	case s.settings.Tool == "opt" && onIR == nil:
		return []string{passes.None}
	case s.settings.Tool == "opt":
		return onIR
	case strings.TrimLeft(s.settings.OptLevel, "-O") == "0":
		return []string{passes.Combiner().Name}
	}
	return append(onIR, passes.Combiner().Name)
}

func (s *openedText) parse(d *definition) (*ir.Function, error) {
	f, err := s.parseFunction(d)
	if err != nil {
		return nil, err
	}
	f.Subtarget = s.settings.Subtarget(f.Attributes)
	f.Layout = ir.NewLayout(s.layout, s.settings)
	return f, nil
}
