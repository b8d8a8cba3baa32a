package ll

import (
	"maps"
	"slices"
	"sync"

	"foldstep/engine/ir"
)

// A form reads what follows an opcode and its flags.
type form func(*bodyParser)

var (
	formsOnce sync.Once
	forms     map[ir.Op]form
)

// formOf is nil for an opcode that has no structure for us.
func formOf(op ir.Op) form {
	switch {
	case op.IsBinary():
		return (*bodyParser).binary
	case op.IsCast():
		return (*bodyParser).cast
	}
	formsOnce.Do(func() { forms = otherForms() })
	return forms[op]
}

func otherForms() map[ir.Op]form {
	// sameType is the form of an instruction whose result has the type of its first operand.
	sameType := func(operands int) form { return func(p *bodyParser) { p.in.Ty = p.typedOperands(operands) } }
	return map[ir.Op]form{
		ir.FNeg:           sameType(1),
		ir.Freeze:         sameType(1),
		ir.InsertElement:  sameType(3),
		ir.ICmp:           (*bodyParser).compare,
		ir.FCmp:           (*bodyParser).compare,
		ir.Select:         (*bodyParser).selectOperands,
		ir.ExtractElement: func(p *bodyParser) { p.in.Ty = p.typedOperands(2).Scalar() },
		ir.ShuffleVector:  (*bodyParser).shuffle,
		ir.ExtractValue:   func(p *bodyParser) { p.in.Ty = p.member(p.typedOperands(1)) },
		ir.InsertValue:    (*bodyParser).insertValue,
		ir.Phi:            (*bodyParser).phi,
		ir.Alloca:         (*bodyParser).alloca,
		ir.Load:           (*bodyParser).load,
		ir.Store:          func(p *bodyParser) { p.access(2) },
		ir.GetElementPtr:  (*bodyParser).address,
		ir.AtomicRMW:      (*bodyParser).readModifyWrite,
		ir.CmpXchg:        (*bodyParser).compareExchange,
		ir.Fence:          (*bodyParser).ordering,
		ir.VAArg:          (*bodyParser).vaArg,
		ir.LandingPad:     (*bodyParser).landingPad,
		ir.Call:           (*bodyParser).call,
		ir.Invoke:         (*bodyParser).invoke,
		ir.CallBr:         (*bodyParser).callBranch,
		ir.Ret:            (*bodyParser).ret,
		ir.Br:             (*bodyParser).branch,
		ir.Switch:         (*bodyParser).cases,
		ir.IndirectBr:     (*bodyParser).indirectBranch,
		ir.Resume:         func(p *bodyParser) { p.typedOperands(1) },
		ir.Unreachable:    func(*bodyParser) {},
	}
}

// opcodes lists the words that a mistyped opcode is compared with.
func opcodes() []string {
	words := []string{"add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
		"fadd", "fsub", "fmul", "fdiv", "trunc", "zext", "sext", "bitcast",
		"catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret"}
	for _, op := range slices.Sorted(maps.Keys(otherForms())) {
		words = append(words, string(op))
	}
	return words
}

func (p *bodyParser) pair() *ir.Type {
	t := p.typedOperands(1)
	p.expect(",")
	p.operand(t)
	return t
}

func (p *bodyParser) binary() { p.in.Ty = p.pair() }

func (p *bodyParser) cast() {
	p.typedOperands(1)
	p.expect("to")
	p.in.Ty = p.typ()
}

func (p *bodyParser) compare() {
	predicates := "eq ne ugt uge ult ule sgt sge slt sle"
	if p.in.Op == ir.FCmp {
		predicates = ir.FloatPredicates
	}
	p.in.Predicate = p.oneOf("a predicate", predicates)
	p.in.Ty = p.pair().WithScalar(ir.I1)
}

func (p *bodyParser) shuffle() {
	source := p.typedOperands(3)
	p.in.Ty = p.in.Operand(2).Type().WithScalar(source.Scalar())
}

// member reads the indices into an aggregate, and returns the type that they lead to.
func (p *bodyParser) member(t *ir.Type) *ir.Type {
	for p.more() {
		start := p.start
		index := p.count("an index")
		p.in.Indices = append(p.in.Indices, index)
		switch {
		case t.Kind == ir.OpaqueKind:
			t = unknownType
		case t.Kind == ir.StructKind && index < len(t.Fields), t.Kind == ir.ArrayKind && index < t.Len:
			t = t.Member(index)
		default:
			panic(p.problemAt(start, "%s has no part %d", t, index))
		}
	}
	return t
}

func (p *bodyParser) phi() {
	p.in.Ty = p.typ()
	for another := p.at("["); another; another = p.more() {
		p.expect("[")
		p.operand(p.in.Ty)
		p.expect(",")
		p.target()
		p.expect("]")
	}
}

func (p *bodyParser) leadingType() *ir.Type {
	t := p.typ()
	p.expect(",")
	return t
}

func (p *bodyParser) alloca() {
	p.take("inalloca")
	p.take("swifterror")
	p.in.Elem = p.typ()
	p.in.Ty = ir.Ptr
	if p.more() {
		p.typedOperands(1)
	}
}

func (p *bodyParser) access(operands int) {
	p.typedOperands(operands)
	if p.in.Flags.Has(ir.Atomic) {
		p.ordering()
	}
}

func (p *bodyParser) ordering() {
	if p.take("syncscope") {
		p.skip(nil)
	}
	p.in.Ordering = p.oneOf("an ordering", "unordered monotonic acquire release acq_rel seq_cst")
}

func (p *bodyParser) readModifyWrite() {
	p.in.Predicate = p.need(wordToken, "an operation").text
	p.in.Flags |= ir.Atomic
	p.access(2)
	p.in.Ty = p.in.Operand(1).Type()
}

func (p *bodyParser) compareExchange() {
	p.in.Flags |= ir.Atomic
	p.access(3)
	p.need(wordToken, "the ordering on failure")
	p.in.Ty = ir.StructType([]*ir.Type{p.in.Operand(1).Type(), ir.I1}, false)
}

func (p *bodyParser) address() {
	in := p.in
	in.Elem = p.leadingType()
	in.Ty = p.typedOperands(1)
	for p.more() {
		if index := p.typedOperands(1); index.IsVector() {
			in.Ty = index.WithScalar(in.Ty.Scalar())
		}
	}
}

func (p *bodyParser) landingPad() {
	p.in.Ty = p.typ()
	p.take("cleanup")
	for p.take("catch") || p.take("filter") {
		p.typedOperands(1)
	}
}

func (p *bodyParser) ret() {
	start := p.start
	t := p.typ()
	if !t.Equal(p.function.Content) {
		panic(p.problemAt(start, "%s returns %s, not %s", p.function, p.function.Content, t))
	}
	if t.Kind != ir.VoidKind {
		p.operand(t)
	}
}

func (p *bodyParser) branch() {
	if !p.at("label") {
		p.typedOperands(1)
		p.expect(",")
		p.label()
		p.expect(",")
	}
	p.label()
}

func (p *bodyParser) cases() {
	p.typedOperands(1)
	p.expect(",")
	p.label()
	p.expect("[")
	for !p.take("]") {
		p.typedOperands(1)
		p.expect(",")
		p.label()
	}
}

func (p *bodyParser) labels() {
	p.expect("[")
	p.list("]", p.label)
}

func (p *bodyParser) selectOperands() {
	p.typedOperands(3)
	p.in.Ty = p.in.Operand(1).Type()
}

func (p *bodyParser) insertValue() {
	p.in.Ty = p.typedOperands(2)
	p.member(p.in.Ty)
}

func (p *bodyParser) load() {
	p.in.Ty = p.leadingType()
	p.access(1)
}

func (p *bodyParser) vaArg() {
	p.typedOperands(1)
	p.expect(",")
	p.in.Ty = p.typ()
}

func (p *bodyParser) indirectBranch() {
	p.typedOperands(1)
	p.expect(",")
	p.labels()
}
