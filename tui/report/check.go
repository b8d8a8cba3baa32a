package report

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/check"
	"foldstep/engine/explain"
	"foldstep/engine/harness"
	"foldstep/engine/lanes"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	"foldstep/tui/grid"
)

// Lanes draws a view below its title.
func Lanes(page Page, v lanes.View) {
	if v.Title != "" {
		page.Item(0, "", "Lanes: "+v.Title)
	}
	page.Code(grid.Text(v, page.CodeWidth()))
}

// Caption heads a drawing with a step and its line.
func (s *Steps) Caption(index int) {
	step := &s.Trace.Steps[index]
	mark := string(explain.VerdictSigns[step.Verdict])
	if step.Kind == trace.Instruction {
		mark = "·"
	}
	s.Page.Heading(2, fmt.Sprintf("%s step %d: %s", mark, index, s.Title(index)))
	if step.Kind != trace.Group && step.Kind != trace.Pass {
		s.Write(s.Code(index, []trace.Key{step.At})...)
	}
}

// Checks writes what foldstep check finds, a function at a time.
type Checks struct {
	Page    Page
	Waivers []rule.Waiver
	All     bool // also the rewrites in which nothing broke

	functions, complete           int // that were to be run as a whole, and that could be
	miscompiled, warnings, failed int
	blocks, reached, inputs       int

	verdicts   [check.Unsound + 1]int
	unmodelled int
	compared   int
	vlens      []int
	waived     map[rule.Waiver]bool // they let a rewrite through
	obstacles  map[rule.Waiver]obstacle
}

// An obstacle is why a waiver changed nothing at some step.
type obstacle struct {
	text      string
	essential bool
}

// Count takes note of a function without writing it.
func (c *Checks) Count(report *check.Report) {
	t := report.Trace
	c.countWhole(report)
	c.unmodelled += len(report.Unmodelled)
	for _, r := range report.Rewrites {
		c.verdicts[r.Verdict]++
		c.compared += r.Compared
		c.vlens = append(c.vlens, r.VLENs...)
	}
	slices.Sort(c.vlens)
	c.vlens = slices.Compact(c.vlens)
	for _, w := range c.Waivers {
		for i := range t.Steps {
			if t.Steps[i].Rule == w.Rule {
				c.follow(w, &t.Steps[i])
			}
		}
	}
}

func (c *Checks) countWhole(r *check.Report) {
	if r.Failure() != nil {
		c.failed++
	}
	if r.Coverage == nil {
		return
	}
	c.functions++
	if len(r.Coverage.Obstacles) == 0 {
		c.complete++
	}
	c.blocks += r.Coverage.Blocks
	c.reached += r.Coverage.Reached
	c.inputs += r.Coverage.Compared
	for _, finding := range r.Findings {
		if finding.Kind == check.FalseStatement {
			c.warnings++
		}
	}
	if r.Verdict() == check.Unsound {
		c.miscompiled++
	}
}

func (c *Checks) follow(w rule.Waiver, step *trace.Step) {
	if c.waived == nil {
		c.waived, c.obstacles = map[rule.Waiver]bool{}, map[rule.Waiver]obstacle{}
	}
	for _, guard := range step.Explain().Checks {
		switch _, known := c.obstacles[w]; {
		case guard.Guard.ID != w.Guard:
		case guard.Status == trace.Waived && step.Verdict == trace.Applied:
			c.waived[w] = true
		case guard.Status == trace.Waived && step.Guard != nil && (!known || c.obstacles[w].essential):
			c.obstacles[w] = obstacle{text: fmt.Sprintf("Waiving %s/%s is not enough for %s: next in the way is %s. %s",
				w.Rule, w.Guard, step.Subject, step.Guard.ID, step.Explain().Reason)}
		case guard.Status == trace.Fails && guard.Essential && !known:
			c.obstacles[w] = obstacle{essential: true, text: fmt.Sprintf("%s/%s cannot be waived, since without it there is no rewrite to make. %s",
				w.Rule, w.Guard, guard.Text)}
		}
	}
}

// Unwaivable says so if a waiver has met nothing but a guard that cannot be waived.
func (c *Checks) Unwaivable() string {
	for _, w := range c.Waivers {
		if o := c.obstacles[w]; o.essential && !c.waived[w] {
			return o.text
		}
	}
	return ""
}

// Any reports whether anything has been counted.
func (c *Checks) Any() bool { return c.functions+c.rewrites() > 0 }

func (c *Checks) rewrites() int {
	return c.verdicts[check.Sound] + c.verdicts[check.Undecided] + c.verdicts[check.Unsound]
}

// Function writes what was found in one function: from the runs of all of it, and then rewrite by rewrite.
func (c *Checks) Function(report *check.Report) {
	c.Count(report)
	t := report.Trace
	// A rewrite that did no harm is worth a line only where the whole function was not run.
	results := slices.DeleteFunc(slices.Concat(report.Rewrites, report.Unmodelled), func(r check.Result) bool {
		return r.Verdict == check.Sound && (!c.All || report.Coverage != nil) && !harness.Waived(&t.Steps[r.Step])
	})
	showsCoverage := report.Coverage != nil && (c.All || len(report.Coverage.Obstacles)+len(report.Findings) > 0)
	if len(results) == 0 && !showsCoverage {
		return
	}
	steps := NewSteps(c.Page, t)
	steps.WriteHeader()
	if showsCoverage {
		steps.Write(explain.Coverage(report)...)
		steps.Write(steps.Findings(report.Findings)...)
	}
	for _, r := range results {
		title := fmt.Sprintf("%s step %d: %s", string(explain.CheckSigns[r.Verdict]), r.Step, steps.Title(r.Step))
		if r.Verdict != check.Unsound {
			c.Page.Heading(2, title)
			steps.waivers(r.Step)
			c.Page.Item(0, "", r.Text)
			continue
		}
		c.Page.Heading(2, title+", is unsound")
		c.Page.Item(0, "", r.Text)
		steps.waivers(r.Step)
		for _, note := range t.Steps[r.Step].Explain().Notes {
			c.Page.Item(0, "!", note)
		}
		if r.Case.Kind == harness.Slice {
			steps.Write(steps.Code(r.Step, []trace.Key{t.Steps[r.Step].At})...)
		}
		steps.Write(explain.Counterexample(&r)...)
	}
}

func (s *Steps) waivers(index int) {
	for _, c := range s.Trace.Steps[index].Explain().Checks {
		if c.Status == trace.Waived {
			s.Page.Item(0, string(explain.StatusSigns[c.Status]), fmt.Sprintf("%s (%s) is waived: %s", c.Guard.ID, c.Guard.Kind, c.Text))
		}
	}
}

// Conclude accounts for all that was tried.
func (c *Checks) Conclude() {
	c.Page.Break()
	for _, w := range c.Waivers {
		switch o, met := c.obstacles[w]; {
		case c.waived[w] || o.essential:
		case met:
			c.Page.Item(0, "!", o.text)
		case c.unmodelled == 0:
			c.Page.Item(0, "!", fmt.Sprintf("%s/%s fails nowhere here, so waiving it changes nothing.", w.Rule, w.Guard))
		}
	}
	if c.unmodelled > 0 {
		c.Page.Item(0, string(explain.CheckSigns[check.Undecided]), fmt.Sprintf("At %s the model cannot tell what LLVM rewrites, so nothing is checked there.", words.Count(c.unmodelled, "step")))
	}
	switch {
	case c.functions > 0:
		c.concludeWhole()
	case c.rewrites() > 0:
		c.concludeRewrites()
	case c.unmodelled == 0 && c.failed == 0:
		c.Page.Item(0, "", "No modelled rewrite applies, so there is nothing to check.")
	}
}

func (c *Checks) concludeWhole() {
	var sentences []string
	if c.functions > 1 {
		sentences = append(sentences, fmt.Sprintf("Ran %d of %s from start to end, on %s that reach %d of %s.",
			c.complete, words.Count(c.functions, "function"), words.Count(c.inputs, "input"), c.reached, words.Count(c.blocks, "block")))
	}
	if c.functions > 1 && c.miscompiled > 0 {
		sentences = append(sentences, "Miscompiled: "+words.Count(c.miscompiled, "function")+".")
	}
	if c.functions > 1 && c.warnings > 0 {
		sentences = append(sentences, "False statements: "+words.Count(c.warnings, "step")+".")
	}
	if c.verdicts[check.Sound] > 0 {
		sentences = append(sentences, words.Count(c.verdicts[check.Sound], "modelled rewrite")+" also passed on a slice of the code.")
	}
	if c.inputs > 0 && c.miscompiled < c.functions {
		sentences = append(sentences, "That is a test, not a proof.")
	}
	if len(sentences) > 0 {
		c.Page.Item(0, "", strings.Join(sentences, " "))
	}
}

func (c *Checks) concludeRewrites() {
	text := fmt.Sprintf("Checked %s on %s", words.Count(c.rewrites(), "rewrite"), words.Count(c.compared, "input"))
	if len(c.vlens) > 0 {
		text += " at VLEN " + check.List(c.vlens)
	}
	var parts []string
	for verdict, phrase := range slices.Backward([]string{"with no difference", "that foldstep cannot tell", "unsound"}) {
		if n := c.verdicts[verdict]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, phrase))
		}
	}
	text += ": " + strings.Join(parts, ", ") + "."
	if c.verdicts[check.Sound] > 0 {
		text += " That is a test, not a proof."
	}
	c.Page.Item(0, "", text)
}
