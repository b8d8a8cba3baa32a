package build

import (
	"fmt"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
)

// A sequence is nodes that are glued together, so that nothing is scheduled between them.
type sequence struct {
	*builder
	chain     dag.Value
	glue      []dag.Value // none before the first node
	registers []dag.Value // those written so far
}

// add appends a node that yields the given results, a chain and glue.
func (s *sequence) add(op dag.Op, results []dag.Type, operands ...dag.Value) dag.Value {
	operands = append(append([]dag.Value{s.chain}, operands...), s.glue...)
	n := s.Get(dag.Shape{Op: op, Types: append(results, dag.Chain, dag.Glue), Operands: operands}).Node
	s.chain, s.glue = n.OutChain(), []dag.Value{{Node: n, Result: len(n.Types) - 1}}
	return n.Value()
}

func (s *sequence) copyTo(name string, v dag.Value) {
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
		callee = b.Leaf("TargetGlobalAddress", b.word, fmt.Sprintf("<ptr %s> 0", global))
	} else {
		callee = b.value(in.Callee.Value)
	}
	results := b.call(callee, arguments, b.memberTypes(in.Ty), in.Result)
	for _, result := range results {
		guess(result, "%s", doubtOfResult(in))
	}
	return results
}

func (b *builder) call(callee dag.Value, arguments []argument, results []dag.Type, resultAttributes ir.Attributes) []dag.Value {
	zero := b.targetConstant(b.word, 0)
	s := &sequence{builder: b, chain: b.afterLoads()}
	s.add("callseq_start", nil, zero, zero)
	s.glue = nil
	s.pass(arguments)
	s.add(dag.Op(b.family+"CALL"), nil, append([]dag.Value{callee}, s.registers...)...)
	s.add("callseq_end", nil, zero, zero)

	var members []dag.Value
	registers := b.resultRegisters(results)
	for i, names := range registers {
		c := b.carry(results[i])
		if results[i].IsInteger() && !results[i].IsVector() {
			c = b.hold(results[i])
		}
		parts := make([]dag.Value, len(names))
		for j, name := range names {
			if parts[j] = s.add(dag.CopyFromReg, []dag.Type{c.part}, b.register(c.part, name)); c.unusual {
				guess(parts[j], "foldstep does not model how a %s is returned", results[i])
			}
		}
		members = append(members, b.assemble(results[i], c, parts, resultAttributes))
	}
	if b.Root = s.chain; registers == nil {
		return b.opaque("result", results, []dag.Value{s.chain}, "foldstep does not model a result that is returned through memory")
	}
	return members
}

// pass stores the arguments that go on the stack, then copies the others to their registers.
func (s *sequence) pass(arguments []argument) {
	a := allotment{s.machine, s.arguments}
	registers := make([]string, len(arguments))
	var stores []dag.Value
	offset := 0
	for i, arg := range arguments {
		c := s.carry(arg.Type())
		arguments[i].Value = s.widen(arg.Value, c, arg.attributes)
		if registers[i] = a.take(arg.Type(), c)[0]; registers[i] == "" {
			v := arguments[i].Value
			address := s.offset(s.copyFrom(s.chain, s.register(s.word, s.stack)), offset, 0)
			memory := &dag.Memory{Type: v.Type(), Operand: fmt.Sprintf("(store (s%d) into stack + %d)", v.Type().Size(), offset)}
			stores, offset = append(stores, s.store(s.chain, v, address, memory)), offset+v.Type().Size()/8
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
	s := &sequence{builder: b, chain: b.afterExports()}
	if len(in.Operands) > 0 {
		members := b.members(in.Operand(0))
		registers := b.resultRegisters(b.memberTypes(in.Operand(0).Type()))
		for i, member := range members {
			if i < len(registers) {
				s.copyTo(registers[i][0], b.widen(member, b.hold(member.Type()), b.Result))
			} else {
				s.chain = b.storeResult(s.chain, member)
			}
		}
	}
	b.Root = b.Make(dag.Op(b.family+"RET_GLUE"), dag.Chain, append(append([]dag.Value{s.chain}, s.registers...), s.glue...)...)
}

func (b *builder) storeResult(chain, member dag.Value) dag.Value {
	if b.resultAddress.Node == nil {
		b.nextRegister++
		b.resultAddress = b.copyFrom(b.Entry(), b.virtual(b.word, b.nextRegister-1))
	}
	return b.store(chain, member, b.resultAddress, &dag.Memory{Type: member.Type(), Operand: fmt.Sprintf("(store (s%d))", member.Type().Size())})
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
	condition, taken, other := b.value(in.Operand(0)), in.Target(0), in.Target(1)
	doubtSplitCondition(in.Operand(0), condition)
	if isNext(taken) {
		condition, taken, other = b.arithmetic("xor", 0, condition, b.number(condition.Type(), -1)), other, taken
	}
	conditional := b.Make("brcond", dag.Chain, b.afterExports(), condition, b.label(taken))
	b.Root = b.Make("br", dag.Chain, conditional, b.label(other))
}
