package debugger

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"foldstep/engine/explain"
	"foldstep/engine/passes"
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
