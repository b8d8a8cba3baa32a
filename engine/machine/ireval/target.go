package ireval

import (
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/intrinsic"
	"foldstep/engine/machine/ssa"
)

// targetIntrinsic runs an intrinsic that only one target has, such as llvm.riscv.vadd.
func (m *Machine) targetIntrinsic(in *ir.Instr, op ssa.Operation) (_ ssa.Value, covered bool) {
	if !strings.HasPrefix(op.Name, string(m.Arch)+".") {
		return ssa.Value{}, false
	}
	call := intrinsic.Call{Instr: in, Function: m.function, Operands: op.Operands, Core: &m.Core}
	if in.Ty.Kind != ir.VoidKind {
		for _, member := range m.Members(in.Ty) {
			call.Results = append(call.Results, m.typeOf(member))
		}
	}
	results, covered := intrinsic.Run(call)
	switch {
	case !covered || len(results) == 0:
		return ssa.Value{}, covered
	case in.Ty.IsAggregate():
		return joined(op.Result, len(results), func(i int) ssa.Value { return results[i] }), true
	}
	return results[0], true
}

// tupleType holds a tuple of RISC-V vectors as its registers would: each field starts one of its own.
func (m *Machine) tupleType(field *ir.Type, fields int) ssa.Type {
	bytes := max(field.Len, ssa.VectorBlockBits/8) * m.VScale
	return ssa.Type{Bits: 8, Lanes: fields * bytes, Use: machine.Raw}
}
