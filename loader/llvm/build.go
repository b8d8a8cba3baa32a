package llvm

import (
	"bytes"
	"context"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/mir"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	dagreader "foldstep/loader/dag"
	"foldstep/loader/ll"
	mirreader "foldstep/loader/mir"
)

const (
	// A stop that is never reached makes LLVM run all its passes, and print MIR in place of assembly.
	stopAtTheEnd = "-stop-after=finalize-isel,9999"
	// interproceduralPass runs last in each group of passes that change a static function to suit its callers.
	interproceduralPass = "globalopt"
)

// Build implements source.Builder. The real compilation is built once.
func (s *compiledFile) Build(ctx context.Context, v source.Variant) (*source.Build, error) {
	if v.Recompiles() {
		varied, err := s.command.With(ctx, v)
		if err != nil {
			return nil, err
		}
		return varied.build(ctx, varied.Settings())
	}
	if err := s.mutex.lock(ctx); err != nil {
		return nil, err
	}
	defer s.mutex.unlock()
	var err error
	if s.built == nil {
		s.built, err = s.command.build(ctx, s.settings)
	}
	return s.built, err
}

func (c *Command) build(ctx context.Context, settings target.Settings) (*source.Build, error) {
	settings.Pass = ""
	var printed printedModules
	switches := []string{stopAtTheEnd, "-print-module-scope", "-print-before=" + firstIRPass, "-print-after=" + interproceduralPass}
	output, err := c.Compile(ctx, Job{Places: TrackPlaces, Switches: switches, Log: printed.read})
	if err != nil {
		return nil, err
	}
	if len(printed) == 0 {
		return nil, &source.Failure{Cause: c.Tool() + " did not print the module that its back end gets"}
	}
	build := &source.Build{}
	for _, text := range printed {
		if build.Optimised != nil {
			build.Interprocedural = append(build.Interprocedural, build.Optimised)
		}
		if build.Optimised, err = c.definitions(text.String(), settings); err != nil {
			return nil, err
		}
	}
	compiled, err := mirreader.Open(&source.Document{Name: "LLVM's machine code for " + c.path, Form: trace.MIR, Text: output.Text, Settings: settings})
	if err != nil {
		return nil, err
	}
	build.Machine = machineCode{compiled.IR().Definitions(settings), compiled}
	if len(build.Interprocedural) == 0 {
		return build, nil
	}
	input, err := c.emit(ctx, InputIR)
	if err != nil {
		return nil, err
	}
	build.Input, err = c.definitions(input, settings)
	return build, err
}

func (c *Command) definitions(text string, settings target.Settings) (source.Definitions, error) {
	module, err := ll.Index("LLVM's IR for "+c.path, text)
	if err != nil {
		return nil, err
	}
	return module.Definitions(settings), nil
}

// printedModules gathers the modules in a log.
type printedModules []*strings.Builder

func (p *printedModules) read(line []byte) {
	if bytes.HasPrefix(line, []byte("; ModuleID = ")) {
		*p = append(*p, &strings.Builder{})
	}
	if n := len(*p); n > 0 && isPartOfModule(line) {
		(*p)[n-1].Write(line)
		(*p)[n-1].WriteByte('\n')
	}
}

// isPartOfModule tells IR from the warnings and remarks that the log may have between modules.
func isPartOfModule(line []byte) bool {
	if len(line) == 0 || bytes.IndexByte([]byte(" ;@%!$}"), line[0]) >= 0 {
		return true
	}
	word, rest, _ := bytes.Cut(line, []byte(" "))
	switch string(word) {
	case "define", "declare", "attributes", "target":
		return true
	}
	rest = bytes.TrimLeft(rest, " ")
	return line[0] == '"' || bytes.HasSuffix(word, []byte(":")) && (len(rest) == 0 || rest[0] == ';') // a label
}

// machineCode implements source.MachineCode.
type machineCode struct {
	*ll.Definitions
	module *mirreader.Module
}

func (m machineCode) MIR(function string) (*mir.Function, error) {
	if !m.module.Has(function) {
		function = "\x01" + function // as IR spells a name that is given with asm("name")
	}
	if !m.module.Has(function) {
		return nil, &source.Failure{Cause: "LLVM printed no machine code for " + function[1:]}
	}
	f, err := m.module.Parse(function)
	if err == nil {
		f.Generated = true
	}
	return f, err
}

func (m machineCode) ReadMIR(function string, code *trace.Listing) (*mir.Function, error) {
	final, err := m.MIR(function)
	if err != nil {
		return nil, err
	}
	return mirreader.ReadListing(code, final)
}

func (m machineCode) ReadGraph(code *trace.Listing) (*dag.Graph, error) {
	var text strings.Builder
	for _, line := range code.Lines {
		text.WriteString(line.Text + "\n")
	}
	return dagreader.Parse("a graph", text.String())
}
