package llvm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader/problem"
)

// A command is the user's own compilation, which can be run again and again with more flags.
type command struct {
	tool     *Tool
	clang    bool
	language string // that clang is told, unless the user says otherwise
	path     string
	text     []byte // what is compiled, whatever the file holds by now
	flags    []string
	limit    time.Duration
}

func newCommand(tool *Tool, name string, r Request) (*command, error) {
	if tool == nil {
		return nil, missing{problem.New("%s needs %s, and foldstep did not find it", r.Path, name).
			Suggest("Install it (on Debian: %s), or name its folder with --llvm.", packageOf(name))}
	}
	c := &command{tool: tool, clang: name == "clang", path: r.Path, text: r.Text, limit: cmp.Or(r.TimeLimit, DefaultTimeLimit)}
	pasted, own := cutProgram(r.UserFlags)
	own, err := withoutOutputs(own, r.Path, c.clang)
	c.flags = slices.Concat(llcFlags(r.Settings), own)
	if c.clang {
		if pasted.gcc && r.Note != nil {
			r.Note("what is shown is clang's work with these flags, not that of " + pasted.name)
		}
		c.language, r.Settings.Triple = language(r, pasted), cmp.Or(r.Settings.Triple, pasted.triple)
		c.flags = slices.Concat([]string{"-x", c.language, "-gline-tables-only"}, r.ClangFlags, clangFlags(r.Settings), own)
	}
	return c, err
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

// llvm spells LLVM's own switches for the tool.
func (c *command) llvm(switches ...string) []string {
	if c.clang {
		return throughClang(switches)
	}
	return switches
}

// varied is the command with a variant's changes, but for its skipped combines.
func (c *command) varied(v source.Variant) (*command, error) {
	changed := *c
	extra, err := withoutOutputs(v.Flags, c.path, c.clang)
	changed.flags = slices.Concat(c.flags, extra)
	if len(v.SkipPasses)+len(v.SkipCombines) > 0 && c.tool.Major() < Release {
		return nil, problem.New("LLVM %s has no switch that skips a pass or a combine", c.tool.Version()).Suggest("That takes LLVM %d.", Release)
	}
	if len(v.SkipPasses) > 0 {
		changed.flags = append(changed.flags, c.llvm("-opt-disable="+strings.Join(v.SkipPasses, ","), "-opt-disable-enable-verbosity")...)
	}
	if len(v.SkipCombines) > 0 {
		changed.flags = append(changed.flags, c.llvm(combineCounter(v.SkipCombines))...)
	}
	if len(v.Pragmas) > 0 {
		if !c.clang {
			return nil, problem.New("%s is IR, which has no pragmas", c.path)
		}
		changed.text = withPragmas(c.text, v.Pragmas)
	}
	return &changed, err
}

// combineCounter lets every combine but the given ones take place.
func combineCounter(skipped []int) string {
	ranges, from := "", 0
	for _, n := range slices.Sorted(slices.Values(skipped)) {
		switch {
		case n == from+1: // LLVM refuses a range of one
			ranges += fmt.Sprintf("%d:", from)
		case n > from:
			ranges += fmt.Sprintf("%d-%d:", from, n-1)
		}
		from = max(from, n+1)
	}
	return fmt.Sprintf("-debug-counter=dagcombine=%s%d-%d", ranges, from, int64(1)<<62)
}

// withPragmas keeps each line's number.
func withPragmas(text []byte, pragmas []source.Pragma) []byte {
	var out bytes.Buffer
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		number++
		for _, p := range pragmas {
			if p.Line == number {
				fmt.Fprintf(&out, "%s\n#line %d\n", p.Text, number)
			}
		}
		out.Write(line)
	}
	return out.Bytes()
}

// input gives the flags that name the input: the user's file if it holds the
// text, and otherwise a copy in dir that passes for it.
func (c *command) input(dir string) ([]string, error) {
	needsCopy := strings.ContainsAny(c.path[:1], "-@") || c.clang && lineDirective().Match(c.text)
	if info, err := os.Stat(c.path); err == nil && info.Mode().IsRegular() && !needsCopy {
		if now, _ := os.ReadFile(c.path); bytes.Equal(now, c.text) {
			return []string{c.path}, nil
		}
	}
	stand := filepath.Join(dir, "input", filepath.Base(c.path))
	flags, text := []string{stand}, c.text
	if c.clang {
		flags = []string{"-iquote", filepath.Dir(c.path), stand}
		text = fmt.Appendf(nil, "#line 1 %s\n%s", strconv.Quote(c.path), bytes.TrimPrefix(text, []byte("\uFEFF")))
	}
	return flags, errors.Join(os.Mkdir(filepath.Dir(stand), 0o700), os.WriteFile(stand, text, 0o600))
}

// An outcome is what one run of the command left.
type outcome struct {
	output    string
	failure   *failure // nil if the tool succeeded
	lastWords []string // of a tool that failed
}

// run hands each line that the tool prints to listen, which may be nil. The
// flags come after the user's own. A tool that fails is no error.
func (c *command) run(ctx context.Context, flags []string, listen func([]byte)) (*outcome, error) {
	dir, err := os.MkdirTemp("", "foldstep-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	input, err := c.input(dir)
	if err != nil {
		return nil, err
	}
	// A file, since LLVM writes a few bytes at a time and a pipe would wake its reader for each.
	log, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	output := filepath.Join(dir, "output")
	err = execute(ctx, c.limit, log, c.tool.Path, slices.Concat(c.flags, c.plainly(), flags, []string{"-o", output}, input)...)
	result := &outcome{}
	if err != nil && !errors.As(err, &result.failure) {
		return nil, err
	}
	if text, err := os.ReadFile(output); err == nil && result.failure == nil {
		result.output = string(text)
	}
	err = eachLine(ctx, log, func(line []byte) {
		if result.failure != nil && isComplaint(line) {
			result.lastWords = append(result.lastWords, strings.ReplaceAll(string(line), input[len(input)-1], c.path))
		}
		if listen != nil {
			listen(line)
		}
	})
	return result, err
}

// plainly asks clang for assembly with names and comments, and for messages of one line each.
func (c *command) plainly() []string {
	if !c.clang {
		return nil
	}
	return strings.Fields(`-S -fverbose-asm -fno-discard-value-names -fno-crash-diagnostics -fno-caret-diagnostics
		-fno-color-diagnostics -fdiagnostics-format=clang -fmessage-length=0 -Qunused-arguments`)
}

func eachLine(ctx context.Context, file *os.File, read func([]byte)) error {
	const longest = 1 << 30
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 1<<16), longest)
	for lines.Scan() && ctx.Err() == nil {
		read(lines.Bytes())
	}
	return cmp.Or(ctx.Err(), lines.Err())
}

// settings is the target and the switches that the command comes to.
func (c *command) settings(ctx context.Context) target.Settings {
	if !c.clang {
		return readSettings(c.flags, false)
	}
	plan, _ := ask(ctx, c.tool.Path, slices.Concat(c.flags, []string{"-###", "-S", os.DevNull})...)
	_, cc1, _ := strings.Cut(plan, `"-cc1"`)
	words, _ := shellquote.Split(cc1)
	return readSettings(words, true)
}
