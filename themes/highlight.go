package themes

import (
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"

	"foldstep/engine/trace"
)

var tokenRoles = map[chroma.TokenType]Role{
	chroma.Comment: Comment, chroma.Keyword: Keyword, chroma.KeywordType: Type, chroma.Literal: Literal,
	chroma.NameFunction: Opcode, chroma.NameVariable: Value, chroma.NameBuiltin: Register, chroma.NameLabel: Label,
}

// longestLexed bounds the cost of one line; the rest of it stays plain.
const longestLexed = 600

// Highlight splits one line of code into spans, which together spell it.
func Highlight(form trace.Form, line string) []Span {
	lexer, known := lexers[form]
	if !known {
		return []Span{{Text: line}}
	}
	cut := min(len(line), longestLexed)
	for cut > 0 && cut < len(line) && !utf8.RuneStart(line[cut]) {
		cut--
	}
	tokens, err := lexer().Tokenise(&chroma.TokeniseOptions{State: "root"}, line[:cut])
	if err != nil {
		return []Span{{Text: line}}
	}
	var spans []Span
	for token := range tokens.Stdlib() {
		spans = append(spans, Span{Text: token.Value, Role: tokenRoles[token.Type]})
	}
	if cut < len(line) {
		spans = append(spans, Span{Text: line[cut:]})
	}
	return spans
}
