package ll

import (
	"maps"
	"strings"

	"foldstep/engine/ir"
)

// attributeList gathers attributes, and the range that one of them may state.
type attributeList struct {
	all    ir.Attributes
	ranges []ir.Range
}

func (a *attributeList) set(name, value string) {
	if a.all == nil {
		a.all = ir.Attributes{}
	}
	a.all[name] = value
}

// attributes reads attributes until something else comes, or stop says so.
func (p *parser) attributes(stop func() bool) attributeList {
	var list attributeList
	for !stop() && p.attribute(&list) {
	}
	return list
}

func (p *parser) attribute(list *attributeList) bool {
	name := p.text
	switch {
	case p.kind == hashToken && len(name) > 1 && isDigit(name[1]):
		for key, value := range p.group(name) {
			list.set(key, value)
		}
		p.advance()
	case p.at("range") && p.peek().text == "(":
		p.advance()
		start := p.end
		p.expect("(")
		t := p.typ()
		list.ranges = p.appendRange(nil, p.constant(t), func() ir.Value { return p.constant(t) })
		list.set(name, p.since(start))
		p.expect(")")
	case p.kind == wordToken, p.kind == stringToken:
		p.advance()
		list.set(unquote(name), p.attributeValue(name))
	default:
		return false
	}
	return true
}

func (p *parser) attributeValue(name string) string {
	switch start := p.start; {
	case p.at("("):
		p.skip(nil)
		return strings.ReplaceAll(p.source[start+1:p.previousEnd-1], ", ", ",")
	case p.take("="), name == "align", name == "cc", name == "section", name == "partition", name == "gc":
		value := unquote(p.text)
		p.skip(nil)
		return value
	}
	return ""
}

// appendRange reads the comma and the high end of a range.
func (p *parser) appendRange(ranges []ir.Range, low ir.Value, high func() ir.Value) []ir.Range {
	p.expect(",")
	r := ir.Range{Low: ir.IntValue(low), High: ir.IntValue(high())}
	if r.Low == nil || r.High == nil {
		panic(p.problemAt(p.previousEnd, "a range is bounded by two integers"))
	}
	return append(ranges, r)
}

// group gives the attributes of a group such as #0. A pasted function names groups that are not there.
func (p *parser) group(name string) ir.Attributes {
	group, seen := p.groups[name]
	if body, defined := p.module.entities[name]; defined && !seen {
		q := p.within(body)
		q.expect("{")
		group = q.attributes(func() bool { return q.kind == hashToken }).all
		q.expect("}")
		p.groups[name] = group
	}
	return group
}

// commentedAttributes reads the comment in which LLVM repeats a function's
// attributes. It is all that a dump of one function has of them.
func (p *parser) commentedAttributes(define int) ir.Attributes {
	const marker = "; Function Attrs:"
	above := strings.TrimSuffix(p.module.text[:define], "\n")
	start := strings.LastIndexByte(above, '\n') + 1
	if !strings.HasPrefix(above[start:], marker) {
		return nil
	}
	return p.within(span{start + len(marker), len(above)}).attributes(func() bool { return false }).all
}

// joinAttributes gives a call's own attributes over those of its callee.
func joinAttributes(declared, own ir.Attributes) ir.Attributes {
	if len(own) == 0 {
		return declared
	}
	joined := ir.Attributes{}
	maps.Copy(joined, declared)
	maps.Copy(joined, own)
	return joined
}
