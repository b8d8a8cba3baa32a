package ll

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/ir"
)

// A bodyParser reads a function's blocks, and binds the names in them.
type bodyParser struct {
	*parser
	function *ir.Function
	lines    lineCounter
	printed  int // where the text ends that the lines so far account for

	defined     map[string]ir.Value
	forwardRefs map[string]forwardRef
	number      int // of the next value without a name
	starts      map[*ir.Instr]int

	in      *ir.Instr // being read
	inStart int       // where its text starts
}

// forwardRef stands for a value that is used above its definition.
type forwardRef struct {
	ir.Value
	firstUse int
}

func (m *Module) parseFunction(d *definition) (_ *ir.Function, err error) {
	defer catch(&err)
	p := &bodyParser{
		parser: m.reader(d.span), lines: lineCounter{m.text, d.start, d.firstLine},
		defined: map[string]ir.Value{}, forwardRefs: map[string]forwardRef{}, starts: map[*ir.Instr]int{},
	}
	f := p.header(d)
	for !p.at("}") || len(f.Blocks) == 0 {
		p.block()
	}
	p.checkNames()
	p.checkPhis()
	f.Footer = ir.SourceLine{Key: f.NewKey(), Number: p.lines.at(p.start), Lead: p.source[p.printed:p.start]}
	p.advance()
	if p.kind != endToken {
		panic(p.problem("expected the end of the function, found %s", p.found()))
	}
	return f, nil
}

func (p *bodyParser) header(d *definition) *ir.Function {
	f := &ir.Function{Global: &ir.Global{Name: d.name, Spelling: d.spelling, Pointer: ir.Ptr, Declared: true}}
	p.function = f
	p.printed = d.start
	f.Variadic = p.signature(f.Global, func(name token, t *ir.Type, list attributeList) {
		arg := &ir.Arg{Local: ir.Local{Ty: t, Ranges: list.ranges}, Index: len(f.Args), Attributes: list.all}
		if name.kind != localToken {
			name.text = ""
		}
		p.define(arg, name.text, name.start)
		f.Args = append(f.Args, arg)
	})
	p.expect("{")
	f.Header = p.since(d.start)
	f.SourceLine = p.place(d.start)
	f.Key = f.NewKey()
	return f
}

// place accounts for the text from start to the last token read, and for what surrounds it.
func (p *bodyParser) place(start int) ir.SourceLine {
	text := p.source
	place := ir.SourceLine{Number: p.lines.at(start), Lead: text[p.printed:start]}
	p.printed = p.previousEnd
	if p.first {
		p.printed = lineEnd(text, p.previousEnd)
		place.Trail = text[p.previousEnd:p.printed]
		if strings.Contains(place.Trail, "/*") {
			place.Trail = ""
			p.printed = p.previousEnd
		}
	}
	return place
}

func (p *bodyParser) block() {
	label, name := p.token, ""
	if label.kind == labelToken {
		name = localName("%" + label.text)
		p.advance()
	}
	b, used := p.forwardRefs[p.nameOrNumber(name)].Value.(*ir.Block)
	if !used {
		b = &ir.Block{}
	}
	b.Labelled = name != ""
	if b.Labelled {
		b.SourceLine = p.place(label.start)
	}
	p.function.AddBlock(b)
	p.define(b, name, label.start)
	for b.Terminator() == nil || !b.Terminator().Op.IsTerminator() {
		if p.kind == labelToken || p.kind == endToken || p.at("}") {
			panic(p.problem("block %s ends without a terminator", b.Name).Suggest("End it with ret, br or unreachable."))
		}
		b.Append(p.instruction())
	}
	for p.at("uselistorder") {
		p.advance()
		for !p.first {
			p.skip(nil)
		}
	}
}

func (p *bodyParser) nameOrNumber(name string) string {
	if name == "" {
		return "%" + strconv.Itoa(p.number)
	}
	return localName(name)
}

// define gives a value its name, and the uses that were waiting for it.
func (p *bodyParser) define(v ir.Value, name string, at int) {
	name = p.nameOrNumber(name)
	if p.defined[name] != nil {
		panic(p.problemAt(at, "%s is defined twice", name).Suggest("Each value and block needs a name of its own."))
	}
	if n, err := strconv.ParseUint(name[1:], 10, 31); err == nil {
		if int(n) < p.number {
			panic(p.problemAt(at, "numbered values must rise, and the next free number is %%%d", p.number))
		}
		p.number = int(n) + 1
	}
	ir.LocalOf(v).Name = name
	p.defined[name] = v
	if early, used := p.forwardRefs[name]; used {
		p.checkType(v, early.Type(), early.firstUse)
		ir.LocalOf(early.Value).ReplaceUses(v)
		delete(p.forwardRefs, name)
	}
}

// unknownType is that of an opaque instruction, and of a value that one names, until the text says more.
var unknownType = ir.OpaqueType("?")

// local is the value of that name, or one that stands in until it is defined.
func (p *bodyParser) local(name token, t *ir.Type) ir.Value {
	key := localName(name.text)
	v := p.defined[key]
	if v == nil {
		v = p.forwardRefs[key].Value
	}
	if v == nil {
		v = &ir.Arg{Local: ir.Local{Name: key, Ty: t}}
		if t == ir.Label {
			v = &ir.Block{Local: ir.Local{Name: key, Ty: t}}
		}
		p.forwardRefs[key] = forwardRef{v, name.start}
	}
	p.checkType(v, t, name.start)
	return v
}

func (p *bodyParser) checkType(v ir.Value, usedAs *ir.Type, at int) {
	_, isBlock := v.(*ir.Block)
	switch {
	case usedAs == unknownType:
	case usedAs == ir.Label && !isBlock:
		panic(p.problemAt(at, "%s is a value, but is used here as a block", v))
	case v.Type() == unknownType:
		ir.LocalOf(v).Ty = usedAs
	case !v.Type().Equal(usedAs):
		panic(p.problemAt(at, "%s has type %s, but is used here as %s", v, v.Type(), usedAs))
	}
}

func (p *bodyParser) checkNames() {
	if len(p.forwardRefs) == 0 {
		return
	}
	first := slices.MinFunc(slices.Collect(maps.Values(p.forwardRefs)), func(a, b forwardRef) int { return a.firstUse - b.firstUse })
	panic(p.problemAt(first.firstUse, "%s is never defined in %s", first, p.function).
		DidYouMean(first.String(), slices.Sorted(maps.Keys(p.defined))))
}

func (p *bodyParser) checkPhis() {
	for _, b := range p.function.Blocks {
		if in, invalid := b.PhiError(); invalid != "" {
			panic(p.problemAt(p.starts[in], "%s", invalid))
		}
	}
}
