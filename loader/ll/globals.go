package ll

import (
	"strings"

	"foldstep/engine/ir"
)

// global describes a function or variable, from its declaration if the text has one.
func (p *parser) global(spelling string, pointer *ir.Type) *ir.Global {
	name := unquote(spelling[1:])
	g := p.globals[name]
	if g == nil {
		g = &ir.Global{Name: name, Spelling: spelling, Pointer: pointer}
		p.globals[name] = g
		if body, declared := p.module.globals[name]; declared {
			p.within(body).declaration(g)
		}
	}
	if !g.Pointer.Equal(pointer) {
		other := *g
		other.Pointer = pointer
		return &other
	}
	return g
}

func (p *parser) declaration(g *ir.Global) {
	g.Declared = true
	if p.at("define") || p.at("declare") {
		p.signature(g, nil)
	} else {
		p.variable(g)
	}
}

func (p *parser) variable(g *ir.Global) {
	list := p.attributes(p.atType)
	g.Content = p.typ()
	g.Defined = !ir.Has(list.all, "external") && !ir.Has(list.all, "extern_weak")
	if kind := g.Content.Scalar().Kind; g.Defined && (kind == ir.IntKind || kind == ir.FloatKind) && !p.at(",") &&
		!ir.Has(list.all, "alias") && !ir.Has(list.all, "ifunc") && p.depth < MaxNesting/2 {
		g.Init = p.constant(g.Content)
	}
	// A table may run to megabytes, so its alignment is looked for from the end.
	const marker = ", align "
	rest := p.source[p.start:]
	if at := strings.LastIndex(rest, marker); at >= 0 && !strings.Contains(rest[at:], `"`) {
		list.set("align", lexAt(rest, at+len(marker)).text)
	}
	g.Attributes = list.all
}

// signature reads a function's header, up to its body. It shows each parameter to define, if there is one.
func (p *parser) signature(g *ir.Global, define func(name token, t *ir.Type, list attributeList)) (variadic bool) {
	start := p.start
	g.IsFunction = true
	g.Defined = p.at("define")
	p.advance()
	for p.kind == metaToken {
		p.advance()
		p.metadata(nil)
	}
	front := p.attributes(p.atType)
	g.Content = p.typ()
	g.Result = front.all
	g.Ranges = front.ranges
	p.need(globalToken, "the function's name")
	p.expect("(")
	p.list(")", func() {
		variadic = p.take("...")
		if variadic {
			return
		}
		t := p.typ()
		list := p.attributes(func() bool { return false })
		g.Params = append(g.Params, list.all)
		if define != nil {
			define(p.token, t, list)
		}
		if p.kind == localToken {
			p.advance()
		}
	})
	g.Attributes = joinAttributes(withoutResult(front.all), p.functionAttributes(start))
	return variadic
}

func (p *parser) functionAttributes(define int) ir.Attributes {
	var list attributeList
	for {
		switch {
		case p.take("prefix"), p.take("prologue"), p.take("personality"):
			p.typ()
			p.skipValue()
		case p.kind == metaToken:
			p.advance()
			p.metadata(nil)
		case p.kind == hashToken && p.module.entities[p.text] == span{}:
			list.all = joinAttributes(p.commentedAttributes(define), list.all)
			p.advance()
		case !p.attribute(&list):
			return list.all
		}
	}
}

// skipValue passes a constant without following the names in it.
func (p *parser) skipValue() {
	if p.atExpression() {
		for p.kind == wordToken {
			p.advance()
		}
	}
	p.skip(nil)
}

// withoutResult keeps those words in front of a function's type that are about the function.
func withoutResult(front ir.Attributes) ir.Attributes {
	var list attributeList
	for name, value := range front {
		switch name {
		case "align", "range", "noundef", "nonnull", "noalias", "zeroext", "signext", "noext", "inreg",
			"nofpclass", "dereferenceable", "dereferenceable_or_null":
		default:
			list.set(name, value)
		}
	}
	return list.all
}

// Attributes gives the attributes of a function that the module defines or declares.
func (m *Module) Attributes(function string) (_ ir.Attributes, err error) {
	defer catch(&err)
	g := &ir.Global{}
	if body, declared := m.globals[function]; declared {
		m.reader(body).declaration(g)
	}
	return g.Attributes, nil
}
