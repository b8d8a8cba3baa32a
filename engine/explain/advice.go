package explain

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/cause"
	"foldstep/engine/source"
	"foldstep/engine/words"
)

// NothingToSuggest heads the functions in which no obstacle was found. It claims nothing of flags that were not tried.
const NothingToSuggest = "No obstacle that foldstep knows a remedy for"

// Advice words each obstacle with the remedies that worked. Unless whole is
// set, only the first remedy has a diff, and only the heart of it.
func Advice(advice []cause.Advice, m Medium, whole bool) (entries []Entry) {
	for _, a := range advice {
		if m == Screen && entries != nil {
			entries = append(entries, Entry{})
		}
		entries = append(entries, Entry{Sign: No, Text: a.Obstacle})
		worked := false
		if a.Answer != nil {
			entries = append(entries, remedyEntries(a.Answer, m, whole)...)
			worked = slices.ContainsFunc(a.Answer.Causes, func(c cause.Cause) bool { return !c.CostsMore })
		}
		if !worked && a.Hint != "" {
			entries = append(entries, Entry{Kind: Hint, Depth: 1, Sign: Neutral, Text: "Not tried: " + a.Hint})
		}
	}
	if m == Report {
		return entries
	}
	if entries == nil {
		entries = Paragraphs(Prose, 0, "Nothing in this function is an obstacle with a known remedy. w asks about any instruction of the assembly.")
	}
	keys := ":try takes a flag or pragma of your own."
	if slices.ContainsFunc(entries, func(e Entry) bool { return e.Command != "" }) {
		keys = "enter shows a remedy's assembly. " + keys
	}
	return AppendSection(entries, Paragraphs(Quiet, 0, keys))
}

func remedyEntries(a *cause.Answer, m Medium, whole bool) (entries []Entry) {
	for i := range a.Causes {
		c := &a.Causes[i]
		e := Entry{Depth: 1, Sign: Yes, Text: words.Join(" ", "Works: "+c.Remedy.Text+".", RemedyEffect(a, c))}
		if c.CostsMore {
			e.Sign, e.Text = No, "Costs more: "+c.Remedy.Text+". "+c.Effect
		}
		if c.Remedy.Variant.Recompiles() {
			e.Command = "try " + SpellChange(c.Remedy.Variant)
		}
		if m == Screen && !c.CostsMore {
			e.Kind, e.Text = Heading, c.Remedy.Text
			entries = append(entries, e, Entry{Depth: 2, Text: RemedyEffect(a, c)})
		} else {
			entries = append(entries, e)
		}
		entries = append(entries, cautions(c, 2)...)
		if m == Report && (whole || i == 0 && !c.CostsMore) {
			entries = append(entries, assemblyDiff(c.Diff, m, whole)...)
		}
	}
	aside := func(text string) { entries = append(entries, Entry{Kind: Quiet, Depth: 1, Sign: Neutral, Text: text}) }
	if len(a.NoHelp) > 0 {
		aside("No help: " + strings.Join(a.NoHelp, "; ") + ".")
	}
	if len(a.Refused) > 0 {
		entries = append(entries, Entry{Depth: 1, Sign: Unsure, Text: "Did not compile: " + strings.Join(a.Refused, "; ") + "."})
	}
	if a.Next != "" {
		aside(a.Next)
	}
	if len(a.Causes) == 0 {
		aside(m.Either(a.Goal.String(), ":want") + " tries many more changes.")
	}
	return entries
}

// RemedyEffect says how things stand with a remedy.
func RemedyEffect(a *cause.Answer, c *cause.Cause) string {
	switch {
	case c.Effect != "":
		return c.Effect
	case a.Goal.Unwanted:
		return "The " + a.Found[0].Opcode + " then goes."
	}
	return "The code then has " + a.Goal.Pattern + "."
}

// SpellChange writes flags, and pragmas after their lines, as the debugger's command "try" takes them.
func SpellChange(change source.Variant) string {
	parts := []string{strings.Join(change.Flags, " ")}
	for _, p := range change.Pragmas {
		parts = append(parts, fmt.Sprint(p.Line, " ", p.Text))
	}
	for _, flag := range change.DropFlags {
		parts = append(parts, "without "+flag)
	}
	return words.Join("; ", parts...)
}
