package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/debugger"
	"foldstep/engine/explain"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	"foldstep/themes"
)

var entryRoles = map[explain.EntryKind]themes.Role{
	explain.Heading: themes.Title, explain.Title: themes.Title, explain.Quiet: themes.Quiet, explain.Hint: themes.Hint,
	explain.Note: themes.Unsure,
}

// text draws any pane of paragraphs: the reasons, the overview, the graph or a page.
func (m *model) text(pane debugger.Pane, width, height int) content {
	page, scroll := m.debugger.Text(pane)
	focus, _ := m.debugger.Focus()
	page.Entries = explain.AppendSection(slices.Clip(page.Entries), m.crowdedOut(pane))
	var rows []row
	selectedFrom, selectedTo := -1, -1
	for _, e := range page.Entries {
		switch {
		case e.Selected:
			selectedFrom = len(rows)
		case selectedFrom >= 0 && selectedTo < 0 && (e.Command != "" || e.Lead != "" && e.Kind == explain.Prose):
			selectedTo = len(rows)
		}
		if focus != pane && len(rows) > height+max(0, selectedTo) && (selectedTo >= 0 || pane != debugger.Why) {
			break // the rest cannot come into view
		}
		for _, l := range m.entry(e, width) {
			rows = append(rows, row{l, e.Command})
		}
	}
	// The selected entry is in view, with as much as fits of what belongs to it.
	if selectedTo < 0 {
		selectedTo = len(rows)
	}
	c := content{styled(themes.Title, page.Title), page.Footer, rows}
	return m.scrolled(pane, c, min(selectedFrom, selectedTo-height), scroll, height)
}

// crowdedOut gives what goes at the end of a pane of text, because its own pane has no place on the screen.
func (m *model) crowdedOut(pane debugger.Pane) []explain.Entry {
	here, _ := m.debugger.Here()
	switch {
	case pane == debugger.Overview && !m.shows(debugger.Code):
		return m.debugger.FinalCode()
	case pane == debugger.Why && slices.Contains(m.debugger.Panes(), debugger.Graph) && !m.shows(debugger.Graph) && here.Step.At != trace.NoKey:
		graph, _ := m.debugger.Text(debugger.Graph)
		return graph.Entries
	}
	return nil
}

// textHeight is how many lines a pane of text takes in a place.
func (m *model) textHeight(pane debugger.Pane, place box) int {
	page, _ := m.debugger.Text(pane)
	width, _ := place.inner()
	height := 0
	for _, e := range page.Entries {
		height += len(m.entry(e, width))
	}
	return height
}

// scrolled keeps the rows that are in view once the user has scrolled from a top row.
func (m *model) scrolled(pane debugger.Pane, c content, top, scroll, height int) content {
	last := max(0, len(c.rows)-height)
	top = max(0, min(top, last))
	if focus, _ := m.debugger.Focus(); focus == pane {
		m.debugger.LimitScroll(-top, last-top)
	}
	top = max(0, min(top+scroll, last))
	return content{c.title, footer(c.footer, top > 0, top < last), c.rows[top:min(len(c.rows), top+height)]}
}

// reasonFits reports whether a place shows the reason as far as its hint.
func (m *model) reasonFits(b box) bool {
	page, _ := m.debugger.Text(debugger.Why)
	if slices.ContainsFunc(page.Entries, func(e explain.Entry) bool { return e.Selected }) {
		return false // the guards need the room
	}
	end := slices.IndexFunc(page.Entries, func(e explain.Entry) bool { return e.Kind == explain.Prose }) + 1
	if end < len(page.Entries) && page.Entries[end].Kind == explain.Hint {
		end++
	}
	width, height := b.inner()
	for _, e := range page.Entries[:end] {
		height -= len(m.entry(e, width))
	}
	return height >= 0
}

func footer(text string, moreAbove, moreBelow bool) string {
	var arrows string
	if moreAbove {
		arrows += "↑"
	}
	if moreBelow {
		arrows += "↓"
	}
	if arrows != "" {
		arrows += " more"
	}
	return words.Join(" · ", arrows, text)
}

// entry fits one paragraph to a width.
func (m *model) entry(e explain.Entry, width int) []line {
	const longestMeasure = 110 // prose is hard to read on longer lines
	if e.Kind == explain.Drawing {
		return drawLanes(*e.Lanes, width)
	}
	if e.Beside != nil {
		return m.columns(e, width)
	}
	first, rest := entryLead(e)
	text, measure := styled(entryRoles[e.Kind], e.Text), min(width-1, longestMeasure)
	if e.Kind == explain.Alarm {
		text = styled(themes.Alarm, " "+e.Text+" ")
	}
	aside := styled(themes.Quiet, e.Aside)
	for _, mark := range e.Cited {
		if i := strings.Index(text.String(), mark); i >= 0 {
			text = text.marking(i, i+len(mark), themes.Mark)
		}
	}
	switch e.Kind {
	case explain.Excerpt:
		text, rest = m.highlight(cmp.Or(e.Form, m.sourceForm()), e.Text), concat(rest, blank(2))
		if e.Form == trace.MIR && width < roomy {
			text = abridge(text, text, e.Aside != "")
		}
		aside, measure = aside.as(themes.Margin), width-1
	case explain.Prose:
		if e.Aside != "" { // it names the pass or rule that the sentence speaks of, so it is never left out
			text = concat(text, styled(themes.Quiet, " ("+e.Aside+")"))
			aside = nil
		}
	case explain.Definition:
		text, aside, measure = concat(text, blank(2*min(1, len(e.Aside))), aside), nil, width-1
	}
	lines := []line{concat(first, text)}
	if isNode := e.Form == trace.DAG && e.Depth == 0; !isNode { // a tree of nodes is easier to read cut than wrapped
		lines = text.wrap(first, rest, measure)
	}
	if last := len(lines) - 1; aside.width() > 0 && lines[last].width()+1+aside.width() <= measure {
		lines[last] = lines[last].beside(aside, measure)
	}
	for i := 0; e.Selected && i < len(lines); i++ {
		lines[i] = lines[i].fit(width).on(themes.Selection)
	}
	return lines
}

// columns draws an entry, and the one beside it, in half the width each.
func (m *model) columns(left explain.Entry, width int) (lines []line) {
	right := *left.Beside
	left.Beside = nil
	half := (width - 1) / 2
	sides := [2][]line{m.entry(left, half), m.entry(right, half)}
	for i := range max(len(sides[0]), len(sides[1])) {
		var cells [2]line
		for side := range sides {
			if i < len(sides[side]) {
				cells[side] = sides[side][i]
			}
		}
		lines = append(lines, concat(cells[0].fit(half), styled(themes.Quiet, "│"), cells[1]))
	}
	return lines
}

// entryLead gives what stands before an entry's first line, and before its others.
func entryLead(e explain.Entry) (first, rest line) {
	pointer := blank(1)
	if e.Selected {
		pointer = styled(themes.Focus, "▸")
	}
	first = concat(pointer, blank(2*e.Depth))
	var mark line
	if e.Mark > 0 {
		mark = concat(styled(themes.Mark, fmt.Sprint(e.Mark)), blank(1))
	}
	switch {
	case e.Sign != "":
		first = concat(first, sign(e.Sign), blank(1))
	case e.Kind == explain.Definition:
		first = concat(first, styled(themes.Key, e.Lead))
	case e.Kind == explain.Excerpt && e.Depth > 0:
		first = concat(first, lineNumber(e.Number), mark.fit(2), changeSign(e.Change))
	case e.Kind == explain.Excerpt:
		first = concat(first, styled(themes.Quiet, e.Lead), lineNumber(e.Number))
	default:
		below := strings.NewReplacer("├", "│", "└", " ").Replace(e.Lead)
		return concat(first, styled(themes.Quiet, e.Lead), mark), concat(blank(first.width()), styled(themes.Quiet, below), blank(mark.width()))
	}
	return first, blank(first.width())
}

func lineNumber(n int) line {
	if n == 0 {
		return nil
	}
	return styled(themes.Quiet, fmt.Sprint(n, " "))
}

func changeSign(change trace.Change) line {
	switch change {
	case trace.Added:
		return styled(themes.Good, "+")
	case trace.Removed:
		return styled(themes.Bad, "-")
	}
	return nil
}
