package rule

import (
	"strings"
	"unicode"
)

// Clause is the first sentence of a text, fit to follow a colon.
func Clause(text string) string {
	text, _, _ = strings.Cut(text, ". ")
	if len(text) > 1 && !unicode.IsUpper(rune(text[1])) {
		text = strings.ToLower(text[:1]) + text[1:]
	}
	return strings.TrimSuffix(text, ".")
}
