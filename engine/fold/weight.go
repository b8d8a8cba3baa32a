package fold

import (
	"slices"
	"strings"

	"foldstep/engine/dump"
)

// leastWeight is what a fold must weigh to be more than routine.
const leastWeight = 3

// weights says what it counts to get rid of an operation. One that is not listed counts 1.
var weights = map[string]int{
	"udiv": 10, "sdiv": 10, "urem": 10, "srem": 10, "fdiv": 10, "frem": 10, "udivrem": 10, "sdivrem": 10, "fsqrt": 6, "call": 6,
	"load": 4, "store": 4, "mul": 3, "fmul": 2, "shuffle": 3, "select": 2, "vselect": 2,

	// These come and go in every function, and are seldom an instruction of their own.
	"anyext": 0, "trunc": 0, "bitcast": 0, "freeze": 0, "gep": 0, "phi": 0, "splat": 0, "merge_values": 0, "build_pair": 0,
	"concat_vectors": 0, "extract_subvector": 0, "insert_subvector": 0, "scalar_to_vector": 0, "setcc": 0, "icmp": 0, "fcmp": 0,
	"brcond": 0, "br_cc": 0, "br": 0, "select_cc": 0, "TokenFactor": 0, "CopyFromReg": 0, "CopyToReg": 0,
	"RISCVISD::VMSET_VL": 0, "RISCVISD::VMV_V_X_VL": 0, "RISCVISD::VFMV_V_F_VL": 0, "RISCVISD::VMV_S_X_VL": 0, "sext_inreg": 0,
}

func (e *Expr) weight() int {
	op := e.op()
	switch {
	case isWrapper(e) || isLiteral(e) || isRegisterCast(e) || e.place() == "constant-pool":
		return 0
	case e.Op == "load" || e.Op == "store" || e.Callee != "":
		op = e.Op
	}
	if weight, listed := weights[op]; listed {
		return weight
	}
	return 1
}

// kind is equal for two operations that do the same work. An extension that joins a load leaves it the same load.
func (e *Expr) kind() string {
	if e.Op != "load" && e.Op != "store" {
		return e.op()
	}
	return e.Op + " " + e.Access().Type + e.Detail
}

// difference lists the operations that a fold gets rid of, and those that it brings in.
func (f Fold) difference() (gone, come []*Expr) {
	shownBefore := map[string]bool{}
	for e := range all(f.Before) {
		shownBefore[e.id] = true
	}
	for e := range all(f.After) {
		if e.Changed || e.Instruction != nil && !shownBefore[e.id] { // LLVM reuses a node that is already there
			come = append(come, e)
		}
	}
	for _, e := range f.Removed() {
		if twin := slices.IndexFunc(come, func(other *Expr) bool { return other.kind() == e.kind() }); twin >= 0 {
			come = slices.Delete(come, twin, twin+1)
		} else {
			gone = append(gone, e)
		}
	}
	return gone, come
}

func joinOps(operations []*Expr) string {
	var kinds []string
	for _, e := range operations {
		if e.weight() > 0 {
			kinds = append(kinds, e.kind())
		}
	}
	slices.Sort(kinds)
	return strings.Join(slices.Compact(kinds), " ")
}

func total(operations []*Expr) (sum int) {
	for _, e := range operations {
		sum += e.weight()
	}
	return sum
}

// weight says how much a fold changes the code.
func (f Fold) weight(isLowering bool) int {
	gone, come := f.difference()
	if f.Rechained || len(f.Before) == 0 || len(f.After) == 0 {
		return 0
	}
	const mostLowered = 3 // more is the splitting of a whole expression into legal types
	if isCanonical(gone, come) || isLowering && len(f.Removed()) > mostLowered {
		return 0
	}
	if isLowering {
		return loweringWeight(gone, come)
	}
	weight := total(gone)
	if weight > 0 && slices.ContainsFunc(come, isIdiom) && (len(gone) > 1 || !isIdiom(gone[0])) {
		weight += 2
	}
	if f.narrows() {
		weight += leastWeight
	}
	return weight
}

// isCanonical holds for what every compiler does: a power of two becomes a shift or a mask, -1 a negation, and a shuffle of one element a splat.
func isCanonical(gone, come []*Expr) bool {
	is := func(ops ...string) func(*Expr) bool {
		return func(e *Expr) bool { return slices.Contains(ops, e.op()) }
	}
	if count(come, is("splat")) > 0 && count(gone, is("shuffle", "insertelement")) == len(gone) {
		return true
	}
	return joinOps(gone) == "mul" && (joinOps(come) == "shl" || joinOps(come) == "sub") || joinOps(gone) == "udiv" && count(come, is("srl", "lshr")) == len(come) ||
		joinOps(gone) == "urem" && joinOps(come) == "and"
}

// loweringWeight counts only what the target has no one instruction for: nearly every node is lowered to something.
func loweringWeight(gone, come []*Expr) int {
	costs := func(e *Expr) bool { return e.weight() > 0 }
	lowered, made := count(gone, costs), count(come, costs)
	switch {
	case lowered == 0, slices.ContainsFunc(come, func(e *Expr) bool { return strings.HasSuffix(e.Op, "divrem") }):
		return 0
	case slices.ContainsFunc(come, func(e *Expr) bool { return e.Callee != "" }):
		return weights["call"] + total(gone)
	case made >= lowered+2 && slices.ContainsFunc(gone, func(e *Expr) bool { return len(e.Accesses) > 0 }):
		return leastWeight // split into legal types
	case made >= lowered+2:
		return min(total(gone)+made-1, weights["udiv"])
	case gone[0].op() == "shuffle":
		return leastWeight
	}
	return 0
}

func count(operations []*Expr, holds func(*Expr) bool) (n int) {
	for _, e := range operations {
		if holds(e) {
			n++
		}
	}
	return n
}

// isIdiom holds for an operation that LLVM has recognised in plainer ones, such as a rotation or one of the target's own.
func isIdiom(e *Expr) bool {
	idioms := []string{"rotl", "rotr", "bswap", "abs", "abds", "abdu", "smin", "smax", "umin", "umax", "fma", "ctpop"}
	isOwn := strings.HasPrefix(e.Op, "llvm.") || strings.Contains(e.Op, "ISD::")
	return e.weight() > 0 && (isOwn || slices.Contains(idioms, e.Op) || strings.HasPrefix(e.Op, "avg") || strings.HasSuffix(e.Op, "sat"))
}

// narrows holds if arithmetic in IR gets a type that few targets compute in, or becomes scalar or vector.
func (f Fold) narrows() bool {
	const narrowestRegister = 32
	for _, old := range f.Removed() {
		for _, next := range f.Added() {
			if old.Op != next.Op || isNodeID(old.id) || old.weight() == 0 || slices.Contains(casts, old.op()) {
				continue
			}
			if bits := dump.Bits(next.Type); bits < min(dump.Bits(old.Type), narrowestRegister) || dump.IsVector(old.Type) != dump.IsVector(next.Type) {
				return true
			}
		}
	}
	return false
}

// Undoes reports whether a fold brings back the operations that an earlier one got rid of, and gets rid of those that it brought.
func (f Fold) Undoes(earlier Fold) bool {
	gone, come := f.difference()
	earlierGone, earlierCome := earlier.difference()
	return joinOps(gone) != joinOps(come) && joinOps(gone) == joinOps(earlierCome) && joinOps(come) == joinOps(earlierGone)
}

// Commutes holds for a fold that only swaps the two operands of an operation.
func (f Fold) Commutes() bool {
	removed, added := f.Removed(), f.Added()
	if len(removed) != 1 || len(added) != 1 || len(removed[0].Operands) != 2 || len(added[0].Operands) != 2 {
		return false
	}
	old, next := removed[0], added[0]
	return old.Op == next.Op && old.Predicate == next.Predicate && old.Operands[0].Name != old.Operands[1].Name &&
		old.Operands[0].Name == next.Operands[1].Name && old.Operands[1].Name == next.Operands[0].Name
}
