package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"foldstep/engine/lanes"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/whole"
	"foldstep/engine/words"
)

// leastVL explains an input on which a core grants less than it could.
const leastVL = "That is on a core that grants the least vl that the specification allows: half the AVL, rounded up, for an AVL between VLMAX and twice that."

// LeastVLNote is a sentence about the core that the example needs, or empty.
func (e Example) LeastVLNote() string {
	if e.LeastVL {
		return leastVL
	}
	return ""
}

// String is the row on one line: "at %p = i32: 1 2".
func (r Row) String() string { return r.Label + " = " + r.Type + ": " + strings.Join(r.Values, " ") }

// InputText words the first few rows of the input: "%n = 3 and at %p = 1 2".
func (e Example) InputText() string {
	const most = 4
	var parts []string
	for _, row := range e.Inputs[:min(len(e.Inputs), most)] {
		parts = append(parts, row.Label+" = "+strings.Join(row.Values, " "))
	}
	if rest := len(e.Inputs) - most; rest > 0 {
		parts = append(parts, fmt.Sprint(rest, " more"))
	}
	return cmp.Or(words.List(parts), "no input")
}

func exampleOf(found *whole.Counterexample) Example {
	e := Example{Inputs: inputRows(found.Case), LeastVL: found.LeastVL}
	if found.Reference().IR.Subtarget.MinVLEN > 0 {
		e.VLEN = found.VLEN
	}
	if d := found.Outcome.Difference; d != nil && d.Want.Type.Size() > 0 {
		label := subjectOf(found.Case, d)
		if d.Place == whole.InMemory || d.Place == whole.BehindArgument {
			label = "at " + found.Place(d.Address)
		}
		e.Expected, e.Actual = rowOf(found.Case, label, d.Want), rowOf(found.Case, label, d.Got)
		e.Actual.Wrong = d.Wrong
		for i := range e.Actual.Values { // what the reference leaves open may be anything
			if !slices.Contains(d.Wrong, i) {
				e.Actual.Values[i] = e.Expected.Values[i]
			}
		}
	}
	return e
}

// inputRows joins the cells that follow each other in memory. A pointer to memory of its own needs no row.
func inputRows(c *whole.Case) (rows []Row) {
	cells := slices.Clone(c.Cells)
	firstRead := map[string]int{} // of each object
	object := func(cell whole.Cell) string {
		if cell.Address == 0 {
			return fmt.Sprint(cell.Key)
		}
		return fmt.Sprint(cell.Call, c.ObjectName(cell.Address))
	}
	for i, cell := range slices.Backward(cells) {
		firstRead[object(cell)] = i
	}
	slices.SortStableFunc(cells, func(a, b whole.Cell) int {
		return cmp.Or(firstRead[object(a)]-firstRead[object(b)], cmp.Compare(a.Address, b.Address))
	})
	var last whole.Cell
	for _, cell := range cells {
		row := rowOf(c, labelOf(c, cell.Key), cell.Value)
		follows := cell.Address != 0 && cell.Address == last.Address+uint64(last.Type.Size()/8) && cell.Type == last.Type && cell.Call == last.Call
		switch {
		case c.PointsToOwnMemory(cell):
			cell = whole.Cell{}
		case follows:
			rows[len(rows)-1].Values = append(rows[len(rows)-1].Values, row.Values...)
		default:
			rows = append(rows, row)
		}
		last = cell
	}
	return rows
}

func labelOf(c *whole.Case, key whole.Key) string {
	switch {
	case key.Address != 0 && key.Call != 0:
		return "at " + c.Place(key.Address) + " after " + c.CallName(key.Call)
	case key.Address != 0:
		return "at " + c.Place(key.Address)
	case key.Call > 0:
		return "result of " + c.CallName(key.Call)
	case key.Call < 0:
		return "result of " + key.Name
	}
	return key.Name
}

func rowOf(c *whole.Case, label string, v ssa.Value) Row {
	row := Row{Label: label, Type: fmt.Sprint("i", v.Type.Bits)}
	switch v.Type.Use {
	case machine.Pointer:
		row.Type = "ptr"
	case machine.Float:
		row.Type = fmt.Sprint("f", v.Type.Bits)
	}
	for i := range v.Type.Lanes {
		row.Values = append(row.Values, elementText(c, v.Element(i)))
	}
	return row
}

// elementText gives a lane that is not well defined by the bits that it carries, unless the reference leaves it wholly open.
func elementText(c *whole.Case, v ssa.Value) string {
	lane := v.Lane()
	switch {
	case v.Type.Use == machine.Pointer:
		return c.Place(lane.Bits)
	case v.Type.Bits > 64:
		return v.Signed().String()
	}
	return lanes.Type{}.For(v.Type.Use, v.Type.Bits).Text(machine.Of(lane.Bits))
}

func subjectOf(c *whole.Case, d *whole.Difference) string {
	if d.Place == whole.InArgument {
		return fmt.Sprintf("argument %d of %s", d.Argument, c.CallName(d.Call))
	}
	return "the result"
}

// describeDifference words what goes wrong, as a clause.
func describeDifference(found *whole.Counterexample) string {
	d := found.Outcome.Difference
	switch d.Place {
	case whole.InCallee:
		return describeCallee(d)
	case whole.InEnding:
		return "the function should return, but " + d.Reason
	case whole.InConvention:
		return d.Reason
	case whole.InAccess:
		return fmt.Sprintf("the code accesses %s, which it has no right to: the function does not touch that page", found.Place(d.Address))
	}
	first := d.Wrong[0]
	subject, when := subjectOf(found.Case, d), ""
	switch {
	case d.Place == whole.InMemory || d.Place == whole.BehindArgument:
		subject = "the memory at " + found.Place(d.Address+uint64(first*d.Want.Type.Bits/8))
		if d.Call > 0 {
			when = " at " + found.CallName(d.Call)
		}
	case d.Want.Type.Lanes > 1:
		subject = fmt.Sprintf("lane %d of %s", first, subject)
	}
	return fmt.Sprintf("%s should be %s%s, and is %s", subject, elementText(found.Case, d.Want.Element(first)), when, elementText(found.Case, d.Got.Element(first)))
}

func describeCallee(d *whole.Difference) string {
	switch {
	case d.Callee == "":
		return fmt.Sprintf("the code calls %s, and should make no call %d", d.OtherCallee, d.Call)
	case d.OtherCallee == "":
		return fmt.Sprintf("the code returns without call %d, of %s", d.Call, d.Callee)
	}
	return fmt.Sprintf("call %d should be of %s, and is of %s", d.Call, d.Callee, d.OtherCallee)
}

func sentence(clause string) string {
	return string(unicode.ToUpper(rune(clause[0]))) + clause[1:] + "."
}
