package cause

import (
	"regexp"
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// Goal is what the user wants to see in a function's assembly, or not to see.
type Goal struct {
	// Pattern is a mnemonic, with or without its dotted suffix; a shell pattern
	// for a whole instruction; or one of Vectorised, TailPredicated and Spill.
	Pattern  string
	Unwanted bool
	// At narrows the goal to the innermost loop around a source line, or else to the line's own code.
	At trace.Origin
}

// The patterns that stand for no one instruction.
const (
	Vectorised     = "vectorised"
	TailPredicated = "tail-predicated"
	Spill          = "spill"
)

// NewGoal tidies a pattern as the user typed it, or pasted it from a listing.
func NewGoal(pattern string, unwanted bool, at trace.Origin) Goal {
	pattern = strings.Join(strings.Fields(pattern), " ")
	if pattern == "vectorized" {
		pattern = Vectorised
	}
	return Goal{Pattern: pattern, Unwanted: unwanted, At: at}
}

// String is the goal as the command line spells it. Equal strings mean equal goals.
func (g Goal) String() string {
	text := "--want " + g.Pattern
	if g.Unwanted {
		text = "--unwanted " + g.Pattern
	}
	if g.At.Line > 0 {
		text += " --at " + g.At.Short()
	}
	return text
}

// OfLoop reports whether the goal is a property of a loop, and not of an instruction.
func (g Goal) OfLoop() bool { return g.Pattern == Vectorised || g.Pattern == TailPredicated }

// Find lists the instructions in the goal's part of the code that its pattern matches.
func (g Goal) Find(code *trace.Listing) []*trace.Line {
	matches := g.matcher()
	return slices.DeleteFunc(g.scope(code), func(line *trace.Line) bool { return line.Opcode == "" || !matches(line) })
}

func (g Goal) matcher() func(*trace.Line) bool {
	if g.Pattern == Spill {
		return isSpill
	}
	whole := shellPattern(g.Pattern)
	return func(line *trace.Line) bool {
		text := strings.TrimSpace(line.Text)
		// An operand may hold brackets, so a pasted instruction is also taken as it stands.
		return text == g.Pattern || whole.MatchString(text) || whole.MatchString(line.Opcode) || strings.HasPrefix(line.Opcode, g.Pattern+".")
	}
}

// isSpill goes by the register allocator's comment.
func isSpill(line *trace.Line) bool {
	return strings.HasSuffix(line.Margin, " Spill") || strings.HasSuffix(line.Margin, " Reload")
}

// shellPattern translates *, ? and [abc]. Unlike path.Match it has no separator, and no pattern is an error:
// brackets that hold more than a set of characters are ARM's, as in "ldr r0, [sp, #*]".
func shellPattern(pattern string) *regexp.Regexp {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	expression = regexp.MustCompile(`\\\[!?[\w-]+\\\]`).ReplaceAllStringFunc(expression, func(quoted string) string {
		set := "[" + strings.Replace(quoted[2:len(quoted)-2], "!", "^", 1) + "]"
		if _, err := regexp.Compile(set); err != nil {
			return quoted
		}
		return "(" + set + "|" + quoted + ")"
	})
	return regexp.MustCompile("(?i)^" + expression + "$")
}

// scope is the part of the code that the goal is about.
func (g Goal) scope(code *trace.Listing) []*trace.Line {
	if g.At.Line == 0 {
		return slices.Clone(code.Lines)
	}
	var inLoops, own []*trace.Line
	loops := loopsIn(code.Lines)
	taken := map[span]bool{}
	for i, line := range code.Lines {
		if line.Opcode == "" || line.Origin.Line != g.At.Line || line.Origin.Short() != g.At.Short() {
			continue
		}
		own = append(own, line)
		if loop, found := innermost(loops, i); found {
			taken[loop] = true
		}
	}
	for i, line := range code.Lines {
		for loop := range taken {
			if loop.holds(i) {
				inLoops = append(inLoops, line)
				break
			}
		}
	}
	if inLoops != nil {
		return inLoops
	}
	return own
}

// A span is the lines from a label to a branch back to it.
type span struct{ first, last int }

func (s span) holds(i int) bool { return s.first <= i && i <= s.last }

func loopsIn(lines []*trace.Line) (loops []span) {
	labels := map[string]int{}
	for i, line := range lines {
		if dump.IsLabel(line) {
			labels[strings.TrimSuffix(line.Text, ":")] = i
		} else if first, back := labels[line.Text[strings.LastIndexByte(line.Text, ' ')+1:]]; back && first > 0 && line.Opcode != "" {
			loops = append(loops, span{first, i})
		}
	}
	return loops
}

// innermost is the loop around a line that starts last, with all its branches back.
func innermost(loops []span, line int) (best span, found bool) {
	for _, loop := range loops {
		if loop.holds(line) && (!found || loop.first >= best.first) {
			best, found = loop, true
		}
	}
	return best, found
}
