package facts

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/known"
	"foldstep/engine/trace"
)

// A reasoning is why a value is not zero, or why that is not shown, and the proofs that it rests on.
type reasoning struct {
	holds bool
	why   string
	steps []Proof
}

func proved(why string, steps ...Proof) reasoning   { return reasoning{true, why, steps} }
func unproved(why string, steps ...Proof) reasoning { return reasoning{false, why, steps} }

// proofAbout words the reasoning as a proof about v.
func (a reasoning) proofAbout(v ir.Value) Proof {
	text := v.String() + " may be zero: " + a.why
	if a.holds {
		text = v.String() + " is not zero: " + a.why
	}
	proof := Proof{Holds: a.holds, Node: trace.Node{Text: text, At: KeyOf(v)}}
	if !a.holds {
		proof.mayBeZero = []ir.Value{v}
	}
	const maxShown = 12
	for _, step := range a.steps[:min(len(a.steps), maxShown)] {
		if !a.holds {
			proof.mayBeZero = append(proof.mayBeZero, step.mayBeZero...)
		}
		if step.Text != "" {
			proof.Children = append(proof.Children, step.Node)
		}
	}
	return proof
}

func (q query) nonZero(v ir.Value) Proof { return memoized(q.nonZeroProofs, q, v, q.prove) }

func (q query) prove(v ir.Value) Proof {
	in, zero := ir.Definition(v), new(big.Int)
	outsideRange := rangesOf(v) != nil && !slices.ContainsFunc(rangesOf(v), func(r ir.Range) bool { return r.Contains(zero) })
	switch {
	case ir.IntValue(v) != nil && !ir.IsZero(v):
		return Proof{Holds: true} // too plain to be a step
	case ir.IsZero(v):
		return Proof{Node: trace.Node{Text: "0 is zero"}}
	case v.Type().Kind != ir.IntKind || v.Type().Bits > maxIntBits:
		if !hasNoAnnotations(v) || v.Type().Kind == ir.PointerKind {
			q.noteUnmodelled(v)
		}
		return unproved("nothing is known of this " + v.Type().String()).proofAbout(v)
	case in == nil && ir.IsConstant(v):
		return unproved("it stands for any value").proofAbout(v)
	case outsideRange && (in == nil || q.depth < maxDepth):
		return proved("its stated range leaves 0 out").proofAbout(v)
	case q.depth >= maxDepth:
		return unproved("LLVM looks no deeper than this").proofAbout(v)
	}
	found := unproved("it is an argument with no range that leaves 0 out")
	if in != nil {
		found = q.deeper().fromOperands(in)
	}
	if !found.holds {
		if context, ok := q.fromContext(v); ok {
			return context
		}
	}
	return found.proofAbout(v)
}

// needsOperand is the reasoning for an operation that gives zero only if operand 0 is zero.
func (q query) needsOperand(in *ir.Instr, what string) reasoning {
	source := q.nonZero(in.Operand(0))
	return reasoning{source.Holds, fmt.Sprintf("%s is zero only if %s is", what, in.Operand(0)), []Proof{source}}
}

// needsEitherOperand is the reasoning for an operation that needs one operand that is not zero.
func (q query) needsEitherOperand(in *ir.Instr, what string) reasoning {
	a, b := in.Operand(0), in.Operand(1)
	for _, operand := range []ir.Value{b, a} {
		if proof := q.nonZero(operand); proof.Holds {
			return proved(fmt.Sprintf("it is %s with %s, which is not zero", what, operand), proof)
		}
	}
	return unproved(fmt.Sprintf("it is %s of %s and %s, and both may be zero", what, a, b), q.nonZero(a), q.nonZero(b))
}

// needsBothOperands is the reasoning for an operation that needs both operands not to be zero.
func (q query) needsBothOperands(in *ir.Instr, what string) reasoning {
	a, b := in.Operand(0), in.Operand(1)
	for _, operand := range []ir.Value{a, b} {
		if proof := q.nonZero(operand); !proof.Holds {
			return unproved(fmt.Sprintf("it is %s with %s, which may be zero", what, operand), proof)
		}
	}
	return proved(fmt.Sprintf("it is %s of %s and %s, and neither is zero", what, a, b), q.nonZero(a), q.nonZero(b))
}

// fromOperands argues from how a value is computed. The query is already one level below it.
func (q query) fromOperands(in *ir.Instr) reasoning {
	op := operation(in)
	if isOneOf(op, ir.Add, ir.Sub, ir.Or, ir.Xor, "llvm.umax", "llvm.uadd.sat", "llvm.sadd.sat", "llvm.ssub.sat") &&
		combinesWithIsZero(in) {
		return proved("one operand is set exactly when the other is zero")
	}
	switch op {
	case ir.ZExt, ir.SExt:
		return q.needsOperand(in, "an extension")
	case ir.Trunc:
		if in.Flags.Has(ir.NUW | ir.NSW) {
			return q.needsOperand(in, "a trunc "+in.Flags.String())
		}
		return q.fromBits(in, fmt.Sprintf("a trunc without nuw may cut off every set bit of %s", in.Operand(0)))
	case ir.Or:
		if found := q.needsEitherOperand(in, "an or"); found.holds || !q.knownNotEqual(in.Operand(0), in.Operand(1)) {
			return found
		}
		return proved("it is an or of two values that differ")
	case ir.Xor, ir.Sub, "llvm.ssub.sat":
		return q.subNonZero(in)
	case ir.Add, "llvm.sadd.sat":
		return q.addNonZero(in)
	case ir.Mul:
		return q.mulNonZero(in)
	case ir.Shl, ir.LShr, ir.AShr:
		return q.shiftNonZero(in)
	case ir.UDiv, ir.SDiv:
		return q.divNonZero(in)
	case ir.Select:
		return q.selectNonZero(in)
	case ir.Phi:
		return q.phiNonZero(in)
	case ir.Freeze:
		return q.freezeNonZero(in)
	case ir.Load:
		return unproved("it is loaded, with no !range that leaves 0 out")
	case ir.PtrToInt, ir.PtrToAddr, ir.BitCast, ir.ExtractElement:
		if q.width(in.Operand(0)) <= in.Ty.Bits && in.Operand(0).Type().Scalar().Kind != ir.FloatKind {
			q.nonZero(in.Operand(0)) // only to note that the operand is unmodelled
		}
	case ir.ExtractValue:
		if call := ir.As(in.Operand(0), ir.Call); call != nil && strings.HasSuffix(call.Intrinsic(), ".with.overflow") {
			q.noteUnmodelled(in)
		}
	}
	if in.Op == ir.Call || in.Op == ir.Invoke {
		return q.callNonZero(in)
	}
	return q.fromBits(in, fmt.Sprintf("no bit of this %s is known to be set", in.Op))
}

// fromBits is the last resort: a bit that is known to be set.
func (q query) fromBits(in *ir.Instr, otherwise string) reasoning {
	if bits := q.ownBits(in); bits.NonZero() {
		return proved(fmt.Sprintf("its bit %d is always set", bits.One.TrailingZeroBits()))
	}
	return unproved(otherwise)
}

func (q query) ownBits(in *ir.Instr) known.Bits {
	if in.Block == nil { // a constant expression, which is no operand itself
		return q.resultBits(in, in.Ty.Bits)
	}
	return q.bits(in)
}

// combinesWithIsZero matches an operation on x and on an extension of x == 0.
func combinesWithIsZero(in *ir.Instr) bool {
	for i := range 2 {
		if extension, ok := in.Operand(i).(*ir.Instr); ok && isOneOf(extension.Op, ir.ZExt, ir.SExt) {
			if t, ok := comparisonOf(extension.Operand(0), in.Operand(1-i)); ok && t.predicate == "eq" && ir.IsZero(t.bound) {
				return true
			}
		}
	}
	return false
}

func (q query) selectNonZero(in *ir.Instr) reasoning {
	var steps []Proof
	for _, outcome := range []bool{true, false} {
		arm := armOf(in, outcome)
		proof := q.nonZero(arm)
		if t, ok := comparisonOf(in.Operand(0), arm); !proof.Holds && ok && t.given(outcome).excludesZero() {
			proof = proved(fmt.Sprintf("%s picks it only then", in.Operand(0))).proofAbout(arm)
		}
		if !proof.Holds {
			return unproved(fmt.Sprintf("the select may pick %s", arm), proof)
		}
		steps = append(steps, proof)
	}
	return proved("neither side of the select is zero", steps...)
}

func (q query) phiNonZero(phi *ir.Instr) reasoning {
	if neverReachesZero(phi) {
		return proved("it starts from another constant, and its step cannot take it to 0")
	}
	var steps []Proof
	for i := range phi.Operands {
		input := phi.Operand(i)
		if input == phi {
			continue
		}
		var proof Proof
		if t, ok := comparisonOnEdge(phi, i); ok && t.excludesZero() {
			proof = proved(fmt.Sprintf("%s branches here only then", phi.Target(i))).proofAbout(input)
		} else {
			proof = q.forPhiInput(phi, i).nonZero(input)
		}
		if !proof.Holds {
			return unproved(fmt.Sprintf("it is %s when it comes from %s", input, phi.Target(i)), proof)
		}
		steps = append(steps, proof)
	}
	return proved("no input of the phi is zero", steps...)
}

func neverReachesZero(phi *ir.Instr) bool {
	update, entry, step := recurrence(phi)
	if update == nil || ir.IntValue(phi.Operand(entry)) == nil || ir.IsZero(phi.Operand(entry)) {
		return false
	}
	top := phi.Ty.Bits - 1
	start, by := ir.IntValue(phi.Operand(entry)), ir.IntValue(step)
	switch flags := update.Flags; update.Op {
	case ir.Add:
		return flags.Has(ir.NUW) || flags.Has(ir.NSW) && by != nil && by.Bit(top) == start.Bit(top)
	case ir.Mul:
		return flags.Has(ir.NUW|ir.NSW) && by != nil && by.Sign() != 0
	case ir.Shl:
		return flags.Has(ir.NUW | ir.NSW)
	case ir.LShr, ir.AShr:
		return flags.Has(ir.Exact)
	}
	return false
}

func (q query) freezeNonZero(in *ir.Instr) reasoning {
	found := q.needsOperand(in, "a freeze")
	if found.holds && !q.neverPoison(in.Operand(0)) {
		return unproved(fmt.Sprintf("%s may be poison, which a freeze may turn into 0", in.Operand(0)))
	}
	return found
}

func (q query) callNonZero(in *ir.Instr) reasoning {
	if returned := returnedArgument(in); returned != nil && q.nonZero(returned).Holds {
		return proved("the call returns its argument "+returned.String(), q.nonZero(returned))
	}
	switch name := in.Intrinsic(); name {
	case "":
		return unproved("it comes from a call with no range that leaves 0 out")
	case "vscale":
		return proved("vscale is at least 1")
	case "abs", "bitreverse", "bswap", "ctpop", "ushl.sat", "sshl.sat", "experimental.get.vector.length":
		return q.needsOperand(in, "llvm."+name)
	case "umax", "uadd.sat":
		return q.needsEitherOperand(in, "a "+name)
	case "smax", "smin":
		return q.signedMinMaxNonZero(in, name)
	case "umin":
		return q.needsBothOperands(in, "a umin")
	case "cttz", "ctlz":
		if bits := q.bits(in.Operand(0)); name == "cttz" && bits.Not().Odd() || name == "ctlz" && bits.NonNegative() {
			return proved(fmt.Sprintf("the first bit of %s that it counts is clear", in.Operand(0)))
		}
	case "fshl", "fshr":
		if same(in.Operand(0), in.Operand(1)) {
			return q.needsOperand(in, "a rotation")
		}
	}
	return q.fromBits(in, fmt.Sprintf("no bit of this llvm.%s is known to be set", in.Intrinsic()))
}

func (q query) signedMinMaxNonZero(in *ir.Instr, name string) reasoning {
	for i := range 2 {
		operand := in.Operand(i)
		switch bits := q.bits(operand); {
		case name == "smin" && bits.Negative():
			return proved(fmt.Sprintf("it is at most %s, which is negative", operand))
		case name == "smax" && bits.NonNegative() && (bits.NonZero() || q.nonZero(operand).Holds):
			return proved(fmt.Sprintf("it is at least %s, which is positive", operand))
		}
	}
	return q.needsBothOperands(in, "an "+name)
}
