package ll

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/ir"
)

// atValue reports whether a value starts here, which is where its attributes end.
func (p *parser) atValue() bool {
	if p.kind != wordToken {
		return p.kind != stringToken
	}
	switch word := p.text; word {
	case "true", "false", "null", "none", "undef", "poison", "zeroinitializer", "splat", "c", "asm",
		"blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth":
		return true
	default:
		return p.atExpression() || strings.HasPrefix(word[1:], "0x")
	}
}

// atExpression reports whether a constant expression starts here, of a kind that LLVM has or had.
func (p *parser) atExpression() bool {
	op := ir.Op(p.text)
	return p.kind == wordToken && (op.IsBinary() || op.IsCast() || slices.Contains([]ir.Op{
		ir.GetElementPtr, ir.ICmp, ir.FCmp, ir.Select, ir.ExtractElement, ir.InsertElement, ir.ShuffleVector,
	}, op))
}

// constant reads a constant of a known type, or the name of a global.
func (p *parser) constant(t *ir.Type) ir.Value {
	if p.kind == globalToken {
		if t.Kind != ir.PointerKind {
			panic(p.problem("%s is an address, not %s", p.text, t))
		}
		return p.global(p.need(globalToken, "a global").text, t)
	}
	defer p.descend()()
	start := p.start
	c := p.literal(t)
	c.Ty = t
	c.Text = p.since(start)
	return c
}

func (p *parser) typedConstant() ir.Value { return p.constant(p.typ()) }

func (p *parser) literal(t *ir.Type) *ir.Const {
	switch word := p.text; {
	case p.kind == numberToken, p.kind == wordToken && strings.HasPrefix(word[1:], "0x"):
		return p.number(t)
	case p.at("true"), p.at("false"):
		p.checkConstantType(t.IsInt(1), t)
		p.advance()
		return ir.Int(t, int64(strings.Count(word, "true")))
	case p.at("null"):
		p.checkConstantType(t.Kind == ir.PointerKind, t)
		fallthrough
	case p.at("zeroinitializer"):
		p.advance()
		return ir.Zero(t)
	case p.take("undef"):
		return ir.Undef(t)
	case p.take("poison"):
		return ir.Poison(t)
	case p.at("splat"):
		p.checkConstantType(t.IsVector(), t)
		p.advance()
		p.expect("(")
		lane := p.element(t.Elem)
		p.expect(")")
		return ir.Splat(t, lane)
	case p.nesting() > 0 && !p.at("("):
		return p.aggregate(t)
	case p.atExpression():
		return p.expression(t)
	}
	p.opaqueConstant(t)
	return &ir.Const{}
}

// checkConstantType refuses a constant that the type cannot have.
func (p *parser) checkConstantType(fits bool, t *ir.Type) {
	if !fits {
		panic(p.problem("%s is no value of type %s", p.found(), t))
	}
}

func (p *parser) opaqueConstant(t *ir.Type) {
	switch {
	case p.take("none"):
	case p.take("c"):
		p.need(stringToken, "a string")
	case p.take("dso_local_equivalent"), p.take("no_cfi"):
		p.need(globalToken, "a function")
	case p.take("blockaddress"), p.take("ptrauth"):
		p.skip(nil)
	case p.take("asm"):
		for p.kind == wordToken {
			p.advance()
		}
		p.need(stringToken, "the assembly text")
		p.expect(",")
		p.need(stringToken, "the constraints")
	default:
		invalid := p.missing("a value of type " + t.String())
		if p.kind == wordToken && !p.first {
			invalid = invalid.Suggest("The name of a local value starts with %%.").
				DidYouMean(p.text, []string{"poison", "undef", "zeroinitializer", "splat"})
		}
		panic(invalid)
	}
}

// element reads a lane or field, with its type in front. A nil want takes any type.
func (p *parser) element(want *ir.Type) ir.Value {
	start := p.start
	part := p.typedConstant()
	if want != nil && !part.Type().Equal(want) {
		panic(p.problemAt(start, "expected a constant of type %s, found one of type %s", want, part.Type()))
	}
	return part
}

func (p *parser) aggregate(t *ir.Type) *ir.Const {
	start, c := p.start, &ir.Const{Kind: ir.ListConst}
	packed := p.at("<") && p.peek().text == "{"
	if packed {
		p.advance()
	}
	kind, closer, length := ir.StructKind, "}", len(t.Fields)
	if p.at("<") {
		kind, closer, length = ir.VectorKind, ">", t.Len
	} else if p.at("[") {
		kind, closer, length = ir.ArrayKind, "]", t.Len
	}
	p.checkConstantType(t.Kind == kind && !t.Scalable || t.Kind == ir.OpaqueKind, t)
	p.advance()
	p.list(closer, func() { c.Elems = append(c.Elems, p.element(t.Member(len(c.Elems)))) })
	if packed {
		p.expect(">")
	}
	if t.Kind == ir.OpaqueKind {
		return &ir.Const{}
	}
	if len(c.Elems) != length {
		panic(p.problemAt(start, "this constant has %d parts, but %s has %d", len(c.Elems), t, length))
	}
	return c
}

// expression reads a constant expression such as getelementptr (i8, ptr @g, i64 4).
func (p *parser) expression(t *ir.Type) *ir.Const {
	start := p.start
	in := &ir.Instr{Op: ir.Op(p.text), Local: ir.Local{Ty: t}}
	p.advance()
	in.Flags = p.flags()
	if p.take("inrange") {
		p.skip(nil)
	} else if in.Op == ir.ICmp || in.Op == ir.FCmp {
		in.Predicate = p.need(wordToken, "a predicate").text
	}
	p.expect("(")
	if in.Op == ir.GetElementPtr {
		in.Elem = p.typ()
		p.expect(",")
	}
	p.list(")", func() {
		p.take("inrange")
		in.Operands = append(in.Operands, &ir.Use{Value: p.typedConstant(), User: in})
		if in.Op.IsCast() {
			p.expect("to")
			p.typ()
		}
	})
	if invalid := in.TypeError(); invalid != "" {
		panic(p.problemAt(start, "%s", invalid))
	}
	if lane := ir.SplatOf(in); lane != nil { // how LLVM 19 spells a scalable splat
		return ir.Splat(t, lane)
	}
	return &ir.Const{Kind: ir.ExprConst, Expr: in}
}

func (p *parser) number(t *ir.Type) *ir.Const {
	var c *ir.Const
	switch t.Kind {
	case ir.IntKind:
		if n := integer(p.text); n != nil {
			c = ir.BigInt(t, n)
		}
	case ir.FloatKind:
		if bits := ir.ParseFloat(p.text, t); bits != nil {
			c = &ir.Const{Kind: ir.FloatConst, Bits: bits}
		}
	case ir.VectorKind:
		panic(p.problem("%s is no value of type %s", p.found(), t).Suggest("Write splat (%s %s).", t.Elem, p.text))
	}
	p.checkConstantType(c != nil, t)
	p.advance()
	return c
}

// integer reads -7, u0xFF or s0xFF. It is nil for anything else.
func integer(text string) *big.Int {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return big.NewInt(n)
	}
	if len(text) > MaxIntBits/3 {
		return nil
	}
	digits, base := text, 10
	if strings.HasPrefix(text[1:], "0x") {
		digits, base = text[3:], 16
	}
	n, ok := new(big.Int).SetString(digits, base)
	if ok && text[0] == 's' && n.Sign() > 0 { // its highest set bit is the sign
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	return n
}
