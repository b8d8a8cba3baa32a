package tui

import (
	"fmt"

	"foldstep/engine/debugger"
	"foldstep/engine/explain"
	"foldstep/themes"
)

var signRoles = map[explain.Sign]themes.Role{
	explain.Yes: themes.Good, explain.No: themes.Bad, explain.Unsure: themes.Unsure,
	explain.Caution: themes.Unsure, explain.Neutral: themes.Quiet, explain.Pointer: themes.Hint,
}

// unsound flags a step or a function whose rewrite changes what the program does.
var unsound = styled(themes.Alarm, "!!")

func sign(s explain.Sign) line { return styled(signRoles[s], string(s)) }

// listed finishes a row of a list, which has a pointer as well as a background when it is selected.
func listed(l, right line, selected bool, width int) line {
	if right.width() > 0 {
		right = concat(right, blank(1))
	}
	if !selected {
		return concat(blank(1), l).beside(right, width)
	}
	return concat(styled(themes.Focus, "▸"), l).beside(right, width).on(themes.Selection)
}

func (m *model) functions(width, height int) content {
	functions, selected := m.debugger.Functions()
	c := content{title: styled(themes.Title, "Functions"), footer: fmt.Sprintf("%d/%d", min(selected+1, len(functions)), len(functions))}
	// A short list has room for each function's outcomes under its name.
	roomy := 0
	for i := 0; i < len(functions) && roomy <= height; i++ {
		roomy += 1 + len(outcomeLines(&functions[i], width))
	}
	first := window(selected, len(functions), height)
	for i := first; i < min(len(functions), first+height); i++ {
		f := &functions[i]
		name, tally := styled(themes.Text, " "+f.Label()), counts(f)
		if f.Demangled == "" {
			name = name.shorten(width - 1 - tally.width() - 2*min(1, tally.width()))
		}
		if f.Traced && tally == nil && len(f.Loops) == 0 {
			name = name.as(themes.Quiet)
		}
		click := "select " + f.Name
		if i == selected {
			click = "function " + f.Name
		}
		if roomy > height && len(f.Loops) > 0 {
			const leastOutcome = 12
			if room := width - name.width() - tally.width() - 4; room >= leastOutcome {
				name = concat(name, blank(2), styled(themes.Quiet, f.Loops[0].Text).cut(room))
			}
		}
		c.rows = append(c.rows, row{listed(name, tally, i == selected, width), click})
		if roomy <= height {
			for _, l := range outcomeLines(f, width) {
				c.rows = append(c.rows, row{l, click})
			}
		}
	}
	return c
}

func outcomeLines(f *debugger.Function, width int) (lines []line) {
	for _, outcome := range f.Loops {
		lines = append(lines, styled(themes.Quiet, outcome.Text).wrap(concat(blank(3), sign(outcome.Sign), blank(1)), blank(5), width)...)
	}
	return lines
}

func counts(f *debugger.Function) (l line) {
	if f.Err != nil {
		return styled(themes.Bad, "error")
	}
	if f.Unsound {
		l = concat(blank(1), unsound)
	}
	for _, count := range []struct {
		sign explain.Sign
		n    int
	}{{explain.Yes, f.Tally.Applied}, {explain.No, f.Tally.Rejected}, {explain.Unsure, f.Tally.Unknown}} {
		if count.n > 0 {
			l = concat(l, styled(signRoles[count.sign], fmt.Sprintf(" %s%d", count.sign, count.n)))
		}
	}
	return l
}
