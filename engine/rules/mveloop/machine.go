package mveloop

import (
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rules/vectorize"
	"foldstep/engine/snapshot"
	"foldstep/engine/trace"
)

func isCall(line *trace.Line) bool      { return strings.HasPrefix(line.Opcode, "tBL") }
func isPseudoEnd(line *trace.Line) bool { return strings.HasPrefix(line.Opcode, "t2LoopEnd") }
func isLETP(line *trace.Line) bool      { return line.Opcode == "MVE_LETP" }

// isEnd holds for the last instruction of a finished hardware loop.
func isEnd(line *trace.Line) bool { return line.Opcode == "t2LEUpdate" || isLETP(line) }

// machineCode holds a machine function's lines, by the innermost loop of the last IR that each comes from.
type machineCode map[*vectorize.Loop][]*trace.Line

// machineCodeAt is nil if the pass at that point did nothing.
func (f *function) machineCodeAt(at snapshot.Point) machineCode {
	lines := f.Set.Lines(at)
	if lines == nil {
		return nil
	}
	code := machineCode{}
	var current *vectorize.Loop
	for _, line := range lines {
		if strings.HasPrefix(line.Text, "bb.") {
			current = f.selection.LoopNamed(strings.Trim(mir.IRLabel(line.Text), `"`))
		} else if current != nil {
			code[current] = append(code[current], line)
		}
	}
	return code
}

// find is the first line to pass a test, in the loop or one inside it, or nil.
func (m machineCode) find(l *vectorize.Loop, test func(*trace.Line) bool) *trace.Line {
	for _, candidate := range l.View.Loops {
		if line := m.findOwn(candidate, test); line != nil && l.Contains(candidate.Header) {
			return line
		}
	}
	return nil
}

// findOwn leaves out inner loops.
func (m machineCode) findOwn(l *vectorize.Loop, test func(*trace.Line) bool) *trace.Line {
	if i := slices.IndexFunc(m[l], test); i >= 0 {
		return m[l][i]
	}
	return nil
}

// operand is the first operand of a line that starts with one of the prefixes, or empty.
func operand(line *trace.Line, prefixes ...string) string {
	for word := range strings.FieldsSeq(line.Text) {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) }) {
			return strings.TrimSuffix(word, ",")
		}
	}
	return ""
}
