package ll

import (
	"strings"

	"foldstep/loader/problem"
)

// Module is the index of a text: where each thing is defined. Nothing in it
// changes once it is made, so any number of goroutines may parse from it.
type Module struct {
	name, text     string
	triple, layout string
	functions      []*definition
	byName         map[string]*definition
	globals        map[string]span // variables, declarations and definitions, by name
	entities       map[string]span // what follows the "=" of %type, !7 and attributes #0
}

// span is a part of the text.
type span struct{ start, end int }

// definition is where a function stands, from "define" to its closing brace.
type definition struct {
	span
	name, spelling      string
	firstLine, lastLine int
}

// Index finds the parts of a module, without reading any function's body.
func Index(name, text string) (_ *Module, err error) {
	defer catch(&err)
	m := &Module{name: name, text: text,
		byName: map[string]*definition{}, globals: map[string]span{}, entities: map[string]span{}}
	lines := lineCounter{text: text, line: 1}
	for l := lexAt(text, 0); l.kind != endToken; {
		l = lexAt(text, m.index(l, &lines))
	}
	return m, nil
}

// Triple is the module's target triple, or empty.
func (m *Module) Triple() string { return m.triple }

// Definition is the text of a function, or empty if the module does not define it.
func (m *Module) Definition(name string) string {
	if f := m.byName[name]; f != nil {
		return m.text[f.start:f.end]
	}
	return ""
}

// index notes the entity that starts at a token, and returns where it ends.
func (m *Module) index(l lexer, lines *lineCounter) int {
	p := m.parserAt(l.start)
	switch head := l.token; {
	case head.text == "define":
		return m.indexFunction(p, lines)
	case head.text == "declare":
		name := p.symbol()
		whole := span{head.start, m.statementEnd(name.end, true)}
		if _, defined := m.byName[unquote(name.text[1:])]; !defined {
			m.globals[unquote(name.text[1:])] = whole
		}
		return whole.end
	case head.text == "target":
		return m.indexTarget(p)
	case head.text == "attributes":
		p.advance()
		return m.indexEntity(p)
	case head.kind == localToken, head.kind == metaToken, head.kind == globalToken:
		return m.indexEntity(p)
	case head.text == "*", head.text == "#" && l.peek().text == "*": // the banner of a dump
		return lineEnd(m.text, head.start)
	case startsEntity(head):
		return m.statementEnd(head.start, false)
	}
	panic(p.problem("expected a definition or declaration, found %s", p.found()).
		Suggest("IR starts with define, declare, @name or the like. Put a ; in front of any other text."))
}

func startsEntity(t token) bool {
	switch t.text {
	case "define", "declare", "attributes", "target", "source_filename", "module", "uselistorder", "uselistorder_bb", "^":
		return true
	}
	return t.kind == localToken || t.kind == metaToken || t.kind == globalToken || strings.HasPrefix(t.text, "$")
}

func (m *Module) indexTarget(p *parser) int {
	p.advance()
	property := &m.layout
	if p.take("triple") {
		property = &m.triple
	} else {
		p.expect("datalayout")
	}
	p.expect("=")
	*property = unquote(p.need(stringToken, "a string").text)
	return p.previousEnd
}

func (m *Module) indexEntity(p *parser) int {
	name := p.token
	p.advance()
	p.expect("=")
	if name.kind == localToken && p.text != "type" {
		panic(p.problemAt(name.start, "this instruction stands outside any function").
			Suggest("Put it in one, as in: define void @f(i32 %%x) { ... ret void }"))
	}
	body := span{p.start, m.statementEnd(p.start, true)}
	if name.kind == globalToken {
		m.globals[unquote(name.text[1:])] = body
	} else {
		m.entities[localName(name.text)] = body
	}
	return body.end
}

func (m *Module) indexFunction(p *parser, lines *lineCounter) int {
	start := p.start
	symbol := p.symbol()
	f := &definition{span: span{start, m.functionEnd(symbol)}, name: unquote(symbol.text[1:]), spelling: symbol.text}
	if first, twice := m.byName[f.name]; twice {
		panic(p.problemAt(symbol.start, "%s is defined twice; the first is on line %d", symbol.text, first.firstLine).
			Suggest("If this is a log of several dumps, keep the one that you want."))
	}
	f.firstLine, f.lastLine = lines.at(f.start), lines.at(f.end)
	m.functions = append(m.functions, f)
	m.byName[f.name] = f
	m.globals[f.name] = f.span
	return f.end
}

// symbol moves on to the name of the function that is being declared or defined.
func (p *parser) symbol() token {
	start := p.start
	for p.advance(); p.kind != globalToken; p.advance() {
		if p.kind == endToken || p.text == "define" || p.text == "declare" {
			panic(p.problemAt(start, "this function has no name").Suggest("A function's name starts with @."))
		}
	}
	return p.token
}

// functionEnd finds the brace that closes a function. One that closes prefix data is not the last on its line.
func (m *Module) functionEnd(symbol token) int {
	for at := symbol.end; at < len(m.text); {
		end, closed := m.closingBrace(at)
		if !closed {
			break
		}
		if next := lexAt(m.text, end); next.first || next.kind == endToken || next.text == "define" {
			return end
		}
		at = end
	}
	panic(problem.At(m.name, m.text, symbol.start, "the body of %s has no closing brace", symbol.text).
		Suggest("The text may have been cut short."))
}

func (m *Module) closingBrace(at int) (end int, closed bool) {
	for text, depth := m.text, 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = skipString(text, at) - 1
		case ';', '/':
			end, _ := skipSpace(text, at)
			at = max(at, end-1)
		case '{', '(':
			depth++
		case ')':
			depth = max(0, depth-1)
		case '}':
			depth--
			if depth <= 0 || text[at-1] == '\n' {
				return at + 1, true
			}
		case '\n':
			if strings.HasPrefix(text[at+1:], "define ") {
				return at, false
			}
		}
	}
	return at, false
}

// statementEnd finds the end of the first line that leaves no bracket open, or
// of the last indented line after it if the statement may go on there.
func (m *Module) statementEnd(at int, mayGoOn bool) int {
	start, depth := at, 0
	for text := m.text; at < len(text); at++ {
		switch c := text[at]; c {
		case '"':
			at = skipString(text, at) - 1
		case ';':
			at = lineEnd(text, at) - 1
		case '\n':
			if depth > 0 && strings.HasPrefix(text[at+1:], "define ") {
				panic(problem.At(m.name, text, start, "a bracket that opens here is never closed"))
			}
			if depth <= 0 && (!mayGoOn || !continuesOnNextLine(text, at)) {
				return at
			}
		default:
			depth += bracket(c)
		}
	}
	return len(m.text)
}

func continuesOnNextLine(text string, newline int) bool {
	rest := strings.TrimLeft(text[newline+1:], " \t")
	if len(rest) == len(text)-newline-1 || rest == "" || rest[0] == ';' || rest[0] == '\n' {
		return false
	}
	return !startsEntity(lexAt(text, newline).token)
}

// A lineCounter gives the line numbers of rising offsets.
type lineCounter struct {
	text         string
	offset, line int
}

func (c *lineCounter) at(offset int) int {
	c.line += strings.Count(c.text[c.offset:offset], "\n")
	c.offset = offset
	return c.line
}
