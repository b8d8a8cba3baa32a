package trace

import (
	"strings"
	"unicode"
)

// Printable makes one line of a user's text safe to draw: a tab becomes a space,
// and a character that could steer a terminal or reorder text becomes U+FFFD.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.IsControl(r), r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
