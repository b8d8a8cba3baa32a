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

// renumbered numbers the values in the order of their first mention.
func renumbered(lines []*trace.Line) []string {
	order := map[string]string{}
	texts := make([]string, len(lines))
	for i, line := range lines {
		text := strings.TrimSpace(line.Text)
		if label, found := strings.CutSuffix(text, ":"); found {
			text = "%" + label
		}
		text = replaceNumbers(text, '%', func(number string) string {
			if order[number] == "" {
				order[number] = strconv.Itoa(len(order))
			}
			return order[number]
		})
		texts[i] = replaceNumbers(text, '!', dropNumber)
		if strings.Contains(text, "@") {
			texts[i] = strings.ReplaceAll(replaceNumbers(texts[i], '#', dropNumber), " #", "")
		}
	}
	return texts
}

func masked(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = replaceNumbers(text, '%', dropNumber)
	}
	return out
}

func dropNumber(string) string { return "" }

// replaceNumbers rewrites the digits that follow each sigil.
func replaceNumbers(text string, sigil byte, replace func(string) string) string {
	var out strings.Builder
	done := 0
	for at := 0; at < len(text); at++ {
		if text[at] != sigil {
			continue
		}
		end := at + 1
		for end < len(text) && '0' <= text[end] && text[end] <= '9' {
			end++
		}
		if end > at+1 {
			out.WriteString(text[done : at+1])
			out.WriteString(replace(text[at+1 : end]))
			done = end
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}
