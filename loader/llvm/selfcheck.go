package llvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/lazy"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// This file makes sure that watching does not change what LLVM does.

// prepareProbe finds or builds the probe, or else why it cannot be had.
func (s *compiledFile) prepareProbe(ctx context.Context, c *Command) error {
	if s.plugin != "" || s.unprobed != "" {
		return nil
	}
	if s.request.MIR {
		s.unprobed = "the file is MIR"
		return nil
	}
	plugin, err := c.toolchain.probeFor(ctx, c.tool, s.request.Progress)
	if why, ok := errors.AsType[unavailable](err); ok {
		s.unprobed = string(why)
		return nil
	}
	if err == nil {
		s.plugin = plugin
	}
	return err
}

// watchChecked watches with the probe, and without it from the first time that it cannot be had or changes the outcome.
func (s *compiledFile) watchChecked(ctx context.Context, c *compilation, functions []string) (*observedRun, error) {
	subject := cmp.Or(source.Demangle(functions[0]), functions[0])
	if len(functions) > 1 {
		subject = fmt.Sprintf("%d functions", len(functions))
	}
	s.request.Progress("Watching LLVM compile " + subject + "…")
	defer s.request.Progress("")
	if s.unprobed != "" {
		return s.watchDumps(ctx, c.command, functions)
	}
	probed, err := s.watchProbed(ctx, c.command, functions, nil)
	if err != nil || !s.isSuspect(c, probed) {
		return probed, err
	}
	dumped, err := s.watchDumps(ctx, c.command, functions)
	if err != nil {
		return nil, err
	}
	s.unprobed = s.interference(probed, dumped)
	if s.unprobed == "" {
		return probed, nil
	}
	dumped.unprobed = s.unprobed
	return dumped, nil
}

// confirms reports whether a run ended with the user's own assembly.
func (s *compiledFile) confirms(run *observedRun) bool {
	return run.failure == nil && firstDifferent(run.assembly, s.real) == ""
}

// isSuspect reports whether a run with the probe has to be held against one without.
func (s *compiledFile) isSuspect(c *compilation, probed *observedRun) bool {
	if probed.failure != nil {
		return !probed.timedOut && (!s.fails || !probed.began())
	}
	return c.variant == "" && !s.confirms(probed)
}

// interference says how the probe altered a compilation, if it did.
func (s *compiledFile) interference(probed, dumped *observedRun) string {
	if probed.failure != nil && (dumped.failure == nil || dumped.began() && !probed.began()) {
		return fmt.Sprintf("LLVM fails with it (%s); delete %s to have it built again", strings.TrimSuffix(probed.failure[0], "."), s.plugin)
	}
	if name := firstDifferent(probed.assembly, dumped.assembly); name != "" {
		return "the assembly of " + name + " is not the same with it"
	}
	return ""
}

func firstDifferent(some, others map[string]*assembled) string {
	for _, name := range slices.Sorted(maps.Keys(some)) {
		if other := others[name]; other != nil && !sameInstructions(other.code, some[name].code) {
			return name
		}
	}
	return ""
}

// sameInstructions compares two functions of assembly, of which only one may have line tables.
func sameInstructions(a, b *trace.Listing) bool {
	return sameText(a, b) || slices.Equal(comparableLines(a), comparableLines(b))
}

// Line tables take labels from the same counter as some instructions do.
var temporaryLabel = lazy.Regexp(`Ltmp\d+`)

// comparableLines has an entry for each line, which is empty for a label or a comment.
func comparableLines(code *trace.Listing) []string {
	lines := make([]string, len(code.Lines))
	for i, line := range code.Lines {
		switch {
		case !strings.HasPrefix(line.Text, " "):
		case strings.Contains(line.Text, "Ltmp"):
			lines[i] = temporaryLabel().ReplaceAllString(line.Text, "Ltmp")
		default:
			lines[i] = line.Text
		}
	}
	return lines
}

// withPlaces gives assembly that has no line tables the source lines of the same functions compiled with them.
func withPlaces(bare, placed map[string]*assembled) map[string]*assembled {
	functions := make(map[string]*assembled, len(bare))
	for name, f := range bare {
		other := placed[name]
		switch {
		case other == nil:
			functions[name] = f
		case sameText(f.code, other.code):
			functions[name] = other
		default:
			functions[name] = &assembled{Function: other.Function, code: copyOrigins(f.code, other.code), inlined: other.inlined}
		}
	}
	return functions
}

// copyOrigins pairs the instructions that are in the same order, then those
// that have only moved, and last those that also got other registers.
func copyOrigins(code, placed *trace.Listing) *trace.Listing {
	partners := make([]*trace.Line, len(code.Lines))
	spare := slices.Clone(placed.Lines)
	dump.Align(comparableLines(code), comparableLines(placed), func(i, j int) {
		partners[i] = spare[j]
		spare[j] = nil
	})
	for _, key := range []func(*trace.Line) string{
		func(line *trace.Line) string { return line.Text },
		func(line *trace.Line) string { return line.Opcode },
	} {
		waiting := map[string][]int{}
		for j, line := range spare {
			if line != nil {
				waiting[key(line)] = append(waiting[key(line)], j)
			}
		}
		for i, line := range code.Lines {
			if queue := waiting[key(line)]; partners[i] == nil && len(queue) > 0 {
				partners[i] = spare[queue[0]]
				spare[queue[0]] = nil
				waiting[key(line)] = queue[1:]
			}
		}
	}
	result := &trace.Listing{Form: code.Form}
	for i, line := range code.Lines {
		line = new(*line)
		if partners[i] != nil {
			line.Origin = partners[i].Origin
		}
		result.Lines = append(result.Lines, line)
	}
	return result
}
