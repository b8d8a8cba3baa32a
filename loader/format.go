package loader

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"foldstep/engine/trace"
	"foldstep/loader/llvm"
	"foldstep/loader/problem"
)

// sourceCode is the form of what only clang can read.
const sourceCode trace.Form = "source"

var sourceExtensions = append([]string{".c", ".h", ".i"}, llvm.CxxExtensions...)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Opens reports whether a file in a folder is worth opening, by its name.
func Opens(path string) bool {
	return slices.Contains([]string{".mir", ".ll", ".bc", ".c", ".cpp", ".cc", ".cxx", ".rs", ".dag", ".fstep"}, extension(path))
}

// formOf goes by the first line that only one form can have, and failing that by the extension.
func formOf(name, text string) (trace.Form, error) {
	if nul := strings.IndexByte(text, 0); nul >= 0 {
		return "", problem.New("%s is not text: it holds a zero byte", name).
			Suggest("foldstep reads MIR, LLVM IR, DAG dumps, C, C++, bitcode and its own recordings. Text is UTF-8, or UTF-16 with a byte order mark.")
	}
	for line := range strings.Lines(text) {
		if form := formOfLine(strings.TrimSpace(line)); form != "" {
			return form, nil
		}
	}
	switch {
	case strings.TrimSpace(text) == "":
		return "", problem.New("%s is empty", name).Suggest("If a command wrote it, see whether that command failed.")
	case extension(name) == ".mir":
		return trace.MIR, nil
	case extension(name) == ".ll":
		return trace.IR, nil
	}
	return formOfFragment(name, text)
}

func formOfLine(line string) trace.Form {
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
	}
	switch {
	case startsWith("SelectionDAG has ", "Initial selection DAG:"):
		return trace.DAG
	case startsWith("--- |", "# Machine code for function ", "bb.0:", "bb.0.", "bb.0 (", "tracksRegLiveness:"),
		startsWith("body:") && strings.HasSuffix(line, "|"):
		return trace.MIR
	case startsWith("define ", "declare ") && strings.Contains(line, "@"), startsWith("target triple", "target datalayout"):
		return trace.IR
	}
	return ""
}

// formOfFragment knows the lines that people paste with nothing around them.
func formOfFragment(name, text string) (trace.Form, error) {
	for _, fragment := range []struct {
		form    trace.Form
		pattern string
	}{
		{trace.DAG, `(t\d+|0x[0-9a-fA-F]+): [\w,]+ = `},
		{trace.MIR, `(bb\.\d+|(\w+ )*[%$][\w:.]+(, .*)? = ([a-z-]+ )*\w*[A-Z]{2})`},
		{trace.IR, `%[\w.]+ = [a-z]+ `},
		{sourceCode, `(#\s*include\b|\w[\w *]* \*?\w+\(.*\)\s*\{)`},
	} {
		if regexp.MustCompile(`(?m)^[ \t]*` + fragment.pattern).MatchString(text) {
			return fragment.form, nil
		}
	}
	return "", problem.At(name, text, len(text)-len(strings.TrimLeft(text, " \t\n")), "this is not MIR, LLVM IR, a DAG dump or C").
		Suggest("llc -stop-before=PASS writes MIR, and clang -S -emit-llvm writes IR.")
}
