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

// NewMarkdown starts a page to paste into a bug report.
func NewMarkdown(w io.Writer) Page { return &markdownPage{Writer: bufio.NewWriter(w)} }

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

func (p *markdownPage) Code(lines []string) {
	if len(lines) == 0 {
		return
	}
	p.block(false)
	fence := "``" + ticksFor(strings.Join(lines, "\n"))
	fmt.Fprintln(p, fence+"diff")
	for _, line := range lines {
		fmt.Fprintln(p, trace.Printable(line))
	}
	fmt.Fprintln(p, fence)
}

// inert puts each word that is more than prose in a code span. That keeps a
// name from becoming markup, a link, a mention or a reference to an issue.
func inert(text string) string {
	words := markdownWord().FindAllString(trace.Printable(text), -1)
	for i, word := range words {
		core := strings.TrimRight(strings.TrimLeft(word, "("), ".,:;)")
		if strings.Count(core, "(") > strings.Count(core, ")") && strings.Contains(word, core+")") {
			core += ")"
		}
		startsList := i == 0 && core != word && strings.Trim(core, "0123456789") == ""
		if !startsList && !strings.ContainsAny(core, "\\`*_{}[]<>#+!|~@&$%=:/.^") && !strings.HasPrefix(core, "-") {
			continue
		}
		if startsList {
			core = word
		}
		words[i] = strings.Replace(word, core, codeSpan(core), 1)
	}
	return strings.Join(words, " ")
}

var markdownWord = lazy.Regexp(`(#pragma clang loop |-mllvm )?\S+`)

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
