package llvm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"foldstep/engine/loops"
	"foldstep/engine/source"
	"foldstep/loader/asm"
	"foldstep/loader/ll"
)

// Loops compiles the file once more, if the variant changes anything.
func (s *compiledFile) Loops(ctx context.Context, v source.Variant) ([]loops.Loop, error) {
	if !v.Recompiles() {
		return s.ownLoops(ctx)
	}
	c, err := s.command.With(ctx, v)
	if err != nil {
		return nil, err
	}
	return c.Loops(ctx)
}

func (s *compiledFile) ownLoops(ctx context.Context) ([]loops.Loop, error) {
	if err := s.mutex.lock(ctx); err != nil {
		return nil, err
	}
	defer s.mutex.unlock()
	own, err := s.compilationOf(ctx, source.Variant{})
	if err != nil {
		return nil, err
	}
	return own.listLoops(ctx, func(string) bool { return true })
}

// Loops lists the loops of a file without opening it, so at the cost of one compilation.
func (t *Toolchain) Loops(ctx context.Context, r Request, v source.Variant) ([]loops.Loop, error) {
	r = r.withDefaults()
	if r.Rust {
		opened, err := t.openRust(ctx, r)
		if err != nil {
			return nil, err
		}
		return opened.(source.LoopLister).Loops(ctx, v)
	}
	if !r.Source {
		r.Settings = forLLC(r.Settings)
	}
	c, err := t.Command(ctx, r)
	if err != nil {
		return nil, err
	}
	c, err = c.With(ctx, v)
	if err != nil {
		return nil, err
	}
	if r.Source && c.Settings().OptLevel == "" {
		r.Note("without an -O flag clang does not optimise; give one after --, or make it a release build")
	}
	return c.Loops(ctx)
}

// Loops lists the loops of the builder's function. The first function to ask has those of all that were watched with it worked out.
func (b *builder) Loops(ctx context.Context) ([]loops.Loop, error) {
	if err := b.mutex.lock(ctx); err != nil {
		return nil, err
	}
	defer b.mutex.unlock()
	if b.observed.loops == nil {
		all, err := b.compilation.listLoops(ctx, b.observed.watched)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if _, failed := errors.AsType[*source.Failure](err); err != nil && !failed {
			return nil, err
		}
		// If LLVM fails, the watched compilation shows that, and the loops go without a cost.
		b.observed.loops = map[string][]loops.Loop{}
		for _, l := range all {
			b.observed.loops[l.Function] = append(b.observed.loops[l.Function], l)
		}
	}
	return b.observed.loops[b.function], nil
}

// listLoops reads the compilation with line tables, which has often been made already.
func (c *compilation) listLoops(ctx context.Context, wanted func(function string) bool) ([]loops.Loop, error) {
	if c.withLines == nil {
		compiled, err := c.command.compileWithLines(ctx, true)
		if err != nil {
			return nil, err
		}
		c.withLines = compiled
	}
	return c.command.readLoops(ctx, c.withLines, wanted)
}

// Loops compiles the file once, and lists its loops. It asks llvm-mca for estimates, if that is installed.
func (c *Command) Loops(ctx context.Context) ([]loops.Loop, error) {
	compiled, err := c.compileWithLines(ctx, true)
	if err != nil {
		return nil, err
	}
	return c.readLoops(ctx, compiled, func(string) bool { return true })
}

// A lineTableRun is a compilation with line tables. It gives the source lines
// of the assembly, the list of the back end's passes, and all that the loops are read from.
type lineTableRun struct {
	*outcome
	module   printedModule
	pipeline []string
}

// compileWithLines takes about half as long again withLoops, since LLVM prints a module slowly.
func (c *Command) compileWithLines(ctx context.Context, withLoops bool) (_ *lineTableRun, err error) {
	compiled := &lineTableRun{}
	job := Job{Places: LineTables, Switches: []string{"-debug-pass=Arguments"}, Log: func(line []byte) {
		compiled.module.readLine(line)
		if passes, found := bytes.CutPrefix(line, []byte("Pass Arguments:")); found {
			compiled.pipeline = append(compiled.pipeline, strings.Fields(strings.ReplaceAll(string(passes), " -", " "))...)
		}
	}}
	if withLoops {
		job.Remarks = "^" + strings.Join(loops.RemarkPasses, "$|^") + "$"
		job.Switches = append(job.Switches, "-print-before="+firstIRPass)
	}
	compiled.outcome, err = c.run(ctx, job)
	return compiled, err
}

func (c *Command) readLoops(ctx context.Context, compiled *lineTableRun, wanted func(function string) bool) ([]loops.Loop, error) {
	if compiled.failure != nil {
		return nil, c.explainFailure(compiled.outcome)
	}
	unit, err := c.readUnit(compiled.module.text.String(), &compiled.Output, wanted)
	if err != nil {
		return nil, &source.Failure{Cause: fmt.Sprintf("the code that %s made of %s cannot be read: %v", c.Tool(), c.path, err)}
	}
	found := loops.Read(unit)
	return found, c.estimateCycles(ctx, unit, found)
}

// A printedModule picks the IR out of a log, in which warnings may stand before and after it.
type printedModule struct {
	text    strings.Builder
	reading bool
}

func (m *printedModule) readLine(line []byte) {
	switch {
	case bytes.HasPrefix(line, []byte("; ModuleID = ")):
		m.reading = m.text.Len() == 0
	case m.reading && !isModuleLine(line):
		m.reading = false
	case m.reading:
		m.text.Write(line)
		m.text.WriteByte('\n')
	}
}

// isModuleLine holds for any line that LLVM prints in a module, and for no diagnostic.
func isModuleLine(line []byte) bool {
	if len(line) == 0 || bytes.ContainsAny(line[:1], " @%!$;}^\"") {
		return true
	}
	word, rest, _ := bytes.Cut(line, []byte(" "))
	switch string(word) {
	case "define", "declare", "attributes", "target", "source_filename", "module":
		return true
	}
	rest = bytes.TrimSpace(rest)
	return bytes.HasSuffix(word, []byte(":")) && (len(rest) == 0 || rest[0] == ';')
}

func (c *Command) readUnit(text string, output *Output, wanted func(function string) bool) (*loops.Unit, error) {
	module, err := ll.Index("its IR", text)
	if err != nil {
		return nil, err
	}
	settings := c.Settings()
	if module.Triple() != "" {
		settings.Triple = module.Triple()
	}
	rename := c.fileNamer()
	unit := &loops.Unit{File: c.path, Debug: module.DebugInfo(rename), Remarks: output.Remarks, Optimised: c.request.Source}
	for _, remarks := range unit.Remarks {
		for i := range remarks {
			remarks[i].Origin.File = rename(remarks[i].Origin.File)
		}
	}
	for _, assembled := range asm.Read(output.Text, rename) {
		if !wanted(assembled.Name) {
			continue
		}
		f, err := module.Function(assembled.Name)
		if f == nil && err == nil {
			f, err = module.Function("\x01" + assembled.Name) // named with asm("name")
		}
		if err != nil {
			return nil, err
		}
		if f != nil { // else the back end made it, as it does an outlined sequence
			f.Name = assembled.Name
			unit.Functions = append(unit.Functions, loops.Function{IR: f, Assembly: assembled.Blocks, Subtarget: settings.Subtarget(f.Attributes)})
		}
	}
	return unit, nil
}

// fileNamer turns the compiler's name for a source file into one that holds in the current folder.
func (c *Command) fileNamer() func(string) string {
	own := newPlaces(c.path)
	names := map[string]string{"": "", c.path: c.path}
	return func(name string) string {
		if known, ok := names[name]; ok {
			return known
		}
		names[name] = c.path
		if !own.own(name) {
			names[name] = fromCurrentFolder(c.request.Dir, name)
		}
		return names[name]
	}
}

// fromCurrentFolder finds a file that a compiler which ran in dir has named. Of an absolute
// path clang drops the folders that it shares with dir, so the rest may start from any folder above.
func fromCurrentFolder(dir, name string) string {
	if filepath.IsAbs(name) {
		return Shortest(name)
	}
	base, _ := filepath.Abs(dir)
	for !exists(filepath.Join(base, name)) {
		if filepath.Dir(base) == base {
			return name
		}
		base = filepath.Dir(base)
	}
	return Shortest(filepath.Join(base, name))
}
