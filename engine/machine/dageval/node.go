package dageval

import (
	"strings"
	"sync"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
)

// renamed lists the opcodes that are a shared operation under another name. Those with the same name need no entry.
var renamed = sync.OnceValue(func() map[dag.Op]string {
	return map[dag.Op]string{
		"srl": "lshr", "sra": "ashr", "truncate": "trunc", "zero_extend": "zext", "sign_extend": "sext", "any_extend": "anyext",
		"saddsat": "sadd.sat", "uaddsat": "uadd.sat", "ssubsat": "ssub.sat", "usubsat": "usub.sat", "sshlsat": "sshl.sat", "ushlsat": "ushl.sat",
		"mulhs": "smulh", "mulhu": "umulh", "abds": "sabd", "abdu": "uabd",
		"avgfloors": "savgfloor", "avgflooru": "uavgfloor", "avgceils": "savgceil", "avgceilu": "uavgceil",
		"fp_extend": "fpext", "fp_round": "fptrunc", "fp_to_sint": "fptosi", "fp_to_uint": "fptoui", "sint_to_fp": "sitofp", "uint_to_fp": "uitofp",
		"fsqrt": "sqrt", "fcopysign": "copysign", "ffloor": "floor", "fceil": "ceil", "frint": "rint", "fnearbyint": "nearbyint",
		"fround": "round", "froundeven": "roundeven", "fminnum": "minnum", "fmaxnum": "maxnum", "fminimum": "minimum", "fmaximum": "maximum",
		"fminimumnum": "minimumnum", "fmaximumnum": "maximumnum",
		"vselect": "select", "extract_vector_elt": "extractelement", "insert_vector_elt": "insertelement", "splat_vector": "splat",
		"extract_subvector": "vector.extract", "insert_subvector": "vector.insert", "vector_reverse": "vector.reverse",
		"AssertAlign": "bitcast", "AssertNoFPClass": "bitcast", "X86ISD::Wrapper": "bitcast", "X86ISD::WrapperRIP": "bitcast", "ARMISD::Wrapper": "bitcast",
	}
})

// A node is one being evaluated. If any of the operations that it is made of is not covered, neither is it.
type node struct {
	*dag.Node
	m        *Machine
	result   ssa.Type
	x        []ssa.Value
	declined bool
}

func (m *Machine) evaluate(n *dag.Node) ([]ssa.Value, bool) {
	e := &node{Node: n, m: m, result: m.typeOf(n.Type())}
	if !m.Fits(e.result) {
		return nil, false
	}
	if _, chained := n.InChain(); chained || n.Op == dag.EntryToken {
		return m.chained(n)
	}
	for i := range n.Operands {
		e.x = append(e.x, m.operand(n, i))
	}
	if len(n.Types) > 1 {
		results := e.several()
		return results, !e.declined
	}
	result := e.single()
	return []ssa.Value{result}, !e.declined
}

func (e *node) try(op ssa.Operation) ssa.Value {
	v, covered := e.m.Apply(op)
	if !covered {
		return e.decline()
	}
	return v
}

func (e *node) decline() ssa.Value {
	e.declined = true
	return ssa.Value{}
}

// do is an operation with no flags.
func (e *node) do(name string, t ssa.Type, operands ...ssa.Value) ssa.Value {
	return e.try(ssa.Operation{Name: name, Result: t, Operands: operands})
}

// as is the node itself under the name of a shared operation.
func (e *node) as(name string, operands ...ssa.Value) ssa.Value {
	return e.try(ssa.Operation{Name: name, Flags: e.flags(), Result: e.result, Operands: operands})
}

func (e *node) flags() (flags ir.Flags) {
	for word := range strings.FieldsSeq(e.Flags.String()) {
		flags |= ir.FlagNamed(word)
	}
	return flags
}

func (e *node) single() ssa.Value {
	x, op := e.x, string(e.Op)
	switch count := len(x); {
	case op == "abs", op == "ctlz", op == "cttz":
		return e.as(op, x[0], ssa.Int(1).Small(0))
	case op == "ctlz_zero_undef", op == "cttz_zero_undef":
		return e.as(op[:len("ctlz")], x[0], ssa.Int(1).Small(1))
	case op == "rotl", op == "rotr":
		return e.as("fsh"+op[len("rot"):], x[0], x[0], x[1])
	case op == "setcc":
		return e.boolean(e.result, e.compare(e.Operands[2].Op()))
	case op == "select_cc":
		return e.as("select", e.compare(e.Operands[4].Op()), x[2], x[3])
	case op == "sign_extend_inreg", op == "AssertSext":
		return e.inRegister("sext")
	case op == "AssertZext":
		// A drawn input seldom keeps such a promise, so it is made to.
		return e.inRegister("zext")
	case (op == "fp_to_sint_sat" || op == "fp_to_uint_sat") && count == 2:
		return e.saturating(op[len("fp_to_")] == 's')
	case op == "vscale" && count == 1:
		return e.result.Hold(e.m.Scaled(x[0]).Vector)
	case op == "extract_subvector" && e.Type().IsScalable(), op == "insert_subvector" && e.Operands[1].Type().IsScalable():
		x[count-1] = e.m.Scaled(x[count-1])
	case strings.HasPrefix(op, "vecreduce_"):
		return e.as("vector.reduce."+strings.TrimPrefix(op[len("vecreduce_"):], "seq_"), x...)
	}
	if v, moves := e.moved(); moves {
		return v
	}
	if name, ok := renamed()[e.Op]; ok {
		op = name
	}
	return e.as(op, x...)
}

// moved evaluates the nodes that put a vector or a pair together.
func (e *node) moved() (ssa.Value, bool) {
	x := e.x
	switch e.Op {
	case dag.BuildVector:
		return e.result.Build(func(i int) ssa.Value { return x[min(i, len(x)-1)] }), len(x) > 0
	case "scalar_to_vector":
		return e.do("insertelement", e.result, e.result.Filled(ssa.Poison), x[0], ssa.Int(1).Small(0)), true
	case "build_pair", "concat_vectors":
		parts := make([]machine.Vector, len(x))
		for i := range parts {
			parts[i] = x[i].Vector
		}
		return e.do("bitcast", e.result, ssa.Value{Vector: machine.Concat(parts...)}), true
	case dag.Shuffle:
		lanes, index := e.Mask(), ssa.Int(32)
		mask := index.Of(len(lanes)).Build(func(i int) ssa.Value { return index.Small(lanes[i]) })
		return e.do("shufflevector", e.result, x[0], x[1], mask), true
	case "zero_extend_vector_inreg", "sign_extend_vector_inreg", "any_extend_vector_inreg":
		return e.as(renamed()[dag.Op(strings.TrimSuffix(string(e.Op), "_vector_inreg"))], x...), true
	}
	return ssa.Value{}, false
}

// compare gives one bit for each lane of the first two operands.
func (e *node) compare(condition dag.Op) ssa.Value {
	code := strings.TrimSuffix(strings.TrimPrefix(string(condition), "set"), "2")
	op := ssa.Operation{Name: "icmp", Predicate: code, Flags: e.flags(), Result: ssa.Int(1).Of(e.x[0].Type.Lanes), Operands: e.x[:2]}
	relation := condition.LeavesNaNOpen() && len(code) == len("lt")
	switch isFloat := e.x[0].Type.Use == machine.Float; {
	case isFloat && relation:
		op.Name, op.Predicate, op.Flags = "fcmp", "o"+code, op.Flags|ir.NNaN
	case isFloat && code == "o":
		op.Name, op.Predicate = "fcmp", "ord"
	case isFloat && code == "uo":
		op.Name, op.Predicate = "fcmp", "uno"
	case isFloat:
		op.Name = "fcmp"
	case relation:
		op.Predicate = "s" + code
	}
	return e.try(op)
}

// boolean widens truth as x86, RISC-V and ARM all do: to 1 in a scalar, and to all ones in a lane.
func (e *node) boolean(t ssa.Type, bits ssa.Value) ssa.Value {
	if e.Type().IsVector() {
		return e.do("sext", t, bits)
	}
	return e.do("zext", t, bits)
}

// narrow is the result's shape in the type that operand 1 names.
func (e *node) narrow() ssa.Type { return ssa.Int(e.Operands[1].NamedType().Bits()).Of(e.result.Lanes) }

func (e *node) inRegister(extension string) ssa.Value {
	if e.narrow().Bits > e.result.Bits {
		return e.decline()
	}
	return e.do(extension, e.result, e.do("trunc", e.narrow(), e.x[0]))
}

func (e *node) saturating(signed bool) ssa.Value {
	switch {
	case e.narrow().Bits > e.result.Bits:
		return e.decline()
	case signed:
		return e.do("sext", e.result, e.do("fptosi.sat", e.narrow(), e.x[0]))
	}
	return e.do("zext", e.result, e.do("fptoui.sat", e.narrow(), e.x[0]))
}

// several evaluates a node with more than one result.
func (e *node) several() []ssa.Value {
	switch op := string(e.Op); op {
	case "merge_values":
		return e.x
	case "saddo", "uaddo", "ssubo", "usubo", "smulo", "umulo":
		name := strings.TrimSuffix(op, "o")
		overflows := e.do(name+".overflow", ssa.Int(1).Of(e.result.Lanes), e.x...)
		return []ssa.Value{e.do(name[1:], e.result, e.x...), e.boolean(e.m.typeOf(e.Types[1]), overflows)}
	case "smul_lohi", "umul_lohi":
		return []ssa.Value{e.do("mul", e.result, e.x...), e.do(op[:1]+"mulh", e.result, e.x...)}
	case "sdivrem", "udivrem":
		return []ssa.Value{e.do(op[:1]+"div", e.result, e.x...), e.do(op[:1]+"rem", e.result, e.x...)}
	}
	return []ssa.Value{e.decline()}
}
