package report

import (
	"fmt"
	"io"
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

	verdicts  [check.Unsound + 1]int
	doubts    int
	compared  int
	vlens     []int
	waived    map[rule.Waiver]bool // they let a rewrite through
	obstacles map[rule.Waiver]obstacle
}

// An obstacle is why a waiver changed nothing at some step.
type obstacle struct {
	text      string
	essential bool
}

// Count takes note of a function without writing it.
func (c *Checks) Count(t *trace.Trace, results check.Results) {
	for _, r := range results {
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

// Any reports whether any rewrite has been counted.
func (c *Checks) Any() bool { return c.verdicts != [len(c.verdicts)]int{} }

// Function writes the results of one function, and then what the model could not tell.
func (c *Checks) Function(t *trace.Trace, results, doubts check.Results) {
	c.Count(t, results)
	c.doubts += len(doubts)
	var steps *Steps
	for _, r := range slices.Concat(results, doubts) {
		waived := harness.Waived(&t.Steps[r.Step])
		if r.Verdict == check.Sound && !c.All && !waived {
			continue
		}
		if steps == nil {
			steps = NewSteps(c.Page, t)
			steps.WriteHeader()
		}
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
		case c.doubts == 0:
			c.Page.Item(0, "!", fmt.Sprintf("%s/%s fails nowhere here, so waiving it changes nothing.", w.Rule, w.Guard))
		}
	}
	if c.doubts > 0 {
		c.Page.Item(0, string(explain.CheckSigns[check.Undecided]), fmt.Sprintf("At %s the model cannot tell what LLVM rewrites, so nothing is checked there.", words.Count(c.doubts, "step")))
	}
	if !c.Any() && c.doubts > 0 {
		return
	}
	if !c.Any() {
		c.Page.Item(0, "", "No modelled rewrite applies, so there is nothing to check.")
		return
	}
	text := fmt.Sprintf("Checked %s on %s", words.Count(c.verdicts[check.Sound]+c.verdicts[check.Undecided]+c.verdicts[check.Unsound], "rewrite"), words.Count(c.compared, "input"))
	if len(c.vlens) > 0 {
		text += " at VLEN " + check.List(c.vlens)
	}
	var parts []string
	for verdict, phrase := range slices.Backward([]string{"with no difference", "that foldstep cannot tell", "unsound"}) {
		if n := c.verdicts[verdict]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, phrase))
		}
	}
	if text += ": " + strings.Join(parts, ", ") + "."; c.verdicts[check.Sound] > 0 {
		text += " That is a test, not a proof."
	}
	c.Page.Item(0, "", text)
}

type checkJSON struct {
	Result    string   `json:"result"`
	Finding   string   `json:"finding"`
	Compared  int      `json:"compared"`
	Discarded int      `json:"discarded"`
	VLENs     []int    `json:"vlens,omitempty"`
	VLEN      int      `json:"vlen,omitempty"`   // of the counterexample
	Inputs    []string `json:"inputs,omitempty"` // likewise, as --set takes them
}

func resultJSON(r *check.Result) *checkJSON {
	object := &checkJSON{Result: r.Verdict.String(), Finding: r.Text, Compared: r.Compared, Discarded: r.Discarded, VLENs: r.VLENs}
	if r.Trial != nil {
		if object.Inputs = lanes.Inputs(r.Case, r.Case.Run(*r.Trial)); r.Case.Scalable() {
			object.VLEN = r.Trial.VLEN
		}
	}
	return object
}

// ChecksJSON writes each checked step as JSON does, with its check.
func ChecksJSON(w io.Writer, t *trace.Trace, results check.Results) error {
	timeline := trace.NewTimeline(t)
	objects := make([]stepJSON, len(results))
	for i, r := range results {
		objects[i] = toJSON(t, timeline, r.Step)
		objects[i].Check, objects[i].Guards = resultJSON(&r), nil
	}
	return WriteJSON(w, objects)
}
