package loops

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/ir"
)

// A shape is how many iterations of the source one iteration of a loop does, by its three factors.
type shape struct {
	width              Width // zero for a scalar loop
	interleave, unroll int
}

func (s shape) elements() int { return max(1, s.width.LeastLanes()) * s.interleave * s.unroll }

func (f *function) shapeOf(l *ir.Cycle, verdict Verdict, statement Place) shape {
	s := shape{interleave: 1, unroll: 1}
	if RemainderDepth(l) == 0 || verdict != Scalar {
		s.unroll = f.unrollFactor(l, statement)
	}
	if verdict == Vectorised || verdict == ByHand {
		s.width = f.widthOf(l, statement)
	}
	if step := IndexStep(l); isVectorBody(l) && step > 0 {
		s.interleave = max(1, step/max(1, s.width.Lanes)/s.unroll)
	}
	return s
}

// widthOf takes the vectoriser's word, if the loop bears it out. Otherwise it takes the most common width in the loop.
func (f *function) widthOf(l *ir.Cycle, statement Place) Width {
	uses := map[Width]int{}
	for in := range ir.InstrsOf(l.Own()) {
		t := in.Ty
		if in.Op == ir.Store {
			t = in.Operand(0).Type()
		}
		if t.IsVector() && in.Op != ir.BitCast {
			uses[f.widthOfType(t)]++
		}
	}
	moreCommon := func(a, b Width) int { return cmp.Or(uses[a]-uses[b], a.LeastLanes()-b.LeastLanes(), a.VScale-b.VScale) }
	if len(uses) == 0 {
		return Width{}
	}
	commonest := slices.MaxFunc(slices.Collect(maps.Keys(uses)), moreCommon)
	if !isVectorBody(l) {
		return commonest
	}
	step := IndexStep(l)
	var reported []Width // for this loop, or for a copy of it
	for _, report := range f.reportsAt(statement) {
		lanes, scalable := strings.CutPrefix(report.Conclusion().Arg("VectorizationFactor"), "vscale x ")
		if count, _ := strconv.Atoi(lanes); count > 0 && step%count == 0 {
			reported = append(reported, f.widthOfType(&ir.Type{Len: count, Scalable: scalable}))
		}
	}
	if reported != nil && !strings.Contains(l.Header.Name, "vec.epilog") {
		return slices.MaxFunc(reported, moreCommon)
	}
	if step > 0 && step%commonest.Lanes != 0 { // each vector holds several fields of each element
		commonest.Lanes = step
	}
	return commonest
}

func (f *function) widthOfType(t *ir.Type) Width {
	if !t.Scalable {
		return Width{Lanes: t.Len}
	}
	least, _, _ := strings.Cut(f.IR.Attributes["vscale_range"], ",")
	vscale, _ := strconv.Atoi(least)
	return Width{Lanes: t.Len, VScale: max(1, vscale, f.Subtarget.MinVLEN/64)}
}

// IndexStep is how far the vectoriser's index moves in an iteration: in elements, or for a scalable loop in
// multiples of vscale. It is 0 if the loop has no such index, or moves it by a length that is set at run time.
func IndexStep(l *ir.Cycle) int {
	for _, phi := range l.Phis() {
		if strings.HasPrefix(phi.Name, "%index") {
			return stepOf(l, phi)
		}
	}
	return 0
}

// stepOf adds up what is added to a phi on the way round the loop. It is 0 unless all of that is known.
func stepOf(l *ir.Cycle, phi *ir.Instr) (step int) {
	for next := l.Next(phi); next != ir.Value(phi); {
		add := ir.As(next, ir.Add)
		if add == nil {
			return 0
		}
		rest, amount := add.Operand(0), add.Operand(1)
		if multipleOf(amount) == 0 {
			rest, amount = amount, rest
		}
		if multipleOf(amount) == 0 {
			return 0
		}
		step += multipleOf(amount)
		next = rest
	}
	return step
}

// multipleOf reads a small constant, or such a constant times vscale. It is 0 for anything else.
func multipleOf(v ir.Value) int {
	const mostBits = 20
	if n := ir.IntValue(v); n != nil && n.BitLen() <= mostBits {
		return int(n.Int64())
	}
	in, computed := v.(*ir.Instr)
	switch {
	case !computed:
	case in.Intrinsic() == "vscale":
		return 1
	case in.Op == ir.Mul:
		return multipleOf(in.Operand(0)) * multipleOf(in.Operand(1))
	case in.Op == ir.Shl:
		return multipleOf(in.Operand(0)) << min(multipleOf(in.Operand(1)), mostBits)
	case in.Op == ir.ZExt, in.Op == ir.Trunc:
		return multipleOf(in.Operand(0))
	}
	return 0
}

// unrollFactor is 1 for a loop that is not unrolled. The remark stands at the statement, which other loops
// share, so the loop has to bear it out: the unroller ends the names in the last of n copies with n-1.
func (f *function) unrollFactor(l *ir.Cycle, statement Place) int {
	for _, phi := range l.Phis() {
		if strings.HasPrefix(phi.Name, "%niter") && stepOf(l, phi) > 0 {
			return stepOf(l, phi)
		}
	}
	factor := 1
	for i := range f.remarks {
		r := &f.remarks[i]
		if r.Pass != unroller || r.Name != "PartialUnrolled" || !placeOf(r).same(statement) {
			continue
		}
		count, _ := strconv.Atoi(r.Arg("UnrollCount"))
		last := strconv.Itoa(count - 1)
		inLastCopy := func(in *ir.Instr) bool { return slices.Contains(strings.Split(in.Name, "."), last) }
		if count > factor && l.Find(inLastCopy) != nil {
			factor = count
		}
	}
	return factor
}
