package tui

import (
	"fmt"
	"path/filepath"

	"foldstep/engine/debugger"
	"foldstep/engine/words"
	"foldstep/themes"
)

// header says where the cursor is. On a narrow screen it drops what matters least.
func (m *model) header() line {
	name, file := styled(themes.Focus, " foldstep  "), styled(themes.Text, filepath.Base(m.config.Name))
	var recording line
	if m.debugger.Recording() {
		recording = styled(themes.Bad, "● rec  ")
	}
	here, open := m.debugger.Here()
	if m.debugger.Opening() {
		return concat(name, file)
	}
	if !open {
		return concat(name, file).beside(concat(recording, m.totals(), blank(1)), m.width)
	}
	arrow := styled(themes.Quiet, " › ")
	function, pass := styled(themes.Title, here.Function).cut(max(16, m.width/3)), concat(arrow, styled(themes.Text, here.Step.Pass))
	if m.debugger.Answering() {
		function = styled(themes.Title, here.Function).cut(max(16, m.width-file.width()-recording.width()-8))
		left := concat(file, arrow, function)
		if name.width()+left.width()+recording.width() < m.width {
			return concat(name, left).beside(recording, m.width)
		}
		return concat(blank(1), left).beside(recording, m.width)
	}
	position := concat(recording, styled(themes.Text, fmt.Sprintf("%d/%d", here.Index, len(here.Trace.Steps)-1)),
		styled(themes.Quiet, " · "+string(here.Step.Provenance)+" "))
	target := styled(themes.Quiet, "  "+here.Trace.Target+" ")
	choices := [][2]line{
		{concat(name, file, arrow, function, pass), concat(position, target)},
		{concat(blank(1), file, arrow, function, pass), concat(position, target)},
		{concat(blank(1), file, arrow, function, pass), position},
	}
	for _, c := range choices {
		if c[0].width()+c[1].width() < m.width {
			return c[0].beside(c[1], m.width)
		}
	}
	return concat(blank(1), function, pass).beside(position, m.width)
}

func (m *model) totals() line {
	functions, _ := m.debugger.Functions()
	var sum debugger.Function
	counted := 0
	for i := range functions {
		if f := &functions[i]; f.Traced {
			counted++
			sum.Unsound = sum.Unsound || f.Unsound
			sum.Tally.Applied += f.Tally.Applied
			sum.Tally.Rejected += f.Tally.Rejected
			sum.Tally.Unknown += f.Tally.Unknown
		}
	}
	text := words.Count(len(functions), "function")
	if counted < len(functions) {
		text = fmt.Sprintf("%d of %s traced", counted, text)
	}
	return concat(styled(themes.Quiet, text), counts(&sum))
}

// caption gives the rows that stand over the session: a what-if, trouble, and its caption.
func (m *model) caption() (rows []line) {
	const most = 3
	if here, _ := m.debugger.Here(); here.Fork != "" {
		label := " what if "
		if here.OnlyInside {
			label = " LLVM "
		}
		rows = append(rows, concat(styled(themes.Mark, label), styled(themes.Unsure, " "+here.Fork)))
	}
	if here, _ := m.debugger.Here(); here.UnsoundElsewhere > 0 {
		rows = append(rows, concat(styled(themes.Alarm, " unsound "), styled(themes.Bad, fmt.Sprintf(" step %d changes what the program does; :%[1]d goes there", here.UnsoundElsewhere))))
	}
	if text := m.debugger.Trouble(); text != "" {
		rows = append(rows, styled(themes.Alarm, text).wrapWithin(blank(1), m.width, most)...)
	}
	if text := m.debugger.Caption(); text != "" {
		rows = append(rows, styled(themes.Title, text).wrapWithin(styled(themes.Focus, " ┃ "), m.width-1, most)...)
	}
	return rows
}
