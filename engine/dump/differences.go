package dump

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"foldstep/engine/trace"
)

// Differences gives the first few lines in which the model's output is not
// LLVM's. The numbers of unnamed values, attributes and metadata do not count.
func Differences(ours, theirs []*trace.Line) []string {
	const most = 12
	a, b := renumbered(ours), renumbered(theirs)
	hunks := lcs.DiffLines(masked(a), masked(b))
	if len(hunks) == 0 {
		hunks = lcs.DiffLines(a, b)
	}
	var found []string
	for _, hunk := range hunks {
		for _, line := range ours[hunk.Start:hunk.End] {
			found = append(found, "model: "+strings.TrimSpace(line.Text))
		}
		for _, line := range theirs[hunk.ReplStart:hunk.ReplEnd] {
			found = append(found, "LLVM:  "+strings.TrimSpace(line.Text))
		}
	}
	return slices.Clip(found[:min(most, len(found))])
}

// A numbering gives out numbers in the order of first mention.
type numbering map[[2]string]string

func (n numbering) apply(text, sigil string) string {
	return replaceNumbers(text, sigil, func(number string) string {
		name := [2]string{sigil, number}
		if n[name] == "" {
			n[name] = strconv.Itoa(len(n))
		}
		return n[name]
	})
}

// labelAsValue spells a label as its uses do.
func labelAsValue(text string) string {
	if label, found := strings.CutSuffix(text, ":"); found {
		return "%" + label
	}
	return text
}

func renumbered(lines []*trace.Line) []string {
	order := numbering{}
	texts := make([]string, len(lines))
	for i, line := range lines {
		text := order.apply(labelAsValue(strings.TrimSpace(line.Text)), "%")
		texts[i] = replaceNumbers(text, "!", dropNumber)
		if strings.Contains(text, "@") {
			texts[i] = strings.ReplaceAll(replaceNumbers(texts[i], "#", dropNumber), " #", "")
		}
	}
	return texts
}

func masked(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = replaceNumbers(text, "%", dropNumber)
	}
	return out
}

func dropNumber(string) string { return "" }

// replaceNumbers rewrites the digits that follow each sigil.
func replaceNumbers(text, sigil string, replace func(string) string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, sigil)
		if !found && out.Len() == 0 {
			return text
		}
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString(sigil)
		text = strings.TrimLeft(rest, digits)
		if text != rest {
			out.WriteString(replace(rest[:len(rest)-len(text)]))
		}
	}
}
