package ll

import (
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	wordToken             // add, i32, nuw
	numberToken           // 7, -1.5e+00, 0xK4000
	stringToken
	labelToken  // loop: (the text leaves the colon out)
	localToken  // %x
	globalToken // @f
	metaToken   // !dbg, !7, or the ! of !{
	hashToken   // #0, #dbg_value
	markToken   // one character of punctuation
)

type token struct {
	kind       tokenKind
	text       string
	start, end int
	first      bool // on its line
}

// A lexer cuts text into tokens. It is a value, so a copy of it looks ahead.
type lexer struct {
	source string
	token
	previousEnd int
}

func lexAt(text string, offset int) lexer {
	l := lexer{source: text, token: token{end: offset}}
	l.advance()
	return l
}

func (l lexer) peek() token {
	l.advance()
	return l.token
}

func (l *lexer) advance() {
	l.previousEnd = l.end
	start, first := skipSpace(l.source, l.end)
	kind, end := scanToken(l.source, start)
	l.token = token{kind, l.source[start:end], start, end, first}
	if kind <= stringToken && kind != endToken && end < len(l.source) && l.source[end] == ':' {
		l.kind = labelToken
		l.end++
	}
}

func scanToken(text string, start int) (kind tokenKind, end int) {
	if start == len(text) {
		return endToken, start
	}
	switch c := text[start]; {
	case c == '"':
		return stringToken, skipString(text, start)
	case c == '%':
		return localToken, skipName(text, start+1)
	case c == '@':
		return globalToken, skipName(text, start+1)
	case c == '!':
		return metaToken, skipWord(text, start+1)
	case c == '#':
		return hashToken, skipWord(text, start+1)
	case isDigit(c) || c == '-' || c == '+':
		end = skipWord(text, start+1)
		if end < len(text) && text[end] == '+' && strings.IndexByte("eEpP", text[end-1]) >= 0 {
			end = skipWord(text, end+1)
		}
		if strings.HasSuffix(text[start:end], "nan") && strings.HasPrefix(text[end:], "(") { // with a payload
			end = after(text, end, ")")
		}
		return numberToken, end
	case isWordByte(c):
		return wordToken, skipWord(text, start)
	}
	return markToken, start + 1
}

// skipSpace passes white space and comments, and reports whether a line ended in them.
func skipSpace(text string, at int) (end int, newLine bool) {
	for at < len(text) {
		switch text[at] {
		case '\n':
			newLine = true
			at++
		case ' ', '\t', '\r':
			at++
		case ';':
			at = lineEnd(text, at)
		case '/':
			if !strings.HasPrefix(text[at:], "/*") {
				return at, newLine
			}
			at = after(text, at+2, "*/")
		default:
			return at, newLine
		}
	}
	return at, newLine
}

// after is the offset behind the next closer, or the end of the text.
func after(text string, at int, closer string) int {
	if i := strings.Index(text[at:], closer); i >= 0 {
		return at + i + len(closer)
	}
	return len(text)
}

func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(text)
}

func skipString(text string, quote int) int { return after(text, quote+1, `"`) }

func skipName(text string, at int) int {
	if at < len(text) && text[at] == '"' {
		return skipString(text, at)
	}
	return skipWord(text, at)
}

func skipWord(text string, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '.' || c == '_' || c == '-' || c == '$' || c == '\\'
}

// nesting is 1 for a token that opens a bracket, and -1 for one that closes it.
func (t token) nesting() int {
	if t.kind == markToken {
		return bracket(t.text[0])
	}
	return 0
}

func bracket(c byte) int {
	switch c {
	case '(', '[', '{', '<':
		return 1
	case ')', ']', '}', '>':
		return -1
	}
	return 0
}

// unquote gives the bytes that a string or a quoted name stands for.
func unquote(text string) string {
	if !strings.HasPrefix(text, `"`) {
		return text
	}
	text = strings.TrimSuffix(text[1:], `"`)
	var plain strings.Builder
	for {
		before, rest, escaped := strings.Cut(text, `\`)
		if !escaped && plain.Len() == 0 {
			return text
		}
		plain.WriteString(before)
		if !escaped {
			return plain.String()
		}
		if code, err := strconv.ParseUint(rest[:min(2, len(rest))], 16, 8); err == nil && len(rest) >= 2 {
			plain.WriteByte(byte(code))
			text = rest[2:]
		} else {
			plain.WriteByte('\\')
			text = strings.TrimPrefix(rest, `\`)
		}
	}
}

// localName spells a local without quotes that it does not need, so that %"x" and %x are one name.
func localName(spelled string) string {
	if len(spelled) > 3 && spelled[1] == '"' && !isDigit(spelled[2]) && skipWord(spelled, 2) == len(spelled)-1 &&
		!strings.Contains(spelled, `\`) {
		return "%" + spelled[2:len(spelled)-1]
	}
	return spelled
}
