package llvm

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"foldstep/engine/target"
)

// A program is what the name at the head of a pasted command says about the compilation.
type program struct {
	path   string // as it is written; empty if there are only flags
	name   string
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
			return program{
				path: word, name: name, triple: crossTriple(parts[1]),
				cxx: strings.HasSuffix(parts[2], "++"), gcc: slices.Contains([]string{"gcc", "g++", "cc", "c++"}, parts[2]),
			}, words[i+1:]
		}
	}
	return p, flags
}

// NamesTarget reports whether typed flags are a command of their own: they name a compiler or a target triple.
func NamesTarget(words []string) bool {
	pasted, _ := cutProgram(words)
	return pasted.name != "" || slices.ContainsFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		return strings.HasPrefix(word, "-") && (name == "mtriple" || name == "target")
	})
}

// forProgram is the toolchain of a pasted clang or llc. It is t if the program is another compiler, or is not installed.
func (t *Toolchain) forProgram(ctx context.Context, p program, r Request) *Toolchain {
	path := p.path
	if strings.ContainsRune(path, filepath.Separator) && !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(r.Dir, path))
	}
	path, err := exec.LookPath(path)
	if t.named || err != nil {
		return t
	}
	installed, err := filepath.EvalSymlinks(path)
	if err != nil {
		return t
	}
	own := toolsIn(filepath.Dir(installed))
	switch about, _ := ask(ctx, path, "--version"); {
	case r.Source && strings.Contains(about, "clang version"):
		own.Clang = newTool(path, "clang") // by the name that was written, from which clang takes its target and its configuration
	case !r.Source && strings.HasPrefix(p.name, "llc"):
		own.LLC = newTool(path, "llc")
	default:
		return t
	}
	return own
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
