//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// sourceFile sets foldstep on a C file beside clang's own compilation of it.
func (b bench) sourceFile(file string, flags []string) {
	name := filepath.Base(file)
	clang := clangOn(file, flags)
	foldstep := func(args ...string) []string {
		return slices.Concat([]string{b.foldstep}, args, []string{file, "--"}, flags)
	}
	if *function != "" {
		compare(fmt.Sprintf("`explain -f %s`, %s, wall time", *function, name), toEnd(foldstep("explain", "-f", *function)...), toEnd(clang...))
	}
	if *pass != "" {
		compare(fmt.Sprintf("`:inside %s`, %s", *pass, *function), intoPass(*pass, foldstep("-f", *function)...), toEnd(clang...))
	}
	compare("`explain` of all of "+name+", CPU time", cpuToEnd(foldstep("explain")...), cpuToEnd(clang...))
	compare("first screen, "+name, toFirstScreen(foldstep()...), toEnd(clang...))
}

func clangOn(file string, flags []string) []string {
	return slices.Concat([]string{"clang-22", "-S", "-o", "-", file}, flags)
}

// manyLoops shows whether the cost of a function depends on how many others its file has.
func (b bench) manyLoops() {
	explain := func(functions int) side {
		var text strings.Builder
		for i := range functions {
			fmt.Fprintf(&text, "void f%d(int *restrict a, const int *restrict b, int n) {\n  for (int i = 0; i < n; i++)\n    a[i] += b[i] * %d;\n}\n", i, i+2)
		}
		path := filepath.Join(b.scratch, fmt.Sprintf("loops%d.c", functions))
		must(os.WriteFile(path, []byte(text.String()), 0o600))
		return cpuToEnd(b.foldstep, "explain", path, "--", "-O2")
	}
	compare("C, 100 functions of one loop, CPU time", explain(1000), explain(100))
}
