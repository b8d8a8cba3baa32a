package llvm

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader/problem"
)

// A Command is the user's own compilation, without its outputs. It never
// changes, so any number of goroutines may run it, or derive others from it.
type Command struct {
	request   Request
	toolchain *Toolchain
	tool      *Tool
	clang     bool // the tool is clang, run as clang -cc1

	// words are the flags as people write them: for clang's driver if the
	// request is for C or C++, and otherwise for llc or opt.
	words   []string
	dropped []string // flags that the driver is to pass over, also in response files
	forGCC  bool     // the words were written for gcc

	flags    []string // what the tool is given: the words, as plan works them out
	language string   // of the text, as -x names it
	path     string
	text     []byte // what is compiled, whatever the file holds by now
	stop     string // the -stop-before or -stop-after switch at which it ends, if any
	// ownLines is set for IR whose instructions are placed at their own line numbers.
	ownLines bool
}

// The languages that are not C or C++.
const (
	languageIR  = "ir"
	languageMIR = "mir"
)

// CommandOf gives the command that an opened file is compiled with, or nil if LLVM does not compile it.
func CommandOf(src source.Source) *Command {
	if compiled, ok := src.(*compiledFile); ok {
		return compiled.command
	}
	return nil
}

// Command works out how a file is compiled, and compiles nothing. If the
// user's flags start with a clang or an llc, that one is used in place of t's.
func (t *Toolchain) Command(ctx context.Context, r Request) (*Command, error) {
	r = r.withDefaults()
	pasted, typed := cutProgram(r.UserFlags)
	c := &Command{request: r, path: r.Path, text: r.Text}
	if r.Source {
		c.language = language(r, pasted)
	}
	c.toolchain = t.forProgram(ctx, pasted, r)
	if err := c.pickTool(); err != nil {
		return nil, err
	}
	if pasted.name != "" && c.toolchain == t {
		r.Note("what is shown is the work of " + c.Tool() + " (" + c.tool.Path + ") with these flags, not that of " + pasted.name)
	}
	if r.Source {
		c.forGCC = pasted.gcc && c.toolchain == t
		r.Settings.Triple = cmp.Or(r.Settings.Triple, pasted.triple)
		c.words = slices.Concat(r.ClangFlags, clangFlags(r.Settings), typed)
	} else {
		c.language, c.ownLines = languageIR, !IsBitcode(r.Text)
		if r.MIR {
			c.language, c.ownLines = languageMIR, false
			c.text = readableMIR(r.Text, c.tool.Major())
		}
		c.words = slices.Concat(llcFlags(r.Settings), typed)
	}
	if err := c.plan(ctx); err != nil {
		return nil, err
	}
	stops := valuedFlags(c.words, "stop-before", "stop-after")
	if len(stops) > 0 && r.MIR {
		c.stop = stops[0] // the passes after it may not be able to take this code
	} else if len(stops) > 0 {
		r.Note(stops[0] + " is left out, so the steps go on to the assembly")
	}
	if len(c.dropped) > 0 {
		r.Note("left out, since clang has no such flag: " + strings.Join(c.dropped, " "))
	}
	return c, nil
}

// pickTool takes the program of the toolchain that reads the text. clang has a back end too, and so can stand in for llc.
func (c *Command) pickTool() error {
	r, t := c.request, c.toolchain
	name := "llc"
	switch {
	case r.Source:
		c.tool, c.clang, name = t.Clang, true, "clang"
	case r.Settings.Tool == "opt":
		c.tool, c.clang, name = t.Opt, false, "opt"
	case t.LLC == nil && !r.MIR:
		c.tool, c.clang = t.Clang, true
	default:
		c.tool, c.clang = t.LLC, false
	}
	if c.tool == nil {
		return missing{problem.New("%s needs %s, and foldstep did not find it", r.Path, name).
			Suggest("Install it (on Debian: %s), or name its folder with --llvm.", packageOf(name))}
	}
	return nil
}

// plan works out the tool's flags from the words.
func (c *Command) plan(ctx context.Context) error {
	switch {
	case c.request.Source:
		return c.askDriver(ctx)
	case c.clang:
		return c.translateForClang(ctx)
	}
	c.flags = withoutLLCOutputs(c.words, c.path)
	return nil
}

// missing is the problem of a tool that is not installed, or is of no use.
type missing struct{ *problem.Problem }

func (m missing) Unwrap() []error { return []error{m.Problem, ErrNotInstalled} }

func packageOf(tool string) string {
	if tool == "clang" {
		return versioned("clang")
	}
	return versioned("llvm")
}

// language goes by the file's name as clang does, and for a header or standard input by the standard that is asked for.
func language(r Request, pasted program) string {
	extension := filepath.Ext(r.Path)
	asksForCxx := slices.ContainsFunc(slices.Concat(r.ClangFlags, r.UserFlags), func(flag string) bool {
		return hasAnyPrefix(flag, "-std=c++", "-std=gnu++")
	})
	if asksForCxx || pasted.cxx || extension == ".C" || slices.Contains(CxxExtensions, strings.ToLower(extension)) {
		return "c++"
	}
	return "c"
}

// CxxExtensions are those of C++ files, in lower case.
var CxxExtensions = []string{".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".ii"}

// Tool names the program that is run, with its version: "clang 22.1.8".
func (c *Command) Tool() string { return c.toolName() + " " + c.tool.Version() }

func (c *Command) toolName() string {
	switch {
	case c.clang:
		return "clang"
	case c.request.Settings.Tool == "opt":
		return "opt"
	}
	return "llc"
}

// Toolchain is the installation that the command's program belongs to.
func (c *Command) Toolchain() *Toolchain { return c.toolchain }

// Flags are the command's flags as people write them: for clang's driver if the file is C or C++, and otherwise for llc.
func (c *Command) Flags() []string {
	if !c.request.Source {
		return withoutLLCOutputs(c.words, c.path)
	}
	return without(c.words, c.dropped)
}

// Settings is the target and LLVM's switches that the flags come to. IR may name a target of its own, which is not looked at.
func (c *Command) Settings() target.Settings {
	if c.request.Source {
		return readSettings(c.flags, true)
	}
	return readSettings(c.Flags(), false)
}

// llvm spells LLVM's own switches for the tool.
func (c *Command) llvm(switches ...string) []string {
	if c.clang {
		return throughClang(switches)
	}
	return switches
}
