package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/explain"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/suggest"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Conditions explains what break and filter take.
var Conditions = [][2]string{
	{"rule NAME", "A decision of that rule, with or without its family."},
	{"guard NAME", "A step where that guard does not hold. RULE/GUARD names one rule's."},
	{"verdict NAME", "applied, rejected, unknown or routine."},
	{"pass NAME", "A step of that pass. Alone in a breakpoint, its start."},
	{"function NAME", "A step of that function. Alone in a breakpoint, its start."},
	{"opcode NAME", "A step whose subject has that opcode."},
	{"value NAME", "A step that decides on that value, or changes its definition."},
	{"change NAME", "A step that changes that value's definition, which is what watch sets."},
	{"text WORD", "A step with the word in its rule, subject, guard, line or reason."},
}

// AboutConditions goes with Conditions.
const AboutConditions = "Terms can be combined, and all must hold. A name may have * and ? in it. " +
	"The first word of a term can be left out where the name gives it away, as in: break vmerge-to-mask rejected"

// Usage is the command as it is typed.
func (c *Command) Usage() string {
	if c.goesBackwards() {
		return words.Join(" ", "["+reverse+"]", c.Name, c.Arguments)
	}
	return words.Join(" ", c.Name, c.Arguments)
}

// KeyNames lists the command's keys, with those that run it backwards after a slash.
func (c *Command) KeyNames() string {
	return words.Join(" / ", strings.Join(c.Keys, " "), strings.Join(c.BackKeys, " "))
}

const helpTitle = "Help"

func showHelp(d *Debugger, _ call) error {
	if d.page != nil && d.page.Title == helpTitle {
		return d.run("back")
	}
	entries := explain.Paragraphs(explain.Quiet, 0, "The key after a slash goes backwards, as :rev does before a command. On the command line, tab completes and the arrows recall.")
	for _, group := range Table() {
		part := []explain.Entry{{Kind: explain.Heading, Text: group.Title}}
		for _, c := range group.Commands {
			part = append(part, explain.Entry{Kind: explain.Definition, Lead: fmt.Sprintf("%-16s", c.KeyNames()), Text: c.Help, Aside: ":" + words.Join(" ", c.Name, c.Arguments)})
		}
		entries = explain.AppendSection(entries, part)
	}
	entries = explain.AppendSection(entries, []explain.Entry{{Kind: explain.Heading, Text: "Conditions"}})
	for _, term := range Conditions {
		entries = append(entries, explain.Entry{Kind: explain.Definition, Lead: fmt.Sprintf("%-16s", term[0]), Text: term[1]})
	}
	d.openPage(explain.Page{Title: helpTitle, Entries: explain.AppendText(entries, explain.Quiet, 0, AboutConditions)})
	return nil
}

// Tip is a key that the status bar offers.
type Tip struct{ Keys, Does string }

// Tips lists the keys that are of most use now, the most useful first.
func (d *Debugger) Tips() (tips []Tip) {
	names := usefulNow(d)
	for i, name := range names {
		if c := findCommand(name); c.unavailable(d) == nil && slices.Index(names, name) == i {
			tip := Tip{c.Keys[0], cmp.Or(c.brief, c.Name)}
			if len(c.BackKeys) > 0 && len(c.BackKeys[0]) == 1 {
				tip.Keys += "/" + c.BackKeys[0]
			}
			tips = append(tips, tip)
		}
	}
	return tips
}

func usefulNow(d *Debugger) (names []string) {
	if d.player != nil {
		names = []string{"play", "move", "speed"}
	}
	var remedies []string
	if suggest.Possible(d.source) == nil {
		remedies = []string{"suggest"}
	}
	switch {
	case d.page != nil && len(choicesIn(Overlay, *d.page)) > 0:
		return append(names, "back", "down", "up", "open", "copy")
	case d.page != nil:
		return append(names, "back", "down", "up", "copy")
	case d.view == nil:
		return slices.Concat(names, []string{"open", "refusal"}, remedies, []string{"find", "change", "focus", "break"})
	}
	if d.focus == Lanes {
		names = append(names, "back", "next")
		if view, _ := d.Lanes(); view.Iterations > 0 {
			names = append(names, "iteration")
		}
		return append(names, "set", "as", "width", "registers")
	}
	names = append(names, "real", "next")
	if d.hasInside() {
		names = append(names, "into")
	}
	for _, c := range commands() {
		if c.useful != nil && c.useful(d) {
			names = append(names, c.Name)
		}
	}
	if d.guard != none {
		names = append(names, "out")
	}
	if step := d.current(); remedies != nil && step.Pass != source.AssemblyStage {
		switch {
		case explain.SignOf(step) == explain.No:
			names = append(names, "suggest")
		case step.Provenance == trace.LLVM && explain.IsChange(step):
			names = append(names, "skip")
		}
	}
	if _, err := d.obstacle(""); err == nil {
		names = append(names, "waive")
	}
	names = append(names, "lanes", "why")
	if d.has(Source) {
		names = append(names, "focus")
	}
	names = append(names, "refusal")
	if len(d.breakpoints) > 0 {
		names = append(names, "continue")
	}
	return slices.Concat(names, []string{"break", "find", "change"}, remedies, []string{"focus", "back"})
}

func describeRule(d *Debugger, c call) error {
	id := c.argument
	if id == "" && d.view != nil {
		id = d.current().Rule
	}
	if id == "" {
		return errors.New("no rule is at work here; :rule NAME describes any")
	}
	r := passes.RuleNamed(id)
	if r == nil {
		return d.unknown("rule", id, ruleIDs(d))
	}
	entries := explain.Paragraphs(explain.Prose, 0, r.Summary)
	entries = append(entries, explain.Entry{}, explain.Entry{Kind: explain.Definition, Lead: "Looks at  ", Text: r.Candidate}, explain.Entry{Kind: explain.Definition, Lead: "Effect    ", Text: r.Effect})
	for _, g := range r.Guards {
		entries = explain.AppendSection(entries, []explain.Entry{{Kind: explain.Heading, Text: g.ID, Aside: string(g.Kind)}})
		entries = explain.AppendText(explain.AppendText(entries, explain.Prose, 1, g.Needs), explain.Quiet, 1, g.Why)
	}
	d.openPage(explain.Page{Title: r.ID, Entries: entries})
	return nil
}

func requestTheme(d *Debugger, c call) error {
	d.UIRequests.Theme = cmp.Or(c.argument, NextTheme)
	return nil
}

func requestASCII(d *Debugger, _ call) error {
	d.UIRequests.SwitchASCII = true
	return nil
}

func requestQuit(d *Debugger, _ call) error {
	d.UIRequests.Quit = true
	return nil
}

// KeyFor gives the key that makes a move, if one does.
func KeyFor(line string) string {
	c := Describe(line)
	if c == nil {
		return ""
	}
	bound := c.Keys
	if word, _ := firstWord(line); word == reverse {
		bound = c.BackKeys
	}
	return strings.Join(head(bound, 1), "")
}
