package cause

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/source"
)

// A promise is a flag of an instruction.
type promise struct {
	word    string
	clang   string // the flags that give it to every such instruction
	caution string
}

var (
	floatPromises = []promise{
		{"contract", "-ffp-contract=fast", "A multiply and an add are then rounded once, not twice."},
		{"nsz", "-fno-signed-zeros", "A zero may then come out with either sign."},
		{"arcp", "-freciprocal-math", "A division may then become a multiplication by a rounded reciprocal."},
		{"nnan", "-fno-honor-nans", "The result is then undefined for a NaN."},
		{"ninf", "-fno-honor-infinities", "The result is then undefined for an infinity."},
		{"reassoc", "-fassociative-math -fno-signed-zeros -fno-trapping-math", "Operations may then be regrouped, which changes their rounding."},
		{"afn", "-fapprox-func", "The result may then be an approximation."},
	}
	noSignedWrap   = promise{word: "nsw", caution: "The result is then poison if it overflows as a signed number."}
	noUnsignedWrap = promise{word: "nuw", caution: "The result is then poison if it overflows as an unsigned number."}
	exact          = promise{word: "exact", caution: "The result is then poison if there is a remainder, or a set bit is shifted out."}
	disjoint       = promise{word: "disjoint", caution: "The result is then poison if both operands have a bit set in the same place."}
	notNegative    = promise{word: "nneg", caution: "The result is then poison if the operand is negative."}
)

// promises lists the flags that each instruction lacks, in sets to be tried together.
// nuw is set apart from the others, since with nsw it picks other folds.
func (b *body) promises(integers bool) (usual, unsigned []set) {
	for in := range b.Instrs() {
		switch {
		case takesFastMath(in):
			usual = b.appendPromises(usual, in, floatPromises...)
		case !integers, seldomHolds(in):
		case slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Shl, ir.Trunc}, in.Op):
			usual = b.appendPromises(usual, in, noSignedWrap)
			if lane := uniformLane(in.Operand(len(in.Operands) - 1)); !ir.IsZero(in.Operand(0)) && (lane == nil || lane.Signed().Sign() >= 0) {
				unsigned = b.appendPromises(unsigned, in, noUnsignedWrap) // a negation or a negative constant nearly always wraps
			}
		case slices.Contains([]ir.Op{ir.LShr, ir.AShr, ir.UDiv, ir.SDiv}, in.Op):
			unsigned = b.appendPromises(unsigned, in, exact)
		case in.Op == ir.Or:
			unsigned = b.appendPromises(unsigned, in, disjoint)
		case in.Op == ir.ZExt, in.Op == ir.UIToFP:
			unsigned = b.appendPromises(unsigned, in, notNegative)
		}
		usual = append(usual, singly(b.unpredictable(in))...)
	}
	return usual, unsigned
}

// seldomHolds reports whether a promise about an instruction would leave it one value, and so do away with its work.
// A truth value that is not negative is false.
func seldomHolds(in *ir.Instr) bool {
	return in.Op.IsCast() && (in.Ty.Scalar().Bits == 1 || in.Operand(0).Type().Scalar().Bits == 1) ||
		in.Op.IsBinary() && in.Ty.Scalar().Bits == 1
}

func takesFastMath(in *ir.Instr) bool {
	switch in.Op {
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FNeg, ir.FCmp:
		return true
	case ir.Select, ir.Phi, ir.Call:
		return in.Ty.Scalar().Kind == ir.FloatKind
	}
	return false
}

func (b *body) appendPromises(sets []set, in *ir.Instr, promises ...promise) []set {
	var lacking set
	for _, p := range promises {
		if in.Flags.Has(ir.FlagNamed(p.word)) {
			continue
		}
		c := b.editOf(in, Flag)
		c.detail, c.caution = p.word, p.caution
		c.Because, c.If = b.name(in)+" lacks", b.name(in)+" is" // merged adds the flags
		c.edit = func(at instructions) { at[in.Key].Respell(string(in.Op)+" ", string(in.Op)+" "+p.word+" ") }
		if p.clang != "" && b.fromC {
			c.remedy = &Remedy{Text: "add " + p.clang, Variant: source.Variant{Flags: strings.Fields(p.clang)}}
		}
		lacking = append(lacking, c)
	}
	if lacking == nil {
		return sets
	}
	return append(sets, lacking)
}

// unpredictable marks the condition of a select as one that a branch would often guess wrong.
func (b *body) unpredictable(in *ir.Instr) []*change {
	const mark = "unpredictable"
	if in.Op != ir.Select || in.Operand(0).Type().IsVector() || in.Metadata[mark] != "" {
		return nil
	}
	c := b.editOf(in, Flag)
	c.detail, c.rank = mark, oneStep
	c.Because, c.If = b.name(in)+" is not marked", b.name(in)+" is marked"
	c.edit = func(at instructions) { at[in.Key].Text += ", !unpredictable !{}" }
	return []*change{c}
}
