package llvm

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/source"
	"foldstep/loader/problem"
)

// With is the command with a variant's changes. If they include flags of clang's driver, it costs one question to that.
func (c *Command) With(ctx context.Context, v source.Variant) (*Command, error) {
	changed := *c
	switches, err := c.skipSwitches(ctx, v)
	if err != nil {
		return nil, err
	}
	if v.Module != nil && c.request.Source {
		module := *v.Module
		module.Text = withFeatures(module.Text, v.Features)
		v.Module, v.Features = &module, nil
	}
	added := slices.Concat(v.Flags, c.spell(switches), c.spellFeatures(v.Features))
	if more, only := onlySwitches(added); only && c.request.Source && len(v.DropFlags) == 0 { // which the driver would only pass on
		changed.words = slices.Concat(c.words, added)
		changed.flags = slices.Concat(c.flags, throughClang(withoutLLCOutputs(more, "")))
	} else if len(added)+len(v.DropFlags) > 0 {
		changed.words = slices.Concat(without(c.words, v.DropFlags), added)
		changed.dropped = slices.Concat(c.dropped, slices.DeleteFunc(slices.Clone(v.DropFlags), func(flag string) bool {
			return slices.Contains(c.words, flag) // the rest are in response files
		}))
		changed.forGCC = false // a flag that a variant adds must be taken or refused
		if err := changed.plan(ctx); err != nil {
			return nil, err
		}
	}
	if len(v.Pragmas) > 0 {
		if !c.request.Source || v.Module != nil {
			return nil, problem.New("%s is IR, which has no pragmas", c.path)
		}
		changed.text = withPragmas(c.text, v.Pragmas)
	}
	if v.Module != nil {
		return changed.forModule(v.Module)
	}
	return &changed, nil
}

// onlySwitches gives LLVM's own switches, if some flags of clang's driver do nothing but pass them on.
func onlySwitches(flags []string) (switches []string, only bool) {
	for pair := range slices.Chunk(flags, 2) {
		if len(pair) < 2 || pair[0] != "-mllvm" {
			return nil, false
		}
		switches = append(switches, pair[1])
	}
	return switches, true
}

// On is the same command for another installation of LLVM.
func (c *Command) On(ctx context.Context, other *Toolchain) (*Command, error) {
	changed := *c
	changed.toolchain = other
	if err := changed.pickTool(); err != nil {
		return nil, err
	}
	return &changed, changed.plan(ctx)
}

// forModule compiles IR in place of the file, with the same target and options.
func (c *Command) forModule(module *source.Module) (*Command, error) {
	changed := *c
	changed.language, changed.text, changed.ownLines = languageIR, []byte(module.Text), false
	switch {
	case module.Entry == source.Optimiser && !c.request.Source:
		return nil, problem.New("%s goes straight to the back end, so no optimiser runs on it", c.path)
	case module.Entry == source.BackEnd && c.request.Source:
		changed.flags = append(slices.Clip(c.flags), "-disable-llvm-passes")
	}
	return &changed, nil
}

// onEmptyModule is the command for a module with next to nothing in it, for questions about the tool itself.
func (c *Command) onEmptyModule(triple string) *Command {
	empty := *c
	empty.language, empty.ownLines = languageIR, false
	empty.text = []byte(`target triple = "` + triple + `"` + "\ndefine void @f() {\n  ret void\n}\n")
	return &empty
}

// spell writes LLVM's own switches as the command's words are written.
func (c *Command) spell(switches []string) []string {
	if c.request.Source {
		return throughClang(switches)
	}
	return switches
}

func (c *Command) spellFeatures(features []string) []string {
	if c.request.Source {
		return clangFeatures(features)
	}
	return prefixed(nil, "-mattr=", strings.Join(features, ","))
}

// without leaves flags out of a command line, each with the -mllvm or -Xclang that passes it on.
func without(words, unwanted []string) []string {
	var kept []string
	for i, word := range words {
		switch {
		case !slices.Contains(unwanted, word):
			kept = append(kept, word)
		case i > 0 && len(kept) > 0 && passesOn(words[i-1]) && kept[len(kept)-1] == words[i-1]:
			kept = kept[:len(kept)-1]
		}
	}
	return kept
}

func passesOn(word string) bool { return word == "-mllvm" || word == "-Xclang" }

// skipSwitches are those that make LLVM leave out the variant's passes and combines.
func (c *Command) skipSwitches(ctx context.Context, v source.Variant) ([]string, error) {
	var switches []string
	if len(v.SkipPasses) > 0 {
		if !c.tool.Takes(ctx, "-opt-disable") {
			return nil, unlessCancelled(ctx, problem.New("LLVM %s has no switch that skips a pass", c.tool.Version()).Suggest("That takes LLVM %d or later.", Release))
		}
		switches = append(switches, "-opt-disable="+strings.Join(v.SkipPasses, ","))
	}
	if len(v.SkipCombines) > 0 {
		// The switch came with the release in which debug counters began to work without assertions.
		if !c.tool.Takes(ctx, "-print-debug-counter-queries") {
			return nil, unlessCancelled(ctx, problem.New("LLVM %s has no switch that skips a combine", c.tool.Version()).Suggest("That takes LLVM %d or later.", Release))
		}
		switches = append(switches, combineCounter(v.SkipCombines))
	}
	return switches, nil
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
