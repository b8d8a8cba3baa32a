package compare

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/lazy"
	"foldstep/engine/trace"
)

var (
	// localLabel matches what LLVM numbers by a function's place in its file: .LBB3_1, .LCPI3_0, .Lpcrel_hi7, and Mach-O's LBB3_1.
	localLabel = lazy.Regexp(`\.L[A-Za-z_]+[0-9][0-9_]*\b|\b[Ll](BB|CPI|JTI|PC|loh|tmp)[0-9][0-9_]*\b`)
	// localName matches a value or block of IR or MIR, or a node of a graph.
	localName = lazy.Regexp(`%("[^"]*"|[-\w.$]+)|\bt[0-9]+\b`)
	// blockLabel matches the start of a block of MIR.
	blockLabel = lazy.Regexp(`\bbb\.[0-9]+[-\w.$]*`)
)

// Code is the diff of two functions' instructions and constants, or nil if they
// are the same. The names of labels, of virtual values and of the functions themselves do not count.
func Code(a, b *trace.Listing, nameOfA, nameOfB string) []trace.Row {
	left, leftTexts := significant(a, nameOfA)
	right, rightTexts := significant(b, nameOfB)
	if slices.Equal(renumbered(a.Form, leftTexts), renumbered(b.Form, rightTexts)) {
		return nil
	}
	// One new value renumbers all that follow, so the lines are paired without their names where that leaves a difference.
	leftKeys, rightKeys := unnamed(a.Form, leftTexts), unnamed(b.Form, rightTexts)
	if slices.Equal(leftKeys, rightKeys) {
		leftKeys, rightKeys = renumbered(a.Form, leftTexts), renumbered(b.Form, rightTexts)
	}
	var rows []trace.Row
	nextLeft, nextRight := 0, 0
	catchUp := func(i, j int) {
		rows = appendRows(rows, left[nextLeft:i], trace.Removed)
		rows = appendRows(rows, right[nextRight:j], trace.Added)
	}
	dump.Align(leftKeys, rightKeys, func(i, j int) {
		catchUp(i, j)
		rows = append(rows, trace.Row{Line: right[j]})
		nextLeft, nextRight = i+1, j+1
	})
	catchUp(len(left), len(right))
	return rows
}

func appendRows(rows []trace.Row, lines []*trace.Line, change trace.Change) []trace.Row {
	for _, line := range lines {
		rows = append(rows, trace.Row{Line: line, Change: change})
	}
	return rows
}

// significant picks the lines that make the function what it is, and gives their texts without its own name.
func significant(code *trace.Listing, function string) (lines []*trace.Line, texts []string) {
	targets := map[string]bool{}
	for _, line := range code.Lines {
		if !dump.IsLabel(line) {
			for _, label := range localLabel().FindAllString(line.Text, -1) {
				targets[label] = true
			}
		}
	}
	for _, line := range code.Lines {
		text := strings.TrimSpace(line.Text)
		switch {
		case line.Opcode != "":
		case code.Form == trace.Assembly && (!dump.IsLabel(line) || targets[strings.TrimSuffix(text, ":")]):
		case code.Form == trace.MIR && strings.HasPrefix(text, "bb."):
			text = blockLabel().FindString(text)
		case code.Form == trace.IR && strings.HasSuffix(text, ":") && len(lines) > 0:
			text = "%" + text
		default:
			continue
		}
		lines = append(lines, line)
		texts = append(texts, withoutWord(withoutLiveness.Replace(text), function))
	}
	return lines, texts
}

var withoutLiveness = strings.NewReplacer("killed ", "", "dead ", "", "renamable ", "")

// withoutWord takes the function's name out of a recursive call.
func withoutWord(text, name string) string {
	if before, found := strings.CutSuffix(strings.TrimSuffix(text, "@PLT"), " "+name); found && strings.Count(before, " ") == 0 {
		return before + " @"
	}
	return strings.ReplaceAll(text, "@"+name+"(", "@(")
}

// renumbered names labels and values by the order in which they are first mentioned.
func renumbered(form trace.Form, texts []string) []string {
	numbers := map[string]string{}
	return renamed(form, texts, func(name string) string {
		if numbers[name] == "" {
			numbers[name] = "%" + strconv.Itoa(len(numbers))
		}
		return numbers[name]
	})
}

func unnamed(form trace.Form, texts []string) []string {
	return renamed(form, texts, func(string) string { return "%" })
}

func renamed(form trace.Form, texts []string, rename func(string) string) []string {
	names := localName()
	if form == trace.Assembly {
		names = localLabel()
	}
	result := make([]string, len(texts))
	for i, text := range texts {
		if form == trace.MIR && strings.HasPrefix(text, "bb.") {
			text = "%" + text
		}
		result[i] = names.ReplaceAllStringFunc(text, func(name string) string {
			if block, isBlock := strings.CutPrefix(name, "%bb."); isBlock {
				number, _, _ := strings.Cut(block, ".") // a branch leaves out the name that the label has
				name = "%bb." + number
			}
			return rename(name)
		})
	}
	return result
}

// Changed keeps the rows of a diff that are not the same on both sides.
func Changed(rows []trace.Row) []trace.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(row trace.Row) bool { return row.Change == trace.Kept })
}
