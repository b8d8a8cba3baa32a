package llvm

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"foldstep/engine/target"
)

// A program is what the name at the head of a pasted command says about the compilation.
type program struct {
	name   string // empty if there are only flags
	triple string // of a cross compiler
	cxx    bool
	gcc    bool
}

var launchers = []string{"ccache", "sccache", "distcc", "icecc", "buildcache"}

// cutProgram lets a whole command be pasted. Whatever stands before the compiler only starts it.
func cutProgram(words []string) (p program, flags []string) {
	compiler := regexp.MustCompile(`^(?:(.+)-)?(gcc|g\+\+|cc|c\+\+|clang|clang\+\+|armclang|llc)(?:-[\d.]+|-\w+)?$`)
	flags = words
	for i, word := range words {
		if hasAnyPrefix(word, "-", "@") {
			break
		}
		name := strings.TrimSuffix(filepath.Base(word), ".exe")
		if slices.Contains(launchers, name) {
			flags = words[i+1:]
		} else if parts := compiler.FindStringSubmatch(name); parts != nil && !strings.Contains(word, "=") {
			return program{name, crossTriple(parts[1]), strings.HasSuffix(parts[2], "++"), parts[2][0] == 'g'}, words[i+1:]
		}
	}
	return p, flags
}

// crossTriple is empty for a prefix that names no target, as in musl-gcc.
func crossTriple(prefix string) string {
	if rest, found := strings.CutPrefix(prefix, "riscv-"); found {
		return "riscv32-" + rest // clang takes the width from -march
	}
	if !(target.Settings{Triple: prefix}).HasKnownArch() {
		return ""
	}
	return prefix
}
