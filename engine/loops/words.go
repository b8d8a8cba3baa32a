package loops

import (
	"fmt"
	"slices"
	"strconv"

	"foldstep/engine/words"
)

// Summary is the loop in one line: its verdict, and then whatever makes it slower than that suggests.
func (l *Loop) Summary() string {
	return words.Join("; ", l.VerdictText(), l.ComplaintsText())
}

// Headline is the one thing to know of the loop, for a narrow column.
func (l *Loop) Headline() string {
	switch {
	case l.Grade() == Misleading:
		return l.ComplaintsText()
	case l.Verdict == Scalar:
		return l.Obstacles[0].Text
	}
	return l.Summary()
}

// VerdictText says what became of the loop, as a clause: "vectorised, 8 lanes × 4, scalar remainder".
func (l *Loop) VerdictText() string {
	switch l.Verdict {
	case Vectorised:
		return words.Join(", ", "vectorised", l.widthText(), tailTexts[l.Tail])
	case ByHand:
		return words.Join(", ", "written with vectors", l.widthText(), tailTexts[l.Tail])
	case Scalar:
		return "not vectorised: " + l.Obstacles[0].String()
	case Outer:
		return "outer loop"
	case Generated:
		return "made by the back end"
	}
	return "no loop: " + l.Removal.String()
}

func (o Obstacle) String() string {
	if o.Shared {
		return "in this or another copy, " + o.Text
	}
	return o.Text
}

func (r Removal) String() string {
	return map[Removal]string{
		Unrolled:         "it is unrolled completely",
		UnrolledAsVector: "it is vectorised, and then unrolled completely",
		Deleted:          "its work is not needed, or is done another way, such as by memset",
		NeverRuns:        "it never runs",
	}[r]
}

var tailTexts = map[Tail]string{
	TailPredicated: "tail-predicated",
	TailByLength:   "tail by vector length",
	TailMasked:     "masked tail",
	TailEpilogue:   "vector epilogue",
	TailRemainder:  "scalar remainder",
	TailNone:       "no remainder loop",
}

func (w Width) String() string {
	text := words.Count(w.Lanes, "lane")
	if w.VScale > 0 {
		text = "vscale×" + text
	}
	if w.LMUL != "" {
		text += " (" + w.LMUL + ")"
	}
	return text
}

func (l *Loop) widthText() string {
	switch {
	case l.Width.Lanes == 0:
		return l.Width.LMUL
	case l.Interleave > 1:
		return fmt.Sprintf("%s, interleaved by %d", l.Width, l.Interleave)
	}
	return l.Width.String()
}

// ComplaintsText says what a verdict alone would hide, as a clause. It may be empty.
func (l *Loop) ComplaintsText() string {
	var condition, burden string
	for _, check := range l.Checks {
		if check.Kind == Stride {
			condition = "the vector code runs only if " + check.String()
		}
	}
	c := l.Cost
	var burdens []string
	if l.IsVector() {
		burdens = append(burdens, c.CallsText())
	}
	burdens = appendCounts(append(burdens, c.LaneByLaneText()),
		counted{c.Spills, "spill"}, counted{c.Reloads, "reload"}, counted{c.Gathers, "gather"}, counted{c.Scatters, "scatter"})
	if list := words.List(withoutEmpty(burdens)); list != "" {
		burden = "slowed by " + list
	}
	return words.Join("; ", condition, burden)
}

func withoutEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// SpillsText is empty if there are none: "2 spills and 1 reload".
func (c Cost) SpillsText() string {
	return words.List(appendCounts(nil, counted{c.Spills, "spill"}, counted{c.Reloads, "reload"}))
}

// LaneByLaneText is empty if nothing is done so: "4 sdiv lane by lane".
func (c Cost) LaneByLaneText() string {
	if c.LaneByLane == nil {
		return ""
	}
	return countsText(c.LaneByLane) + " lane by lane"
}

// CallsText is empty if there are none: "4 calls of sinf".
func (c Cost) CallsText() string {
	const mostNamed = 3
	if len(c.Calls) > mostNamed {
		return fmt.Sprintf("%d calls of %d functions", total(c.Calls), len(c.Calls))
	}
	var parts []string
	for _, call := range c.Calls {
		parts = append(parts, words.Count(call.Times, "call")+" "+calleeText(call.Name))
	}
	return words.List(parts)
}

type counted struct {
	n    int
	noun string
}

func appendCounts(texts []string, counts ...counted) []string {
	for _, c := range counts {
		if c.n > 0 {
			texts = append(texts, words.Count(c.n, c.noun))
		}
	}
	return texts
}

func countsText(counts []Count) string {
	const most = 3
	var parts []string
	for _, c := range counts[:min(most, len(counts))] {
		parts = append(parts, fmt.Sprintf("%d %s", c.Times, c.Name))
	}
	if len(counts) > most {
		parts = append(parts, fmt.Sprintf("%d more", total(counts[most:])))
	}
	return words.List(parts)
}

func calleeText(name string) string {
	if name == indirectCallee {
		return "through a pointer"
	}
	return "of " + Demangled(name)
}

// String is the condition under which the vector loop runs.
func (c Check) String() string {
	switch {
	case c.Kind == Stride && c.Variable != "":
		return c.Variable + " is 1"
	case c.Kind == Stride:
		return "a stride is 1"
	case c.Kind == Overlap && c.Count == 1:
		return "two arrays do not overlap"
	case c.Kind == Overlap:
		return fmt.Sprintf("%d pairs of arrays do not overlap", c.Count)
	case c.Kind == Wrap:
		return "no index wraps around"
	case c.Count > 0:
		return fmt.Sprintf("there are at least %d iterations", c.Count)
	}
	return "there are enough iterations"
}

// Figure gives an estimate to two significant digits, or whole from 10 up.
func Figure(x float64) string {
	if x >= 10 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Details says all that is known of the loop beyond its Summary, in sentences.
func (l *Loop) Details() (sentences []string) {
	if l.Verdict == Removed {
		return nil
	}
	for _, o := range l.Obstacles[min(1, len(l.Obstacles)):] {
		sentences = append(sentences, "Also, "+o.String()+".")
	}
	return withoutEmpty(append(sentences, l.CostText(), l.PressureText(), l.ChecksText(), l.CompanionsText()))
}

// CostText is the cost of an iteration, in sentences.
func (l *Loop) CostText() string {
	c := l.Cost
	text := "An iteration takes " + words.Count(c.Instructions, "instruction")
	switch {
	case l.Verdict == Outer:
		text += " outside its inner loops"
	case l.Width.VScale > 0:
		text += fmt.Sprintf(" for %d elements, or more on longer vectors", c.Elements)
	case l.Verdict != Generated:
		text += " for " + words.Count(c.Elements, "element")
	}
	if l.Unroll > 1 {
		text += fmt.Sprintf(" (unrolled by %d)", l.Unroll)
	}
	if c.Branches {
		text += ", over all its paths"
	}
	parts := appendCounts(nil, counted{c.Spills, "spill"}, counted{c.Reloads, "reload"}, counted{c.Gathers, "gather"}, counted{c.Scatters, "scatter"})
	parts = withoutEmpty(append(appendCounts(parts, counted{c.LaneMoves, "lane move"}), c.LaneByLaneText(), c.CallsText()))
	if len(parts) > 0 {
		text += ", with " + words.List(parts)
	}
	if c.Cycles > 0 {
		text += ". llvm-mca estimates the cycles an element at " + Figure(c.CyclesPerElement())
	}
	return text + "."
}

// PressureText says why the loop spills. It is empty if it does not.
func (l *Loop) PressureText() string {
	p := l.Pressure
	if p == nil {
		return ""
	}
	values := words.Count(p.Values, string(p.Class)+" value")
	if !p.Explains() {
		return fmt.Sprintf("Its IR does not show why it spills: at most %s are live at once. Constants and addresses that the back end keeps, or calls elsewhere in the function, may take the other registers.", values)
	}
	var text string
	switch {
	case p.Callee != "":
		text = fmt.Sprintf("It spills because it keeps %s across the call %s, which preserves %s.", values, calleeText(p.Callee), preservedText(p.Registers))
	case p.Needed == p.Values:
		text = fmt.Sprintf("It spills because %s are live at once, against %d registers.", values, p.Registers)
	default:
		text = fmt.Sprintf("It spills because %s are live at once, and%s they take %d registers of %d.", values, atLMUL(l.Width.LMUL), p.Needed, p.Registers)
	}
	if p.FittingLMUL != "" {
		text += " They would fit at " + p.FittingLMUL + "."
	}
	return words.Join(" ", text, l.lengthenedText())
}

func atLMUL(lmul string) string {
	if lmul == "" {
		return ""
	}
	return " at " + lmul
}

func preservedText(registers int) string {
	if registers == 0 {
		return "no such register"
	}
	return words.Count(registers, "such register")
}

// lengthenedText names the step that made so many values live at once, where one is known.
func (l *Loop) lengthenedText() string {
	p := l.Pressure
	switch {
	case p.Passing > 0:
		return fmt.Sprintf("The loop's own would fit, but %d more are kept for the code around it.", p.Passing)
	case p.MostlyHoisted():
		return fmt.Sprintf("Of them, %d are held throughout, since work has been hoisted out of the loop.", p.Invariant)
	case 2*p.Invariant >= p.Values:
		return fmt.Sprintf("Of them, %d are computed before the loop and held throughout.", p.Invariant)
	case l.Interleave > 1 && p.Class == VectorClass:
		return fmt.Sprintf("loop-vectorize interleaves by %d, so the loop holds that many of each value.", l.Interleave)
	}
	return ""
}

// ChecksText says when the scalar copy runs in place of the vector loop. It is empty if it never does.
func (l *Loop) ChecksText() string {
	var conditions []string
	for _, check := range l.Checks {
		conditions = append(conditions, check.String())
	}
	if conditions == nil {
		return ""
	}
	return "The vector loop runs only if " + words.List(conditions) + "."
}

func (l *Loop) CompanionsText() string {
	var parts []string
	for _, c := range l.Companions {
		part := fmt.Sprintf("%s for %s", words.Count(c.Cost.Instructions, "instruction"), words.Count(c.Cost.Elements, "element"))
		part = words.Join(", ", appendCounts([]string{part}, counted{c.Cost.Spills, "spill"}, counted{c.Cost.Reloads, "reload"})...)
		parts = append(parts, fmt.Sprintf("%s (%s)", roleTexts[c.Role], part))
	}
	if parts == nil {
		return ""
	}
	return "Beside it: " + words.List(parts) + "."
}

var roleTexts = map[Role]string{
	VectorEpilogue:  "a vector epilogue",
	ScalarRemainder: "a scalar remainder",
	ScalarFallback:  "a scalar fallback",
	UnrollRemainder: "a remainder of unrolling",
}
