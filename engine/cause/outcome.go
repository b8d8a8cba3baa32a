package cause

import (
	"context"
	"slices"
	"strings"

	"foldstep/engine/compare"
	"foldstep/engine/dump"
	"foldstep/engine/loops"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// An outcome is a compilation, as far as the goal is concerned.
type outcome struct {
	code  *trace.Listing
	found []*trace.Line // what the goal's pattern matches
	loops []loops.Loop  // those that a goal is about. code is then nil, but from observeWithCode
	// progress is higher the nearer the code is to the goal, and met is set once it is there.
	progress int
	met      bool
}

func (l *lab) observe(ctx context.Context, v source.Variant) (*outcome, error) {
	if l.goal.OfLoop() {
		return l.observeLoops(ctx, v)
	}
	code, err := l.source.Assemble(ctx, l.function, v, l.goal.At.Line > 0)
	if err != nil {
		return nil, err
	}
	return l.goal.judge(code), nil
}

// observeWithCode is observe, for an outcome whose assembly is needed whatever the goal.
func (l *lab) observeWithCode(ctx context.Context, v source.Variant) (*outcome, error) {
	o, err := l.observe(ctx, v)
	if err == nil && o.code == nil {
		o.code, err = l.source.Assemble(ctx, l.function, v, false)
	}
	return o, err
}

func (g Goal) judge(code *trace.Listing) *outcome {
	o := &outcome{code: code, found: g.Find(code)}
	o.met = g.Unwanted == (len(o.found) == 0)
	switch {
	case g.Unwanted:
		o.progress = -len(o.found)
	case o.met:
		o.progress = 1
	}
	return o
}

// works reports whether an experiment gets nearer to the goal by removing an obstacle.
func (l *lab) works(t *trial) bool {
	return t.err == nil && l.goal.improves(t.start.real, t.outcome)
}

// improves does not count code that only does the work elsewhere or in another spelling.
func (g Goal) improves(real, other *outcome) bool {
	if other.progress <= real.progress || g.OfLoop() {
		return other.progress > real.progress
	}
	before, after := dump.Size(real.code), dump.Size(other.code)
	switch {
	case calls(other.code) > calls(real.code) && !slices.ContainsFunc(other.found, isCall):
		return false
	case !g.Unwanted:
		return after <= 3*before+12
	case g.Pattern == Spill:
		return true
	}
	return after <= before+before/2+2 && !onlyRespelled(real, other)
}

func isCall(line *trace.Line) bool {
	return slices.Contains([]string{"call", "callq", "calll", "bl", "blx", "jal", "tail"}, line.Opcode)
}

func calls(code *trace.Listing) (n int) {
	for _, line := range code.Lines {
		if isCall(line) {
			n++
		}
	}
	return n
}

// onlyRespelled reports whether a near namesake has taken the place of an unwanted
// instruction: movzbq that of movzbl, jne that of je, or vpaddd that of paddd.
func onlyRespelled(real, other *outcome) bool {
	gained := map[string]int{}
	for _, row := range compare.Code(real.code, other.code, "", "") {
		gained[row.Opcode] += [...]int{trace.Added: 1, trace.Removed: -1}[row.Change]
	}
	unwanted := real.found[0].Opcode
	namesakes := 0
	for opcode, n := range gained {
		if n > 0 && opcode != unwanted && alike(opcode, unwanted) {
			namesakes += n
		}
	}
	return namesakes >= len(real.found)-len(other.found)
}

func alike(a, b string) bool {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return isConditionalBranch(a) && isConditionalBranch(b) || strings.TrimPrefix(a, "v") == strings.TrimPrefix(b, "v") ||
		shared >= 4 && shared >= max(len(a), len(b))-2
}

func isConditionalBranch(opcode string) bool {
	condition := strings.TrimSuffix(strings.TrimPrefix(opcode[min(1, len(opcode)):], "."), ".w")
	switch {
	case strings.HasPrefix(opcode, "j"):
		return !strings.HasPrefix(opcode, "jmp") && !slices.Contains([]string{"j", "jr", "jal", "jalr"}, opcode)
	case strings.HasPrefix(opcode, "b"):
		return slices.Contains(strings.Fields("eq ne lt le gt ge lo ls hi hs mi pl"), strings.TrimRight(condition, "uz"))
	}
	return slices.Contains([]string{"cbz", "cbnz", "tbz", "tbnz"}, opcode)
}
