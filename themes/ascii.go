package themes

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// standIns pairs each ASCII character with the signs that it stands in for.
var standIns = [...]struct {
	ascii byte
	signs string
}{
	{'+', "╭╮╰╯┌┐┼┬┴├┤✓"}, {'`', "└"}, {'-', "─–—·╌"}, {'|', "│┃"}, {':', "┆⋮"}, {'=', "━"},
	{'x', "✗×"}, {'>', "▸›→▶≥"}, {'<', "◂‹←≤"}, {'^', "↑▲"}, {'v', "↓▼▾"}, {'~', "…⋯≈"},
	{'#', "■█≠"}, {'.', "□░"}, {'*', "●•◆★"}, {'o', "○"}, {'\'', "‘’"}, {'"', "“”"},
}

// ASCII redraws text with ASCII only, keeping every cell in its column.
func ASCII(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r < utf8.RuneSelf {
			out.WriteRune(r)
		} else {
			out.WriteString(standIn(r))
		}
	}
	return out.String()
}

func standIn(r rune) string {
	for _, s := range standIns {
		if strings.ContainsRune(s.signs, r) {
			return string(s.ascii)
		}
	}
	return strings.Repeat("?", ansi.StringWidth(string(r)))
}
