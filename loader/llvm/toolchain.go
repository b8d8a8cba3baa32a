// Package llvm finds the user's installed LLVM and watches it compile.
package llvm

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"foldstep/loader/problem"
)

// Release is the major version that the rules and the probe were written for.
const Release = 22

// DirVariable names the environment variable that stands in for --llvm.
const DirVariable = "FOLDSTEP_LLVM"

// ErrNotInstalled is what Find returns when no folder was named and PATH has no LLVM.
var ErrNotInstalled = errors.New("found neither llc nor clang")

// Toolchain is one installation of LLVM. A tool that it lacks is nil.
type Toolchain struct {
	LLC, Opt, Clang, Config *Tool

	named bool // by the user, for this run: it is used even if a pasted command names another
}

// Tool is one of LLVM's programs.
type Tool struct {
	Path string
	// Version runs the program, once, and gives "22.1.8", or "" if it does not say.
	Version func() string

	isClang  bool
	mutex    sync.Mutex
	switches string // as it lists them, once it has been asked
}

// Takes reports whether the tool has one of LLVM's switches, such as "-opt-disable".
// Builds differ in these, and not by their version alone, so the tool is asked.
func (t *Tool) Takes(ctx context.Context, name string) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.switches == "" {
		question := []string{"--help-list-hidden"}
		if t.isClang {
			question = []string{"-cc1", "-mllvm", "--help-list-hidden", "-x", "c", os.DevNull}
		}
		if answer, err := ask(ctx, t.Path, question...); err == nil {
			t.switches = answer
		}
	}
	return strings.Contains(t.switches, "-"+name+" ") || strings.Contains(t.switches, "-"+name+"=")
}

// Find looks for LLVM in dir, else in the folder that DirVariable names, else
// on PATH, where it prefers Release. It runs nothing.
func Find(dir string) (*Toolchain, error) {
	named := dir != ""
	if !named {
		dir = os.Getenv(DirVariable)
	}
	if dir == "" {
		return findOnPath()
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for _, folder := range []string{filepath.Join(absolute, "bin"), absolute} {
		if t := toolsIn(folder); t.usable() {
			t.named = named
			return t, nil
		}
	}
	return nil, problem.New("%s holds neither llc nor clang", dir).
		Suggest("Give --llvm or %s the folder of an LLVM installation or build.", DirVariable)
}

// findOnPath takes every tool from one installation where it can, since
// releases do not read each other's files.
func findOnPath() (*Toolchain, error) {
	for _, name := range []string{versioned("llc"), versioned("clang"), "llc", "clang"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if installed, err := filepath.EvalSymlinks(path); err == nil {
			if t := toolsIn(filepath.Dir(installed)); t.usable() {
				return t.completed(), nil
			}
		}
		return (&Toolchain{}).completed(), nil
	}
	return nil, ErrNotInstalled
}

// completed fills the gaps from PATH.
func (t *Toolchain) completed() *Toolchain {
	for name, tool := range map[string]**Tool{"llc": &t.LLC, "opt": &t.Opt, "clang": &t.Clang, "llvm-config": &t.Config} {
		if *tool == nil {
			*tool = findTool("", name)
		}
	}
	return t
}

func toolsIn(folder string) *Toolchain {
	return &Toolchain{
		LLC: findTool(folder, "llc"), Opt: findTool(folder, "opt"),
		Clang: findTool(folder, "clang"), Config: findTool(folder, "llvm-config"),
	}
}

func (t *Toolchain) usable() bool { return t.LLC != nil || t.Clang != nil }

func versioned(name string) string { return name + "-" + strconv.Itoa(Release) }

// findTool looks in a folder, or on PATH if that is empty.
func findTool(folder, name string) *Tool {
	for _, spelling := range []string{versioned(name), name} {
		if path, err := exec.LookPath(filepath.Join(folder, spelling)); err == nil {
			return newTool(path, name)
		}
	}
	return nil
}

func newTool(path, name string) *Tool {
	return &Tool{Path: path, Version: sync.OnceValue(func() string { return askVersion(path) }), isClang: name == "clang"}
}

func askVersion(path string) string {
	text, _ := ask(context.Background(), path, "--version")
	return regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(text)
}

// Major is the first number of the tool's version, or 0.
func (t *Tool) Major() int {
	first, _, _ := strings.Cut(t.Version(), ".")
	major, _ := strconv.Atoi(first)
	return major
}
