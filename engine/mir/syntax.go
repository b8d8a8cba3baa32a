package mir

import (
	"iter"
	"strings"
)

// Split yields the comma-separated items of a list, trimmed.
func Split(list string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for list != "" {
			end, _ := Scan(list, ",")
			if !yield(strings.TrimSpace(list[:end])) {
				return
			}
			list = list[min(end+1, len(list)):]
		}
	}
}

// Scan finds the first of the stop bytes outside brackets, quotes and /* comments */,
// or the end of the text. closed is false if the text ends inside one of those.
func Scan(text, stops string) (end int, closed bool) {
	depth := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' {
			continue
		}
		closer := ""
		switch {
		case depth == 0 && strings.IndexByte(stops, c) >= 0:
			return i, true
		case c == '(' || c == '<' || c == '[':
			depth++
		case c == ')' || c == '>' || c == ']':
			depth = max(0, depth-1)
		case c == '"' || c == '`':
			closer = text[i : i+1]
		case strings.HasPrefix(text[i:], "/*"):
			closer = "*/"
		}
		if closer != "" {
			length := strings.Index(text[i+1:], closer)
			if length < 0 {
				return len(text), false
			}
			i += length + len(closer)
		}
	}
	return len(text), depth == 0
}
