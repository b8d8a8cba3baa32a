package tui

import (
	"fmt"
	"slices"
	"strings"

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
	// Each function takes a row at least, so no others can come into view.
	first, end := max(0, selected-height), min(len(functions), selected+height)
	draw := func(brief bool) (rows []row, selectedRow int) {
		for i := first; i < end; i++ {
			f := &functions[i]
			click := "select " + f.Name
			if i == selected {
				click, selectedRow = "answer "+f.Name, len(rows)
			}
			rows = append(rows, row{functionLine(f, i == selected, width), click})
			for _, l := range loopLines(f.Loops, width, brief) {
				rows = append(rows, row{l, click})
			}
		}
		return rows, selectedRow
	}
	rows, selectedRow := draw(false)
	if len(rows) > height {
		rows, selectedRow = draw(true)
	}
	top := window(selectedRow, len(rows), height)
	c.rows = rows[top:min(len(rows), top+height)]
	return c
}

func functionLine(f *debugger.Function, selected bool, width int) line {
	tally := counts(f)
	room := width - 2 - tally.width() - 2*min(1, tally.width())
	name := functionName(f, room)
	if f.Traced && tally == nil && len(f.Loops) == 0 {
		name = name.as(themes.Quiet)
	}
	return listed(concat(blank(1), name), tally, selected, width)
}

// functionName fits a name to a width. A C++ or Rust name loses its result first, and
// then its outer scopes; what is cut after that is its parameters, so its own part stays.
func functionName(f *debugger.Function, width int) line {
	if f.Demangled == "" {
		return styled(themes.Text, f.Name).shorten(width)
	}
	if widthOf(f.Demangled) <= width {
		return styled(themes.Text, f.Demangled)
	}
	scopes, own, rest := f.NameParts()
	lead := strings.Join(append(scopes, ""), "::")
	for len(scopes) > 0 && widthOf(lead+own)+1 > width {
		scopes = scopes[1:]
		lead = strings.Join(slices.Concat([]string{"…"}, scopes, []string{""}), "::")
	}
	if widthOf(lead+own)+1 > width {
		lead = ""
	}
	return concat(styled(themes.Quiet, lead), styled(themes.Text, own), styled(themes.Quiet, rest)).cut(width)
}

// loopLines gives what came of a function's loops. A long list has room for one line: the first loop, and a count of the others.
func loopLines(loops []explain.Entry, width int, brief bool) []line {
	var lines []line
	for _, loop := range loops {
		lead, text := concat(blank(3), sign(loop.Sign), blank(1)), styled(themes.Quiet, loop.Text)
		if !brief {
			lines = append(lines, text.wrap(lead, blank(5), width)...)
			continue
		}
		var others line
		if len(loops) > 1 {
			others = styled(themes.Quiet, fmt.Sprintf("+%d ", len(loops)-1))
		}
		return []line{concat(lead, text).beside(others, width)}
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
