package debuggertest

import (
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Compiled is a Source whose traces are of a compilation of File.
type Compiled struct{ Source }

// File is the name of the source file of a Compiled.
const File = "scale.c"

// Tools implements source.Compiled.
func (Compiled) Tools() []string { return nil }

// FunctionsAt implements source.Compiled.
func (Compiled) FunctionsAt(trace.Origin) []string { return nil }

// SourceFile implements source.Compiled.
func (Compiled) SourceFile() (name string, lines []string) {
	return File, []string{"void scale(int *x, int n) {", "  for (int i = 0; i < n; i++)", "    x[i] *= 3;", "  *x += n;", "}"}
}

// Compilation is a function with a loop on line 2, a refusal on line 3, a rewrite on line 4, and assembly.
func Compilation(function string) *trace.Trace {
	code := func(form trace.Form, lines map[string]int, texts ...string) *trace.Listing {
		l := &trace.Listing{Form: form}
		for i, text := range texts {
			line := newLine(trace.Key(i+1), text)
			line.Origin = trace.Origin{File: File, Line: lines[line.Opcode]}
			l.Lines = append(l.Lines, line)
		}
		return l
	}
	var r rule.Recorder
	r.Pass(source.InputStage, func(pass *rule.Summary) {
		pass.Provenance, pass.Verdict = trace.LLVM, trace.Applied
		pass.Listing = code(trace.IR, map[string]int{"br": 2, "mul": 3, "add": 4}, "%product = mul %old, 3", "br %more", "%sum = add %first, %n")
	})
	r.Pass("tidy", func(pass *rule.Summary) {
		pass.Listing = code(trace.MIR, map[string]int{"BNE": 2, "MUL": 3, "ADD": 4}, "%1 = MUL %0, 3", "BNE %2", "%4 = ADD %3, %n")
		r.Group(rule.Subject{Name: "loop", At: 2}, func(loop *rule.Summary) {
			loop.Verdict = trace.Applied
			loop.Outcome = trace.Outcome{Result: "hardware loop", Why: "It counts up to n."}
		})
		costly := trace.Check{Guard: oneExit, Finding: trace.Finding{Status: trace.Fails, Text: "The multiply has two readers.", Hint: "read it once."}}
		r.Add(decision("test.shift", "%1", 1, trace.Detail{Checks: []trace.Check{costly}}))
		r.Add(decision("test.keep", "%4", 3, trace.Detail{Reason: "The add is done in memory.", Edits: replace(3, "ADDm %x, %n")}))
	})
	r.Pass(source.AssemblyStage, func(pass *rule.Summary) {
		pass.Provenance, pass.Verdict = trace.LLVM, trace.Applied
		lines := map[string]int{"load": 3, "times": 3, "store": 3, "branch": 2, "addm": 4, "ret": 5}
		pass.Listing = code(trace.Assembly, lines, "load r2, [r0]", "times r2, 3", "store r2, [r0]", "branch top", "addm [r0], r1", "ret")
	})
	return &trace.Trace{Function: function, Target: "test", Steps: r.Steps()}
}
