package gates

import (
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/trace"
)

// Telling picks the lines of a machine function that the gates look at.
func Telling(lines []*trace.Line) []*trace.Line {
	return slices.DeleteFunc(slices.Clone(lines), func(line *trace.Line) bool {
		return !isHeading(line) && !isCall(line) && !isPseudoEnd(line) && !IsEnd(line)
	})
}

func isHeading(line *trace.Line) bool   { return strings.HasPrefix(line.Text, "bb.") }
func isCall(line *trace.Line) bool      { return strings.HasPrefix(line.Opcode, "tBL") }
func isPseudoEnd(line *trace.Line) bool { return strings.HasPrefix(line.Opcode, "t2LoopEnd") }
func isLETP(line *trace.Line) bool      { return line.Opcode == "MVE_LETP" }

// IsEnd holds for the last instruction of a finished hardware loop.
func IsEnd(line *trace.Line) bool { return line.Opcode == "t2LEUpdate" || isLETP(line) }

// A machineCode holds a machine function's telling lines, by the loops of the last IR that they come from.
type machineCode map[*loop][]*trace.Line

func (f *forest) sortMachineCode(lines []*trace.Line) machineCode {
	code := machineCode{}
	var current *loop
	for _, line := range lines {
		if isHeading(line) {
			current = f.named(strings.Trim(mir.IRLabel(line.Text), `"`))
		} else if current != nil {
			code[current] = append(code[current], line)
		}
	}
	return code
}

// find is the first line to pass a test, in the loop or one inside it, or nil.
func (m machineCode) find(l *loop, test func(*trace.Line) bool) *trace.Line {
	line := m.findOwn(l, test)
	for i := 0; line == nil && i < len(l.inner); i++ {
		line = m.find(l.inner[i], test)
	}
	return line
}

// findOwn leaves out inner loops.
func (m machineCode) findOwn(l *loop, test func(*trace.Line) bool) *trace.Line {
	if i := slices.IndexFunc(m[l], test); i >= 0 {
		return m[l][i]
	}
	return nil
}

// operand is the first operand of a line that starts with one of the sigils, or empty.
func operand(line *trace.Line, sigils ...string) string {
	for word := range strings.FieldsSeq(line.Text) {
		if slices.ContainsFunc(sigils, func(sigil string) bool { return strings.HasPrefix(word, sigil) }) {
			return strings.TrimSuffix(word, ",")
		}
	}
	return ""
}
