package ll

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/loader/problem"
)

// instruction reads one instruction or debug record.
func (p *bodyParser) instruction() *ir.Instr {
	start, name := p.start, ""
	if p.kind == localToken {
		name = p.text
		p.advance()
		p.expect("=")
	}
	in := &ir.Instr{Local: ir.Local{Ty: ir.Void}}
	p.in = in
	p.inStart = p.start
	p.operation(name != "")
	in.Text = p.since(p.inStart)
	in.SourceLine = p.place(start)
	if invalid := in.TypeError(); invalid != "" {
		panic(p.problemAt(p.inStart, "%s", invalid))
	}
	if in.Op == ir.Phi {
		p.starts[in] = start
	}
	switch {
	case in.Ty.Kind != ir.VoidKind:
		p.define(in, name, start)
	case name != "":
		panic(p.problemAt(start, "this %s gives no value, so it cannot be named %s", in.Op, name))
	}
	return in
}

func (p *bodyParser) operation(named bool) {
	in := p.in
	if p.kind == hashToken && strings.HasPrefix(p.text, "#dbg_") {
		in.Op = ir.DebugRecord
		p.advance()
		p.skip(func() { p.noteOperand(true) })
		return
	}
	in.Flags = p.flags()
	opcode := p.token
	if opcode.kind != wordToken || strings.Contains(opcode.text, ".") {
		panic(p.problem("expected an instruction, found %s", p.found()))
	}
	in.Op = ir.Op(opcode.text)
	p.advance()
	if form := formOf(in.Op); form != nil {
		in.Flags |= p.flags()
		form(p)
		p.trailer()
		return
	}
	if closest, near := problem.Closest(opcode.text, opcodes()); near && closest != opcode.text {
		panic(p.problemAt(opcode.start, "there is no instruction called %s", opcode.text).Suggest("Did you mean %s?", closest))
	}
	p.opaque(named)
}

func (p *parser) flags() (flags ir.Flags) {
	for p.kind == wordToken && ir.FlagNamed(p.text) != 0 {
		flags |= ir.FlagNamed(p.text)
		p.advance()
	}
	return flags
}

// opaque reads the rest of the line. Any local that it names is an operand.
func (p *bodyParser) opaque(named bool) {
	p.in.Opaque = true
	if named {
		p.in.Ty = unknownType
	}
	for !p.first && !p.at("}") {
		p.skip(func() { p.noteOperand(false) })
	}
}

// noteOperand notes the token if it names a value, in text that has no structure for us.
func (p *bodyParser) noteOperand(debug bool) {
	if _, isType := p.module.entities[localName(p.text)]; p.kind != localToken || isType {
		return
	}
	if next := p.peek(); !next.first && (next.kind == localToken || debug && next.text != "," && next.text != ")") {
		return // a type, in a function that came without its types
	}
	in, t, list := p.in, unknownType, &p.in.Operands
	if strings.HasSuffix(p.source[:p.previousEnd], "label") {
		t, list = ir.Label, &in.Labels
	}
	use := in.Refer(p.local(p.token, t), p.start-p.inStart, p.end-p.inStart, debug)
	if !debug {
		*list = append(*list, use)
	}
}

// use reads a value of a known type.
func (p *bodyParser) use(t *ir.Type) *ir.Use {
	start := p.start
	var v ir.Value
	if p.kind == localToken {
		v = p.local(p.need(localToken, "a value"), t)
	} else {
		v = p.constant(t)
	}
	return p.in.Refer(v, start-p.inStart, p.previousEnd-p.inStart, false)
}

func (p *bodyParser) operand(t *ir.Type) { p.in.Operands = append(p.in.Operands, p.use(t)) }

// typedOperands reads n operands, each with its type in front, and returns the type of the first.
func (p *bodyParser) typedOperands(n int) *ir.Type {
	t := p.typ()
	p.operand(t)
	for range n - 1 {
		p.expect(",")
		p.operand(p.typ())
	}
	return t
}

// more takes a comma that leads to another operand, and not to the trailer.
func (p *bodyParser) more() bool {
	if !p.at(",") {
		return false
	}
	next := p.peek()
	return next.kind != metaToken && next.text != "align" && next.text != "addrspace" && p.take(",")
}

func (p *bodyParser) target() {
	if p.kind != localToken {
		panic(p.missing("a block"))
	}
	p.in.Labels = append(p.in.Labels, p.use(ir.Label))
}

func (p *bodyParser) label() {
	p.expect("label")
	p.target()
}

// trailer reads the alignment and the metadata at the end of an instruction.
func (p *bodyParser) trailer() {
	for in := p.in; p.take(","); {
		switch {
		case p.take("align"):
			in.Align = p.count("an alignment")
		case p.at("addrspace"):
			in.Ty = ir.PointerType(p.addressSpace())
		default:
			p.attachment(p.need(metaToken, "an alignment or metadata").text[1:])
		}
	}
}

func (p *bodyParser) attachment(kind string) {
	in, start := p.in, p.start
	switch kind {
	case "dbg":
		in.Origin = p.origin(p.text)
	case "range":
		if ranges := p.ranges(); ranges != nil {
			in.Ranges = ranges
		}
	}
	p.metadata(nil)
	if in.Metadata == nil {
		in.Metadata = map[string]string{}
	}
	in.Metadata[kind] = p.since(start)
}

func (p *bodyParser) oneOf(what, words string) string {
	word, known := p.text, strings.Fields(words)
	if !slices.Contains(known, word) {
		panic(p.missing(what).Suggest("It is one of: %s.", strings.Join(known, ", ")))
	}
	p.advance()
	return word
}
