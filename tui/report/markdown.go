package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/trace"
)

func newMarkdownPage(w io.Writer) *markdownPage { return &markdownPage{Writer: bufio.NewWriter(w)} }

type markdownPage struct {
	*bufio.Writer
	written, inList bool
}

func (p *markdownPage) block(isItem bool) {
	if p.written && (!isItem || !p.inList) {
		p.WriteByte('\n')
	}
	p.written, p.inList = true, isItem
}

func (p *markdownPage) Break() { p.inList = false }

func (p *markdownPage) Heading(level int, text string) {
	p.block(false)
	if name, rest, _ := strings.Cut(text, " · "); level == 1 && strings.Contains(name, "(") {
		text = strings.TrimSuffix(codeSpan(trace.Printable(name))+" · "+inert(rest), " · ")
	} else {
		text = inert(text)
	}
	fmt.Fprintf(p, "%s %s\n", strings.Repeat("#", level+1), text)
}

func (p *markdownPage) Item(depth int, mark, text string) {
	p.block(mark != "" || depth > 0)
	if p.inList {
		p.WriteString(strings.Repeat("  ", depth) + "- ")
	}
	fmt.Fprintln(p, inert(mark+" "+text))
}

func (p *markdownPage) Code(lines []string) { p.fenced("diff", lines) }

func (p *markdownPage) fenced(language string, lines []string) {
	if len(lines) == 0 {
		return
	}
	p.block(false)
	fence := "``" + ticksFor(strings.Join(lines, "\n"))
	fmt.Fprintln(p, fence+language)
	for _, line := range lines {
		fmt.Fprintln(p, trace.Printable(line))
	}
	fmt.Fprintln(p, fence)
}

// inert puts all that is more than prose in code spans. That keeps a name from
// becoming markup, a link, a mention or a reference to an issue.
func inert(text string) string {
	var parts []string
	for rest := strings.TrimSpace(trace.Printable(text)); rest != ""; {
		token := firstToken(rest)
		parts = append(parts, inertToken(token, len(parts) == 0))
		rest = strings.TrimSpace(rest[len(token):])
	}
	return strings.Join(parts, " ")
}

// firstToken is the first word, or the several that make up a code span, a flag, a pragma or an expression.
func firstToken(text string) string {
	end := expressionLength(text)
	if end == 0 {
		return markdownToken().FindString(text)
	}
	return text[:end+strings.IndexByte(text[end:]+" ", ' ')]
}

var (
	markdownToken = lazy.Regexp("^(\\(?`[^` ][^`]*`|#pragma clang loop |-mllvm )?[^ ]*")
	quotedCode    = lazy.Regexp("^(\\(?)`([^` ][^`]*)`([.,:;)]*)$")
	issueNumber   = lazy.Regexp(`(?i)gh-\d`)
)

// expressionLength measures an expression such as "(srl (load i64 %p), 24)" at the start of a text. It is 0 if there is none.
func expressionLength(text string) int {
	depth := 0
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			if i > 0 && (strings.HasPrefix(text[i+1:], " →") || strings.ContainsAny(text[1:i], "%(")) {
				return i + 1
			}
			return 0
		}
	}
	return 0
}

func inertToken(token string, isFirst bool) string {
	if parts := quotedCode().FindStringSubmatch(token); parts != nil {
		return parts[1] + codeSpan(parts[2]) + parts[3]
	}
	core := strings.TrimRight(token, ".,:;")
	if expressionLength(core) > 0 {
		return codeSpan(core) + token[len(core):]
	}
	core = strings.TrimRight(strings.TrimLeft(token, "("), ".,:;)")
	if strings.Count(core, "(") > strings.Count(core, ")") && strings.Contains(token, core+")") {
		core += ")"
	}
	switch startsList := isFirst && core != token && strings.Trim(core, "0123456789") == ""; {
	case startsList:
		return codeSpan(token)
	case strings.ContainsAny(core, "\\`*_{}[]<>#+!|~@&$%=:/.^"), strings.HasPrefix(core, "-"), issueNumber().MatchString(core):
		return strings.Replace(token, core, codeSpan(core), 1)
	}
	return token
}

func codeSpan(text string) string {
	ticks := ticksFor(text)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// ticksFor is a run of backticks that is longer than any in the text.
func ticksFor(text string) string {
	runs := append(strings.FieldsFunc(text, func(r rune) bool { return r != '`' }), "")
	return slices.Max(runs) + "`"
}

func (*markdownPage) CodeWidth() int { return 100 }
