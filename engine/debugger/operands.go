package debugger

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"foldstep/engine/trace"
)

// Range is a part of a line, in bytes.
type Range struct{ Start, End int }

// ChangedWords gives the parts of an edited row that its other version does not have.
func (l Listing) ChangedWords(row int) []Range {
	i := l.OtherVersion(row)
	if i == none {
		return nil
	}
	const longest = 2000
	text, other := l.Rows[row].Text, l.Rows[i]
	if len(text) > longest || len(other.Text) > longest {
		return nil
	}
	own := tokens(text)
	offsets := make([]int, len(own)+1)
	for i, word := range own {
		offsets[i+1] = offsets[i] + len(word)
	}
	var ranges []Range
	if l.Rows[row].Change == trace.Removed {
		for _, d := range lcs.DiffLines(own, tokens(other.Text)) {
			ranges = append(ranges, Range{offsets[d.Start], offsets[d.End]})
		}
	} else {
		for _, d := range lcs.DiffLines(tokens(other.Text), own) {
			ranges = append(ranges, Range{offsets[d.ReplStart], offsets[d.ReplEnd]})
		}
	}
	return slices.DeleteFunc(ranges, func(r Range) bool { return r.Start == r.End })
}

// OtherVersion finds what a removed row became, or an added one was, among the
// changes near it. It is negative if there is no such row.
func (l Listing) OtherVersion(row int) int {
	const reach = 32
	at, changed := slices.BinarySearch(l.Changed, row)
	if !changed {
		return none
	}
	own := l.Rows[row]
	best, bestLikeness := none, 0
	for _, i := range l.Changed[max(0, at-reach):min(len(l.Changed), at+reach)] {
		other, likeness := l.Rows[i], 0
		switch {
		case other.Change == own.Change:
		case other.Key == own.Key:
			likeness = 3
		case len(own.Defines) > 0 && slices.Equal(own.Defines, other.Defines):
			likeness = 2
		case own.Opcode != "" && own.Opcode == other.Opcode:
			likeness = 1
		}
		if likeness > bestLikeness || likeness > 0 && likeness == bestLikeness && distance(i, row) < distance(best, row) {
			best, bestLikeness = i, likeness
		}
	}
	return best
}

// tokens splits a line into names and the single characters between them.
func tokens(text string) (found []string) {
	for len(text) > 0 {
		n := 1
		for inWord(text[0]) && n < len(text) && inWord(text[n]) {
			n++
		}
		found, text = append(found, text[:n]), text[n:]
	}
	return found
}

func inWord(b byte) bool { return inName(b) || b == '.' || b == '-' }

func inName(b byte) bool {
	return b == '_' || b == '%' || b == '$' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}
