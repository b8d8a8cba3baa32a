package report

import (
	"fmt"

	"foldstep/engine/compare"
	"foldstep/engine/explain"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Comparison writes where two inputs decide differently.
type Comparison struct {
	Page  Page
	Names [2]string
	found int
}

var sides = [2]string{"A", "B"}

func (c *Comparison) note() (first bool) {
	if c.found++; c.found == 1 {
		c.Page.Item(0, "A:", c.Names[0])
		c.Page.Item(0, "B:", c.Names[1])
	}
	return c.found == 1
}

// Unpaired reports a function that only one side has.
func (c *Comparison) Unpaired(function string, side int) {
	c.note()
	c.Page.Heading(1, function+" is only in "+sides[side])
}

// Function writes one function's differences. The very first is given in full.
func (c *Comparison) Function(a, b *trace.Trace, differences []compare.Difference) {
	steps := [2]*Steps{NewSteps(c.Page, a), NewSteps(c.Page, b)}
	for n, d := range differences {
		first := c.note()
		if n == 0 {
			c.Page.Heading(1, explain.Name(a.Function))
		}
		if !first && n > 0 {
			c.Page.Break()
		}
		for side, index := range [2]int{d.A, d.B} {
			switch {
			case index == trace.NoStep:
				if first {
					c.Page.Break()
				}
				c.Page.Item(0, sides[side]+":", "has no such step.")
			case first && steps[side].Trace.Steps[index].Kind == trace.Decision:
				steps[side].Write(onSide(side, steps[side].Full(index, explain.EveryObstacle)...)...)
			default:
				steps[side].Write(onSide(side, steps[side].Brief(index))...)
			}
		}
	}
}

// onSide puts a side's letter before some entries.
func onSide(side int, entries ...explain.Entry) []explain.Entry {
	entries[0].Sign = explain.Sign(sides[side]+": ") + entries[0].Sign
	return entries
}

// Finish writes the total, and reports whether anything differed.
func (c *Comparison) Finish(functions int) bool {
	c.Page.Break()
	if c.found == 0 {
		c.Page.Item(0, "", fmt.Sprintf("Both decide the same in %s.", words.Count(functions, "function")))
	} else {
		c.Page.Item(0, "", words.Count(c.found, "difference")+".")
	}
	return c.found > 0
}
