package ll

import (
	"strconv"

	"foldstep/engine/ir"
	"foldstep/loader/problem"
)

// The limits of what is read.
const (
	MaxNesting   = 64      // of types and constants
	MaxLanes     = 1 << 16 // of a vector type
	MaxIntBits   = 1 << 16 // of an integer type
	maxTypeParts = 1 << 16 // in a named struct, with the structs in it spelled out; a larger one is opaque
)

// A parser reads one function, and the parts of the module that it names. It
// stops at the first fault by panicking with a *problem.Problem, which catch receives.
type parser struct {
	lexer
	*moduleCache
	module *Module
	depth  int
}

// moduleCache holds what has been read of the module for one function.
type moduleCache struct {
	globals   map[string]*ir.Global
	types     map[string]namedType
	groups    map[string]ir.Attributes
	files     map[string]string
	typeParts int
}

func (m *Module) parserAt(offset int) *parser {
	return &parser{lexer: lexAt(m.text, offset), module: m}
}

// reader is a parser that can follow names into the rest of the module.
func (m *Module) reader(s span) *parser {
	return (&parser{module: m, moduleCache: &moduleCache{
		globals: map[string]*ir.Global{}, types: map[string]namedType{},
		groups: map[string]ir.Attributes{}, files: map[string]string{},
	}}).within(s)
}

// within is a parser for another part of the module.
func (p *parser) within(s span) *parser {
	return &parser{lexer: lexAt(p.module.text[:s.end], s.start), module: p.module, moduleCache: p.moduleCache, depth: p.depth}
}

func catch(err *error) {
	switch recovered := recover().(type) {
	case nil:
	case *problem.Problem:
		*err = recovered
	default:
		panic(recovered)
	}
}

func (p *parser) problemAt(offset int, format string, args ...any) *problem.Problem {
	return problem.At(p.module.name, p.module.text, offset, format, args...)
}

func (p *parser) problem(format string, args ...any) *problem.Problem {
	return p.problemAt(p.start, format, args...)
}

// missing reports that something was expected. If the line ends first, the fault is at its end.
func (p *parser) missing(what string) *problem.Problem {
	if p.first || p.kind == endToken {
		return p.problemAt(p.previousEnd, "expected %s before the end of the line", what)
	}
	return p.problem("expected %s, found %s", what, p.found())
}

func (p *parser) found() string {
	const longest = 40
	if len(p.text) > longest {
		return strconv.Quote(p.text[:longest] + "…")
	}
	return strconv.Quote(p.text)
}

// at reports whether the token is a given word or mark.
func (p *parser) at(text string) bool { return p.text == text && p.kind != labelToken }

func (p *parser) take(text string) bool {
	found := p.at(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.take(text) {
		panic(p.missing(strconv.Quote(text)))
	}
}

func (p *parser) need(kind tokenKind, what string) token {
	if p.kind != kind {
		panic(p.missing(what))
	}
	found := p.token
	p.advance()
	return found
}

// count reads a number that is not negative.
func (p *parser) count(what string) int {
	const bits = 56
	n, err := strconv.ParseUint(p.text, 10, bits)
	if err != nil {
		panic(p.missing(what))
	}
	p.advance()
	return int(n)
}

// list reads items with commas between them, and the mark that closes them.
func (p *parser) list(closer string, item func()) {
	if p.take(closer) {
		return
	}
	item()
	for p.take(",") {
		item()
	}
	p.expect(closer)
}

// skip passes one token, or all of a bracket. It shows each token to visit, if there is one.
func (p *parser) skip(visit func()) {
	opener := p.start
	for depth := 0; ; {
		if p.kind == endToken {
			panic(p.problemAt(opener, "this is never closed"))
		}
		if visit != nil {
			visit()
		}
		depth += p.nesting()
		p.advance()
		if depth <= 0 {
			return
		}
	}
}

// since is the text from an offset to the end of the last token read.
func (p *parser) since(start int) string { return p.source[start:p.previousEnd] }

// descend counts a level of nesting, until the function that it returns is called.
func (p *parser) descend() (ascend func()) {
	p.depth++
	if p.depth > MaxNesting {
		panic(p.problem("this is nested more than %d deep, which is foldstep's limit", MaxNesting))
	}
	return func() { p.depth-- }
}
