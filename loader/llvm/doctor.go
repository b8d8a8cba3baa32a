package llvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/source"
	"foldstep/engine/target"
)

// Ability is something that an installation may make possible.
type Ability struct {
	Name    string
	Found   string // the tool and its version; empty if the ability is missing
	Enables string
	Lack    string // why it is not there, or not all there, and what to do; empty if it works
}

const (
	sampleC   = "int f(int x) { return x * 8; }\n"
	sampleIR  = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}\n"
	sampleMIR = "---\nname: f\nbody: |\n  bb.0:\n    KILL\n...\n"
)

// An examination tries a toolchain out on samples.
type examination struct {
	*Toolchain
	progress func(string)
	watched  []*compiledFile // the samples that could be watched to their assembly
}

// Abilities examines the toolchain, which may be empty. Each ability is tried
// on a small sample, and the probe is built if need be.
func (t *Toolchain) Abilities(ctx context.Context, progress func(string)) ([]Ability, error) {
	forgetFailedBuilds()
	e := &examination{Toolchain: t, progress: progress}
	abilities := []Ability{
		e.tool(t.Clang, "clang", "C and C++ files, through every pass and with source lines", func() error {
			return e.watch(ctx, Request{Path: "sample.c", Text: []byte(sampleC), Source: true, UserFlags: []string{"-O2"}})
		}),
		e.llc(ctx),
		e.tool(t.Opt, "opt", "IR whose RUN line is for opt, and verify for it", func() error {
			return e.compile(ctx, Request{Path: "sample.ll", Text: []byte(sampleIR), Settings: target.Settings{Tool: "opt", Flags: []string{"-passes=verify"}}})
		}),
		e.probe(ctx),
		e.stepping(ctx),
		e.skipping(ctx),
	}
	return abilities, ctx.Err()
}

func (e *examination) tool(tool *Tool, name, enables string, try func() error) Ability {
	a := Ability{Name: name, Enables: enables}
	if tool == nil {
		a.Lack = fmt.Sprintf("Install it (on Debian: %s), or name its folder with --llvm or %s.", packageOf(name), DirVariable)
		return a
	}
	found := cmp.Or(tool.Version(), "of unknown version") + ", " + tool.Path
	if err := try(); err != nil {
		a.Lack = fmt.Sprintf("It is there (%s), but fails on a sample: %s", found, firstLine(err))
		return a
	}
	a.Found = found
	if tool.Major() != Release {
		a.Lack = fmt.Sprintf("The model follows LLVM %d, and may decide otherwise than this release.", Release)
	}
	return a
}

func (e *examination) llc(ctx context.Context) Ability {
	watchIR := func() error { return e.watch(ctx, Request{Path: "sample.ll", Text: []byte(sampleIR)}) }
	if e.LLC == nil && e.Clang != nil && watchIR() == nil {
		a := e.tool(nil, "llc", "tests of MIR in LLVM's own passes, and verify for MIR", nil)
		a.Lack = "For .ll and .bc files, clang does its work. " + a.Lack
		return a
	}
	return e.tool(e.LLC, "llc", ".ll, .bc and .mir files through every pass of the back end, and verify for MIR", func() error {
		if err := watchIR(); err != nil {
			return err
		}
		return e.compile(ctx, Request{Path: "sample.mir", Text: []byte(sampleMIR), MIR: true, UserFlags: []string{"-run-pass=none"}})
	})
}

func (e *examination) compile(ctx context.Context, sample Request) error {
	c, err := e.Command(ctx, sample)
	if err == nil {
		_, err = c.Compile(ctx, Job{})
	}
	return err
}

// watch follows a sample through instruction selection to its assembly.
func (e *examination) watch(ctx context.Context, sample Request) error {
	sample.Progress = e.progress
	opened, err := e.Open(ctx, sample)
	if err != nil {
		return err
	}
	stages, err := opened.Stages(ctx, "f", source.Variant{})
	if err != nil {
		return err
	}
	switch last := stages[len(stages)-1].Observed; {
	case last.Kind == source.Failed:
		return errors.New(strings.Join(last.Failure, " "))
	case selectionIn(stages) == nil:
		return errors.New("its passes do not show in the log")
	}
	e.watched = append(e.watched, opened.(*compiledFile))
	return nil
}

func selectionIn(stages []source.Stage) *source.Observation {
	for _, stage := range stages {
		if stage.Observed.Kind == source.Selection {
			return stage.Observed
		}
	}
	return nil
}

func (e *examination) probe(ctx context.Context) Ability {
	a := Ability{Name: "probe", Enables: "faster watching, what LLVM's analyses make of each loop, and every DAG combine as a step even without stepping"}
	if len(e.watched) == 0 {
		a.Lack = fmt.Sprintf("It needs LLVM %d with its headers (on Debian: %s-dev).", Release, versioned("llvm"))
		return a
	}
	for _, sample := range e.watched {
		stages, _ := sample.Stages(ctx, "f", source.Variant{})
		if selection := selectionIn(stages); sample.unprobed != "" || selection == nil || len(selection.Graphs) == 0 {
			a.Lack = "It is not used, because " + cmp.Or(sample.unprobed, "it fails its own check on a sample") + "."
			return a
		}
	}
	a.Found = "built, and passes its check"
	return a
}

func (e *examination) skipping(ctx context.Context) Ability {
	const pass = "codegenprepare"
	a := Ability{Name: "skipping", Enables: "--skip, which has LLVM leave out a pass"}
	a.Lack = fmt.Sprintf("It needs LLVM %d or later (on Debian: %s).", Release, packageOf("llc"))
	if len(e.watched) == 0 {
		return a
	}
	stages, _ := e.watched[0].Stages(ctx, "f", source.Variant{SkipPasses: []string{pass}})
	if slices.ContainsFunc(stages, func(stage source.Stage) bool { return stage.Observed.Skipped }) {
		a.Found, a.Lack = "works on a sample", ""
	}
	return a
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
