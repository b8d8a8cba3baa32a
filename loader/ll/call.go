package ll

import "foldstep/engine/ir"

func (p *bodyParser) call() {
	in := p.in
	front := p.attributes(p.atType)
	in.Ty = p.typ()
	in.Callee = p.callee(ir.Has(front.all, "addrspace"))
	p.expect("(")
	p.list(")", p.argument)
	own := p.attributes(func() bool {
		// The next instruction may start with a word too.
		return p.kind == wordToken && (p.first || p.at("to") || p.at("tail") || formOf(ir.Op(p.text)) != nil)
	})
	in.Bundles = p.at("[")
	if in.Bundles {
		arguments := len(in.Operands)
		p.skip(func() { p.noteOperand(false) })
		in.Operands = in.Operands[:arguments]
	}
	in.Attributes = joinAttributes(withoutResult(front.all), own.all)
	in.Result = front.all
	in.Ranges = front.ranges
	if g, direct := in.Callee.Value.(*ir.Global); direct {
		inherit(in, g)
	}
}

func (p *bodyParser) callee(otherSpace bool) *ir.Use {
	if otherSpace && p.kind == localToken {
		return p.use(unknownType)
	}
	return p.use(ir.Ptr)
}

// inherit adds what the callee is declared with.
func inherit(call *ir.Instr, callee *ir.Global) {
	call.Attributes = joinAttributes(callee.Attributes, call.Attributes)
	call.Result = joinAttributes(callee.Result, call.Result)
	if call.Ranges == nil && callee.Content != nil && callee.Content.Equal(call.Ty) {
		call.Ranges = callee.Ranges
	}
	for i, argument := range call.Operands[:min(len(call.Operands), len(callee.Params))] {
		argument.Attributes = joinAttributes(callee.Params[i], argument.Attributes)
	}
}

func (p *bodyParser) argument() {
	if p.take("...") {
		return
	}
	t := p.typ()
	if t.String() == "metadata" {
		p.metadataArgument(t)
		return
	}
	attributes := p.attributes(p.atValue)
	p.operand(t)
	p.in.Operands[len(p.in.Operands)-1].Attributes = attributes.all
}

// metadataArgument reads an operand such as !"round.dynamic", or a value that is wrapped as metadata.
func (p *bodyParser) metadataArgument(t *ir.Type) {
	start := p.start
	for !p.at(",") && !p.at(")") {
		p.skip(func() { p.noteOperand(true) })
	}
	text := p.source[start:max(start, p.previousEnd)]
	p.in.Operands = append(p.in.Operands, &ir.Use{Value: &ir.Const{Ty: t, Text: text}, User: p.in})
}

func (p *bodyParser) invoke() {
	p.call()
	p.expect("to")
	p.label()
	p.expect("unwind")
	p.label()
}

func (p *bodyParser) callBranch() {
	p.call()
	p.expect("to")
	p.label()
	p.labels()
}
