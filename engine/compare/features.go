package compare

import (
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/lazy"
	"foldstep/engine/trace"
)

// A grain is how closely code is looked at. Two runs are compared at the
// coarsest grain that tells their results apart, which hides the most noise.
type grain int

const (
	operations grain = iota // which operations there are, on which types
	order                   // and which follows which
	constants               // and their operands, but for the names of values and registers
	registers               // and the registers
)

// A census counts the features of some code. The difference of two has negative counts too.
type census map[string]int

// minus is what c has more, and less, than other.
func (c census) minus(other census) census {
	difference := census{}
	for feature, n := range c {
		if n != other[feature] {
			difference[feature] = n - other[feature]
		}
	}
	for feature, n := range other {
		if _, shared := c[feature]; !shared {
			difference[feature] = -n
		}
	}
	return difference
}

// size is the number of features that a difference is made of.
func (c census) size() (total int) {
	for _, n := range c {
		total += abs(n)
	}
	return total
}

func abs(n int) int { return max(n, -n) }

// A counter takes censuses at one grain. Most lines are in every state, so it describes each once.
type counter struct {
	grain     grain
	described map[*trace.Line]string
}

func newCounter(g grain) *counter { return &counter{g, map[*trace.Line]string{}} }

func (c *counter) count(form trace.Form, lines []*trace.Line) census {
	counts := census{}
	c.eachFeature(form, lines, func(_ *trace.Line, feature string) { counts[feature]++ })
	return counts
}

func (c *counter) eachFeature(form trace.Form, lines []*trace.Line, visit func(*trace.Line, string)) {
	previous := ""
	for _, line := range lines {
		feature, known := c.described[line]
		if !known {
			feature = describe(form, line, c.grain)
			c.described[line] = feature
		}
		switch {
		case feature == "":
		case c.grain == order && form != trace.DAG:
			visit(line, previous+"; "+feature)
			previous = feature
		default:
			visit(line, feature)
		}
	}
}

var (
	irType = lazy.Regexp(`<(vscale x )?[0-9]+ x \w+>|\b(i[0-9]+|half|bfloat|float|double|fp128)\b`)
	// irHint matches the words of an instruction that only promise something.
	irHint = lazy.Regexp(`\b(tail|noundef|nonnull|inbounds|nuw|nsw|nusw|nneg|samesign|disjoint) |, !.*`)
	// register matches a physical register of MIR. Assembly spells them in too many ways to match.
	register = lazy.Regexp(`\$\w+`)
	number   = lazy.Regexp(`(^|[^\w.])-?[0-9][\w.]*`)
)

// bookkeeping lists the instructions that come to no code.
var bookkeeping = []string{
	"CFI_INSTRUCTION", "IMPLICIT_DEF", "KILL", "llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias",
	"TokenFactor", "EntryToken", "CopyFromReg", "CopyToReg", "AssertSext", "AssertZext", "inlineasm",
}

// describe gives a line's feature, or "" if it has none.
func describe(form trace.Form, line *trace.Line, g grain) string {
	name := dump.Operation(line)
	if name == "" || slices.ContainsFunc(bookkeeping, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return ""
	}
	if strings.Contains(line.Text, `asm sideeffect "",`) || strings.Contains(line.Text, `INLINEASM &""`) {
		return ""
	}
	if g <= order {
		return Operation(form, line)
	}
	if form == trace.Assembly {
		text := localLabel().ReplaceAllString(line.Text, "")
		if g == constants {
			return name + strings.Join(number().FindAllString(text, -1), "")
		}
		return text
	}
	text, _, _ := strings.Cut(withoutLiveness.Replace(line.Text), " :: ")
	text = irHint().ReplaceAllString(localName().ReplaceAllString(text, "%"), "")
	if g == constants {
		text = register().ReplaceAllString(text, "%")
	}
	return strings.TrimSpace(text)
}

// Operation is a line's opcode, with the types that it works on where the opcode does not say.
func Operation(form trace.Form, line *trace.Line) string {
	name := dump.Operation(line)
	switch {
	case form == trace.DAG:
		result, _, _ := strings.Cut(line.Text, " = ")
		_, types, _ := strings.Cut(result, ": ")
		return name + " " + types
	case form == trace.IR && name != "getelementptr" && name != "br":
		return name + " " + strings.Join(irType().FindAllString(line.Text, 2), " ")
	}
	return name
}

// grainOf is the coarsest grain at which two listings differ.
func grainOf(a, b *trace.Listing) grain {
	for g := operations; g < registers; g++ {
		c := newCounter(g)
		if len(c.count(a.Form, a.Lines).minus(c.count(b.Form, b.Lines))) > 0 {
			return g
		}
	}
	return registers
}
