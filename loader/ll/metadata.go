package ll

import (
	"strconv"

	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

// metadata passes one piece of metadata: !7, !{...}, !"text" or !DIExpression(...).
func (p *parser) metadata(visit func()) {
	head := p.need(metaToken, "metadata")
	if p.start == head.end && (p.nesting() > 0 || p.kind == stringToken) {
		p.skip(visit)
	}
}

// node is a parser at the contents of a piece of metadata, or nil if the text does not hold them.
func (p *parser) node(reference string) *parser {
	if body, defined := p.module.entities[reference]; defined {
		q := p.within(body)
		q.take("distinct")
		return q
	}
	return nil
}

// ranges reads the node of a !range attachment, which may be written in place.
func (p *parser) ranges() (ranges []ir.Range) {
	q := *p
	if node := p.node(p.text); node != nil {
		q = *node
	}
	if q.take("!") && q.take("{") {
		q.list("}", func() { ranges = q.appendRange(ranges, q.typedConstant(), q.typedConstant) })
	}
	return ranges
}

// fields finds two fields of a debug node, as in !DILocation(line: 3, scope: !7).
func (p *parser) fields(reference, a, b string) (first, second string) {
	for q := p.node(reference); q != nil && q.kind != endToken && (first == "" || second == ""); q.advance() {
		if q.kind == labelToken && q.text == a {
			first = q.peek().text
		} else if q.kind == labelToken && q.text == b {
			second = q.peek().text
		}
	}
	return first, second
}

func (p *parser) origin(location string) trace.Origin {
	line, scope := p.fields(location, "line", "scope")
	number, _ := strconv.Atoi(line)
	if number <= 0 {
		return trace.Origin{}
	}
	file, seen := p.files[scope]
	if !seen {
		node, _ := p.fields(scope, "file", "")
		name, _ := p.fields(node, "filename", "")
		file = unquote(name)
		p.files[scope] = file
	}
	return trace.Origin{File: file, Line: number}
}

// Origin is the source line that a debug location such as "!12" stands for, if the module says.
func (m *Module) Origin(location string) trace.Origin { return m.reader(span{}).origin(location) }
