package llvm

import (
	"cmp"
	"context"
	"fmt"

	"foldstep/engine/source"
)

// Ability is something that an installation may make possible.
type Ability struct {
	Name    string
	Found   string // the tool and its version
	Enables string
	Lack    string // why it is not there, or not all there, and what to do; empty if it works
}

// Abilities examines the toolchain, which may be empty. It builds the probe if need be, and tries it out.
func (t *Toolchain) Abilities(ctx context.Context, progress func(string)) ([]Ability, error) {
	abilities := []Ability{
		t.Clang.ability("clang", "C and C++ files, through every pass and with source lines"),
		t.LLC.ability("llc", ".ll and .bc files through every pass of the back end, and verify for MIR"),
		t.Opt.ability("opt", "IR whose RUN line is for opt, and verify for it"),
		{Name: "probe", Enables: "every DAG combine as a step, the freeze and fpenv rules on LLVM's own graphs, and faster watching"},
	}
	why, err := t.tryProbe(ctx, progress)
	if probe := &abilities[len(abilities)-1]; why != "" {
		probe.Lack = "It is not used, because " + why + "."
	} else {
		probe.Found = "built, and passes its check"
	}
	return abilities, err
}

func (t *Tool) ability(name, enables string) Ability {
	a := Ability{Name: name, Enables: enables}
	if t == nil {
		a.Lack = fmt.Sprintf("Install it (on Debian: %s), or name its folder with --llvm or %s.", packageOf(name), DirVariable)
		return a
	}
	if a.Found = cmp.Or(t.Version(), "of unknown version") + ", " + t.Path; t.Major() != Release {
		a.Lack = fmt.Sprintf("The model follows LLVM %d, and may decide otherwise than this release. Skipping a pass needs %[1]d too (on Debian: %s).",
			Release, packageOf(name))
	}
	return a
}

// tryProbe watches a small function with each compiler, and says why the probe gave no graph.
func (t *Toolchain) tryProbe(ctx context.Context, progress func(string)) (why string, err error) {
	samples := map[*Tool]Request{
		t.LLC:   {Path: "sample.ll", Text: []byte("define i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}\n")},
		t.Clang: {Path: "sample.c", Text: []byte("int f(int x) { return x * 8; }\n"), Source: true, UserFlags: []string{"-O2"}},
	}
	if delete(samples, nil); len(samples) == 0 {
		return fmt.Sprintf("it needs LLVM %d with its headers (on Debian: %s-dev)", Release, versioned("llvm")), nil
	}
	for _, sample := range samples {
		sample.Progress = progress
		opened, err := t.Open(ctx, sample)
		if err != nil {
			return "LLVM does not compile a sample: " + err.Error(), ctx.Err()
		}
		_, seen, err := opened.(*compiledFile).viewingOf(ctx, 0, source.Variant{})
		switch {
		case err != nil:
			return "", err
		case seen.unprobed != "":
			return seen.unprobed, nil
		case seen.timelines["f"].selection == nil || len(seen.timelines["f"].selection.graphs) == 0:
			return "it saw no graph in a sample", nil
		case seen.timelines["f"].selection.doubt != "":
			return seen.timelines["f"].selection.doubt, nil
		}
	}
	return "", nil
}
