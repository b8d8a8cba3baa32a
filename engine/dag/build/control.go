package build

import (
	"fmt"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
)

// A gluedSequence is nodes that are glued together, so that nothing is scheduled between them.
type gluedSequence struct {
	*builder
	chain     dag.Value
	glue      []dag.Value // none before the first node
	registers []dag.Value // those written so far
}

// add appends a node that yields the given results, a chain and glue.
func (s *gluedSequence) add(op dag.Op, results []dag.Type, operands ...dag.Value) dag.Value {
	operands = append(append([]dag.Value{s.chain}, operands...), s.glue...)
	n := s.Get(dag.Shape{Op: op, Types: append(results, dag.Chain, dag.Glue), Operands: operands}).Node
	s.chain = n.OutChain()
	s.glue = []dag.Value{{Node: n, Result: len(n.Types) - 1}}
	return n.Value()
}

func (s *gluedSequence) copyTo(name string, v dag.Value) {
	register := s.register(v.Type(), name)
	s.registers = append(s.registers, register)
	s.add(dag.CopyToReg, nil, register, v)
}

// An argument is a value on its way to a callee.
type argument struct {
	dag.Value
	attributes ir.Attributes
}

func (b *builder) callInstruction(in *ir.Instr) []dag.Value {
	var arguments []argument
	for _, operand := range in.Operands {
		for _, member := range b.members(operand.Value) {
			arguments = append(arguments, argument{member, operand.Attributes})
		}
	}
	var callee dag.Value
	if global, direct := in.Callee.Value.(*ir.Global); direct {
		callee = b.Leaf("TargetGlobalAddress", b.pointerType, fmt.Sprintf("<ptr %s> 0", global))
	} else {
		callee = b.value(in.Callee.Value)
	}
	results := b.call(callee, arguments, b.memberTypes(in.Ty), in.Result)
	for _, result := range results {
		markUnknown(result, "%s", whyResultUnknown(in))
	}
	return results
}

func (b *builder) call(callee dag.Value, arguments []argument, results []dag.Type, resultAttributes ir.Attributes) []dag.Value {
	zero := b.targetConstant(b.pointerType, 0)
	s := &gluedSequence{builder: b, chain: b.afterLoads()}
	s.add("callseq_start", nil, zero, zero)
	s.glue = nil
	s.pass(arguments)
	s.add(dag.Op(b.nodePrefix+"CALL"), nil, append([]dag.Value{callee}, s.registers...)...)
	s.add("callseq_end", nil, zero, zero)

	var members []dag.Value
	registers := b.resultRegisters(results)
	for i, names := range registers {
		p := b.passingOf(results[i])
		if results[i].IsInteger() && !results[i].IsVector() {
			p = b.passingBetweenBlocks(results[i])
		}
		parts := make([]dag.Value, len(names))
		for j, name := range names {
			parts[j] = s.add(dag.CopyFromReg, []dag.Type{p.part}, b.register(p.part, name))
			if p.unmodelled {
				markUnknown(parts[j], "foldstep does not model how a %s is returned", results[i])
			}
		}
		members = append(members, b.assemble(results[i], p, parts, resultAttributes))
	}
	b.Root = s.chain
	if registers == nil {
		return b.opaque("result", results, []dag.Value{s.chain}, "foldstep does not model a result that is returned through memory")
	}
	return members
}

// pass stores the arguments that go on the stack, then copies the others to their registers.
func (s *gluedSequence) pass(arguments []argument) {
	a := registerAllocator{s.lowering, s.arguments}
	registers := make([]string, len(arguments))
	var stores []dag.Value
	offset := 0
	for i, arg := range arguments {
		p := s.passingOf(arg.Type())
		arguments[i].Value = s.widen(arg.Value, p, arg.attributes)
		registers[i] = a.allocate(arg.Type(), p)[0]
		if registers[i] == "" {
			v := arguments[i].Value
			address := s.offset(s.copyFrom(s.chain, s.register(s.pointerType, s.stackPointer)), offset, 0)
			memory := &dag.Memory{Type: v.Type(), Operand: fmt.Sprintf("(store (s%d) into stack + %d)", v.Type().Size(), offset)}
			stores = append(stores, s.store(s.chain, v, address, memory))
			offset = offset + v.Type().Size()/8
		}
	}
	if len(stores) > 0 {
		s.chain = s.Join(stores...)
	}
	for i, name := range registers {
		if name != "" {
			s.copyTo(name, arguments[i].Value)
		}
	}
}

func (b *builder) ret(in *ir.Instr) {
	s := &gluedSequence{builder: b, chain: b.afterExports()}
	if len(in.Operands) > 0 {
		members := b.members(in.Operand(0))
		registers := b.resultRegisters(b.memberTypes(in.Operand(0).Type()))
		for i, member := range members {
			if i < len(registers) {
				s.copyTo(registers[i][0], b.widen(member, b.passingBetweenBlocks(member.Type()), b.Result))
			} else {
				s.chain = b.storeResult(s.chain, member)
			}
		}
	}
	b.Root = b.Make(dag.Op(b.nodePrefix+"RET_GLUE"), dag.Chain, append(append([]dag.Value{s.chain}, s.registers...), s.glue...)...)
}

func (b *builder) storeResult(chain, member dag.Value) dag.Value {
	if b.resultAddress.Node == nil {
		b.nextRegister++
		b.resultAddress = b.copyFrom(b.Entry(), b.virtual(b.pointerType, b.nextRegister-1))
	}
	return b.store(chain, member, b.resultAddress,
		&dag.Memory{Type: member.Type(), Operand: fmt.Sprintf("(store (s%d))", member.Type().Size())})
}

func (b *builder) label(block *ir.Block) dag.Value {
	return b.Leaf("BasicBlock", dag.Chain, "<"+strings.TrimPrefix(block.Name, "%")+">")
}

// branch jumps only where it cannot fall through, and inverts its condition to that end.
func (b *builder) branch(in *ir.Instr) {
	isNext := func(block *ir.Block) bool { return block.Index == b.block.Index+1 }
	if len(in.Operands) == 0 {
		if chain := b.afterExports(); !isNext(in.Target(0)) {
			b.Root = b.Make("br", dag.Chain, chain, b.label(in.Target(0)))
		}
		return
	}
	condition := b.value(in.Operand(0))
	taken := in.Target(0)
	other := in.Target(1)
	markSplitCondition(in.Operand(0), condition)
	if isNext(taken) {
		condition = b.arithmetic("xor", 0, condition, b.integer(condition.Type(), -1))
		taken, other = other, taken
	}
	conditional := b.Make("brcond", dag.Chain, b.afterExports(), condition, b.label(taken))
	b.Root = b.Make("br", dag.Chain, conditional, b.label(other))
}
