package tui

import (
	"fmt"

	"foldstep/themes"
)

func (m *model) steps(width, height int) content {
	c := content{title: styled(themes.Title, "Steps"), footer: m.debugger.Hidden()}
	for _, step := range m.debugger.StepRows(height) {
		name, subject := styled(themes.Text, step.Name), styled(themes.Value, step.Subject)
		if step.Quiet {
			name, subject = name.as(themes.Quiet), subject.as(themes.Quiet)
		}
		var right line
		if step.Bookmarked {
			right = styled(themes.Unsure, "★")
		}
		if step.Unsound {
			right = concat(right, unsound)
		}
		if step.Nested > 0 {
			right = concat(right, styled(themes.Quiet, fmt.Sprint("+", step.Nested)))
		}
		text := concat(blank(step.Depth), sign(step.Sign), blank(1))
		// A short subject tells one row from the next, so it is the rule's name that gives way to it.
		const short = 10
		if room := width - 2 - text.width() - right.width() - 2*min(1, right.width()); 0 < subject.width() && subject.width() <= short {
			name = name.cut(max(short, room-subject.width()))
		}
		text = concat(text, name)
		if rest := concat(subject, styled(themes.Quiet, step.Outcome)); rest.width() > 0 {
			text = concat(text, blank(1), rest)
		}
		click := fmt.Sprint("goto ", step.Index)
		if step.Current {
			click = "into"
		}
		c.rows = append(c.rows, row{listed(text, right, step.Current, width), click})
	}
	return c
}
