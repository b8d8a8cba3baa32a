package cause

import (
	"slices"
	"strings"

	"foldstep/engine/compare"
	"foldstep/engine/dump"
	"foldstep/engine/lazy"
	"foldstep/engine/trace"
)

// works reports whether an experiment gets nearer to the goal by removing an obstacle.
func (l *lab) works(t *trial) bool {
	switch {
	case t.err != nil:
		return false
	case t.changes.entry() == withCallees: // the code is meant to grow by inlining
		return t.progress > t.start.real.progress
	}
	return l.goal.improves(t.start.real, t.outcome)
}

// onlyAnotherMachine holds where an unwanted instruction gives way to one that a rare feature brings.
// Most do on some machine, so that is a cause only if the feature alone makes the code shorter.
func (l *lab) onlyAnotherMachine(t *trial) bool {
	if !l.goal.Unwanted || l.goal.OfLoop() || l.goal.Pattern == Spill || !slices.ContainsFunc(t.changes, func(c *change) bool { return c.rare }) {
		return false
	}
	return len(t.changes) > 1 || dump.Size(t.code) >= dump.Size(t.start.real.code)
}

// improves does not count code that only does the work elsewhere or in another spelling.
func (g Goal) improves(real, other *outcome) bool {
	if other.progress <= real.progress || g.OfLoop() {
		return other.progress > real.progress
	}
	before, after := dump.Size(real.code), dump.Size(other.code)
	switch {
	case g.callsMore(real, other):
		return false
	case !g.Unwanted:
		return after <= 3*before+12
	case g.Pattern == Spill:
		return true
	}
	return after <= before+before/2+2 && !onlyRespelled(real, other)
}

// callsMore reports whether work has moved into a call. A goal that is itself about a call may have one take another's place.
func (g Goal) callsMore(real, other *outcome) bool {
	before, after := callees(real.code.Lines), callees(other.code.Lines)
	switch {
	case !g.Unwanted && slices.ContainsFunc(other.found, isCall):
		return false
	case len(after) > len(before):
		return true
	}
	isNew := func(callee string) bool { return callee != "" && !slices.Contains(before, callee) }
	return !slices.ContainsFunc(real.found, isCall) && slices.ContainsFunc(after, isNew)
}

// isCall also holds for a jump to another function.
func isCall(line *trace.Line) bool {
	if slices.Contains([]string{"jmp", "b", "b.w"}, line.Opcode) {
		return calleeOf(line) != ""
	}
	return slices.Contains([]string{"call", "callq", "calll", "bl", "blx", "jal", "tail"}, line.Opcode)
}

var (
	calledSymbol = lazy.Regexp(`^\s*\S+\s+"?([A-Za-z_][\w.$]*)`)
	localTarget  = lazy.Regexp(`^(r\d+|lr|ip|LBB.*)$`)
)

// calleeOf is the function that a call or jump names. It is empty for a register or a label.
func calleeOf(line *trace.Line) string {
	if found := calledSymbol().FindStringSubmatch(line.Text); found != nil && !localTarget().MatchString(found[1]) {
		return found[1]
	}
	return ""
}

func callees(lines []*trace.Line) (names []string) {
	for _, line := range lines {
		if isCall(line) {
			names = append(names, calleeOf(line))
		}
	}
	return names
}

// onlyRespelled reports whether a near namesake has taken the place of an unwanted
// instruction: movzbq that of movzbl, jne that of je, idivl that of divl, or vpaddd that of paddd.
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
	const prefixes = "vius" // for vectors, and for signs
	return isConditionalBranch(a) && isConditionalBranch(b) || strings.TrimLeft(a, prefixes) == strings.TrimLeft(b, prefixes) ||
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
