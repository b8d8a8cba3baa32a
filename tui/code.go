package tui

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/debugger"
	"foldstep/engine/trace"
	"foldstep/engine/words"
	"foldstep/themes"
)

var formNames = map[trace.Form]string{trace.IR: "IR", trace.DAG: "DAG", trace.MIR: "MIR"}

// codePane draws the rows of one listing at one width.
type codePane struct {
	debugger.Listing
	highlight func(trace.Form, string) line
	width     int
	focused   bool
}

func (m *model) code(width, height int) content {
	focus, _ := m.debugger.Focus()
	p := codePane{Listing: m.debugger.Listing(), highlight: m.highlight, width: width, focused: focus == debugger.Code}
	c := content{title: p.title()}
	if len(p.Rows) == 0 {
		c.rows = []row{{line: styled(themes.Quiet, " This step has no code to show.")}}
		return c
	}
	shown := p.choose(height)
	changesLeft := len(p.Changed)
	for n, i := range shown.rows {
		if n > 0 && i > shown.rows[n-1]+1 {
			c.rows = append(c.rows, p.gap(shown.rows[n-1]+1, i))
		}
		for _, l := range p.draw(i, shown.whole[i]) {
			c.rows = append(c.rows, row{l, fmt.Sprint("row ", i+1)})
		}
		if p.Rows[i].Change != trace.Kept {
			changesLeft--
		}
	}
	c.footer = fmt.Sprintf("%d/%d", p.Cursor+1, len(p.Rows))
	if changesLeft > 0 {
		c.footer = words.Count(changesLeft, "more changed line") + " · " + c.footer
	}
	return c
}

func (p codePane) title() line {
	title := concat(styled(themes.Title, "Code"), styled(themes.Quiet, " "+formNames[p.Form]))
	if p.Form == trace.Assembly {
		title = styled(themes.Title, "Assembly")
	}
	if len(p.Changed) > 0 {
		title = concat(title, styled(themes.Good, fmt.Sprint(" +", p.Added)), styled(themes.Bad, fmt.Sprint(" -", p.Removed)))
	}
	return title
}

// choose picks the rows to show: those that the step is about, however far
// apart they are, with as much around them as fits.
func (p codePane) choose(height int) fold {
	wanted := []int{p.Cursor}
	if !p.Browsing {
		at, _ := slices.BinarySearch(p.Changed, p.Cursor)
		near := slices.Clone(p.Changed[max(0, at-height):min(len(p.Changed), at+height)])
		slices.SortStableFunc(near, func(a, b int) int { return max(a-p.Cursor, p.Cursor-a) - max(b-p.Cursor, p.Cursor-b) })
		wanted = slices.Concat(wanted, []int{p.OtherVersion(p.Cursor)}, p.Marks, []int{p.Subject}, near)
	}
	if !p.focused {
		// The linked rows start at the cursor, so the room goes to what follows it.
		last := min(len(p.Rows), p.Cursor+height-1) - 1
		for last > p.Cursor && !p.isLinked(last) {
			last--
		}
		for i := p.Cursor + 1; i <= last; i++ {
			wanted = append(wanted, i)
		}
	}
	return foldAround(wanted, len(p.Rows), height, func(i int) int { return len(p.draw(i, true)) })
}

// isLinked reports whether a row is an instruction of the source line that is selected.
func (p codePane) isLinked(i int) bool {
	return p.Linked.Line > 0 && p.Rows[i].Origin == p.Linked && p.Rows[i].Opcode != ""
}

// isCursor reports whether a row is drawn as selected. Where the source or the answer leads, all the linked rows are.
func (p codePane) isCursor(i int) bool {
	if p.Linked.Line > 0 && !p.focused && len(p.Changed) == 0 {
		return p.isLinked(i)
	}
	return i == p.Cursor && (p.Rows[i].Change == trace.Kept || p.Browsing)
}

func (p codePane) gap(first, end int) row {
	text := styled(themes.Quiet, "⋯ "+words.Count(end-first, "line"))
	return row{concat(blank(p.gutter(first).width()), text), fmt.Sprint("row ", (first+end)/2+1)}
}

// draw gives a row of code as one line, or whole on as many as it takes.
func (p codePane) draw(i int, whole bool) []line {
	r := p.Rows[i]
	gutter, text, margin := p.gutter(i), p.text(i), styled(themes.Margin, r.Margin+" ")
	lines := []line{concat(gutter, text)}
	if whole && p.Pan == 0 {
		lines = text.wrap(gutter, concat(p.continuation(i), blank(2)), p.width)
	}
	const leastCode = 48 // a margin never takes so much that less is left of a line
	switch last := len(lines) - 1; {
	case r.Margin == "":
	case lines[last].width()+1+margin.width() <= p.width, !whole && p.width-gutter.width()-margin.width() >= leastCode:
		lines[last] = lines[last].beside(margin, p.width)
	case whole && i == p.Cursor && r.Change == trace.Kept:
		lines = append(lines, p.continuation(i).beside(margin, p.width))
	}
	behind := map[trace.Change]themes.Role{trace.Added: themes.Added, trace.Removed: themes.Removed}[r.Change]
	if p.isCursor(i) {
		behind = themes.Selection
	}
	for k := range lines {
		lines[k] = lines[k].fit(p.width).on(behind)
	}
	return lines
}

// text highlights a row, and marks the operands that the step changed.
func (p codePane) text(i int) line {
	r := p.Rows[i]
	lexed := p.highlight(p.Form, r.Text)
	text := lexed
	role := map[trace.Change]themes.Role{trace.Added: themes.AddedWord, trace.Removed: themes.RemovedWord}[r.Change]
	if len(text.String()) == len(r.Text) {
		for _, changed := range p.ChangedWords(i) {
			text = text.marking(changed.Start, changed.End, role)
		}
	}
	if p.Form == trace.MIR && p.width < roomy && !p.focused {
		text = abridge(text, lexed, r.Margin != "")
	}
	indent := len(r.Text) - len(strings.TrimLeft(r.Text, " \t"))
	if inBlock := r.Opcode != "" || indent > 0 && !strings.HasSuffix(r.Text, ":"); inBlock && p.Form != trace.DAG {
		return concat(blank(1), text.from(indent)).from(p.Pan)
	}
	return text.from(indent + p.Pan)
}

// gutter has the line's number, its mark, the sign of its change, and the brackets that it is in.
func (p codePane) gutter(i int) line {
	r := p.Rows[i]
	pointer := blank(1)
	switch mark := slices.Index(p.Marks, i); {
	case mark >= 0:
		pointer = styled(themes.Mark, fmt.Sprint(mark+1))
	case i == p.Subject:
		pointer = styled(themes.Focus, "▸")
	case p.isLinked(i):
		pointer = styled(themes.Focus, "┃")
	}
	change := changeSign(r.Change).fit(1)
	if i == p.Cursor && i != p.Subject && (p.focused || p.Browsing && p.Linked.Line == 0 || r.Change == trace.Kept && p.Subject >= 0) {
		change = styled(themes.Focus, "›")
	}
	return concat(p.number(p.numberOf(r)), pointer, change, p.brackets(i, false))
}

func (p codePane) continuation(i int) line { return concat(p.number(0), blank(2), p.brackets(i, true)) }

// numberOf is a row's line in the user's file. For assembly that is the line that it was compiled from.
func (p codePane) numberOf(r trace.Row) int {
	if p.File != "" && r.Origin.File == p.File && r.Opcode != "" {
		return r.Origin.Line
	}
	return r.Number
}

func (p codePane) number(n int) line {
	highest := p.HighestNumber
	if p.File != "" {
		highest = p.HighestOrigin
	}
	width := len(fmt.Sprint(highest))
	switch {
	case highest == 0:
		return nil
	case n == 0:
		return blank(width + 2)
	}
	return styled(themes.Quiet, fmt.Sprintf(" %*d ", width, n))
}
