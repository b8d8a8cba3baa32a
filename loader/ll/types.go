package ll

import (
	"foldstep/engine/ir"
)

func builtinType(word string) *ir.Type {
	switch word {
	case "ptr":
		return ir.Ptr
	case "label", "metadata", "token", "x86_mmx", "x86_amx":
		return ir.OpaqueType(word)
	}
	for _, t := range [...]*ir.Type{ir.Void, ir.Float, ir.Double, ir.Half, ir.BFloat, ir.FP80, ir.FP128, ir.PPC128} {
		if t.String() == word {
			return t
		}
	}
	return nil
}

func isIntType(word string) bool { return len(word) > 1 && word[0] == 'i' && isDigit(word[1]) }

// atType reports whether a type starts here.
func (p *parser) atType() bool {
	if p.kind == wordToken {
		return isIntType(p.text) || builtinType(p.text) != nil || p.at("target")
	}
	return p.kind == localToken || p.at("<") || p.at("[") || p.at("{")
}

// typ reads a type. Of a function's type, as a call may spell it, it gives the result.
func (p *parser) typ() *ir.Type {
	defer p.descend()()
	p.typeParts++
	t := p.plainType()
	for {
		switch {
		case p.at("addrspace") && (t == ir.Ptr || p.lexer.afterBracket().text == "*"):
			t = ir.PointerType(p.addressSpace())
			p.take("*")
		case p.take("*"): // a typed pointer, which LLVM still reads as ptr
			t = ir.Ptr
		case p.at("("):
			p.skip(nil)
		default:
			return t
		}
	}
}

// afterBracket is the token behind a word and its bracketed number.
func (l lexer) afterBracket() token {
	for range len("w(n)") {
		l.advance()
	}
	return l.token
}

func (p *parser) addressSpace() int {
	p.expect("addrspace")
	p.expect("(")
	space := 0
	if p.kind == stringToken {
		p.advance()
	} else {
		space = p.count("an address space")
	}
	p.expect(")")
	return space
}

func (p *parser) plainType() *ir.Type {
	head := p.token
	if !p.atType() {
		panic(p.missing("a type").DidYouMean(head.text, []string{"ptr", "void", "float", "double", "half", "i32", "i64"}))
	}
	p.advance()
	switch {
	case head.kind == localToken:
		return p.named(localName(head.text))
	case head.text == "{":
		return p.structType(false)
	case head.text == "<" && p.take("{"):
		t := p.structType(true)
		p.expect(">")
		return t
	case head.text == "<":
		return p.vectorType(head.start)
	case head.text == "[":
		length := p.count("the length of the array")
		p.expect("x")
		t := ir.ArrayType(length, p.typ())
		p.expect("]")
		return t
	case head.text == "target":
		p.skip(nil)
		return ir.OpaqueType(p.since(head.start))
	case isIntType(head.text):
		bits, err := intBits(head.text)
		if err != nil {
			panic(p.problemAt(head.start, "%v", err))
		}
		return ir.IntType(bits)
	}
	return builtinType(head.text)
}

func (p *parser) structType(packed bool) *ir.Type {
	var fields []*ir.Type
	p.list("}", func() { fields = append(fields, p.typ()) })
	return ir.StructType(fields, packed)
}

func (p *parser) vectorType(start int) *ir.Type {
	scalable := p.take("vscale")
	if scalable {
		p.expect("x")
	}
	lanes := p.count("the number of lanes")
	if err := checkLanes(lanes); err != nil {
		panic(p.problemAt(start, "%v", err))
	}
	p.expect("x")
	elem := p.typ()
	if elem.Kind != ir.IntKind && elem.Kind != ir.FloatKind && elem.Kind != ir.PointerKind {
		panic(p.problemAt(start, "a vector holds integers, floats or pointers, not %s", elem))
	}
	p.expect(">")
	return ir.VectorType(lanes, elem, scalable)
}

type namedType struct {
	*ir.Type
	parts int
}

// named is the type of that name. It is opaque if the text does not define it, as a pasted function does not.
func (p *parser) named(name string) *ir.Type {
	known, seen := p.types[name]
	if !seen {
		known = namedType{Type: ir.OpaqueType(name)}
		p.types[name] = known // so that a type which holds itself ends
		if body, defined := p.module.entities[name]; defined && p.depth < MaxNesting/2 {
			known = p.within(body).typeDefinition(name)
			p.types[name] = known
		}
	}
	p.typeParts += known.parts
	return known.Type
}

func (p *parser) typeDefinition(name string) namedType {
	p.expect("type")
	if p.at("opaque") {
		return namedType{Type: ir.OpaqueType(name)}
	}
	before := p.typeParts
	t := p.typ()
	parts := p.typeParts - before
	p.typeParts = before
	switch {
	case parts > maxTypeParts:
		return namedType{Type: ir.OpaqueType(name)}
	case t.Kind == ir.StructKind:
		t = t.Named(name)
	}
	return namedType{t, parts}
}
