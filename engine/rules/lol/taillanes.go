package lol

import (
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// laneMixingSeesZeros guards lol.tail-predicate against what tail lanes hold inside the loop.
var laneMixingSeesZeros = &rule.Guard{ID: "lane-mixing-sees-zeros", Kind: rule.Correctness,
	Needs: "An unmasked reduction or narrowing instruction has only zeros in its lanes past the end.",
	Why:   "Those lanes count towards its result now, and would be left out."}

// tailLanes is what is known of each result's lanes past the end, in the last iteration.
type tailLanes struct {
	*loop
	zero          map[*mir.Instr]bool
	nonZeroCauses map[*mir.Instr]nonZeroCause // why the others are not known to be zero
	exposed       map[*mir.Instr]*mir.Instr   // unmasked, not zero, and read by this instruction, which sees all lanes
}

// A nonZeroCause is why a result may not be zero in the tail: because of the instruction itself, or of an operand.
type nonZeroCause struct {
	ownReason string
	operand   mir.Operand
	def       *mir.Instr // of the operand; nil if it has none
}

func (l *loop) checkTailLanes(try *rule.Attempt) {
	assumeHeld(try, laneMixingSeesZeros)
	t := &tailLanes{loop: l, zero: map[*mir.Instr]bool{}, nonZeroCauses: map[*mir.Instr]nonZeroCause{},
		exposed: map[*mir.Instr]*mir.Instr{}}
	covered := map[*mir.Instr]bool{}
	var unknown []*mir.Instr
	for _, in := range l.body {
		if in.Desc == nil || isVCTP(in) || in.OpensVPT() {
			continue
		}
		covered[in] = l.masked(in)
		switch desc := mve(in); {
		case t.findZero(in) || l.masked(in) || in.Desc.Results+len(in.Desc.ImplicitDefs) == 0:
		case desc.Reduces || desc.KeepsHalf:
			try.Require(laneMixingSeesZeros, t.mixingFinding(in))
		case roleOf(in) != vectorCopyRole:
			unknown = append(unknown, in)
		}
	}
	for _, in := range slices.Backward(unknown) {
		if reader := t.uncoveredReader(in, covered); reader != nil {
			t.exposed[in] = reader
		} else {
			covered[in] = true
		}
	}
	t.checkLiveOuts(try)
}

// findZero reports whether the instruction leaves zeros in the tail, and notes why not.
func (t *tailLanes) findZero(in *mir.Instr) bool {
	d, mayBeNonZero := t.findNonZeroCause(in)
	t.zero[in] = !mayBeNonZero
	if mayBeNonZero {
		t.nonZeroCauses[in] = d
	}
	return !mayBeNonZero
}

func (t *tailLanes) findNonZeroCause(in *mir.Instr) (d nonZeroCause, mayBeNonZero bool) {
	desc := mve(in)
	switch {
	case desc.DoubleWidth:
		return nonZeroCause{ownReason: "widens, so it may write into lanes that were zero"}, true
	case in.Opcode == "MVE_VMVN" || in.Opcode == "MVE_VORN" || strings.HasPrefix(in.Opcode, "MVE_VCLZ"):
		return nonZeroCause{ownReason: "turns a zero lane into one that is not zero"}, true
	case in.Is(target.MayLoad):
		return nonZeroCause{ownReason: "loads all lanes, with no mask"}, !t.masked(in)
	}
	// A result counts too: it stands for what the register held before, which idle lanes keep.
	for i, op := range slices.Backward(in.Operands) {
		if op.Reg == nil || desc.Predicate >= 0 && i == desc.Predicate+2 || desc.Reduces && !isQ(op.Reg) {
			continue
		}
		defs := t.defs.AllDefs(in, op.Reg)
		offender := slices.IndexFunc(defs, func(def *mir.Instr) bool { return def != in && !t.zero[def] && !t.zeroes(def) })
		next := nonZeroCause{operand: op}
		switch {
		case len(defs) == 0:
		case offender < 0 || t.masked(in) && !op.Is(mir.Def):
			continue
		default:
			next.def = defs[offender]
		}
		if !mayBeNonZero || !op.Is(mir.Def|mir.Undef) { // an input is the better explanation
			d, mayBeNonZero = next, true
		}
	}
	return d, mayBeNonZero
}

// zeroes reports whether the instruction clears a whole vector.
func (t *tailLanes) zeroes(in *mir.Instr) bool {
	return in.Opcode == "MVE_VMOVimmi32" && !t.masked(in) && in.Operands[1].IsImm(0)
}

func (t *tailLanes) uncoveredReader(in *mir.Instr, covered map[*mir.Instr]bool) *mir.Instr {
	for _, op := range in.Operands {
		if !op.Is(mir.Def) || !isQ(op.Reg) {
			continue
		}
		for reader := range t.defs.GlobalUses(in, op.Reg) {
			if reader != in && !covered[reader] {
				return reader
			}
		}
	}
	return nil
}

// whyNotZero follows the causes from an instruction back to the first one.
func (t *tailLanes) whyNotZero(in *mir.Instr) []trace.Node {
	const maxLinks = 6
	var links []trace.Node
	for seen := []*mir.Instr{}; len(seen) < maxLinks; in = t.nonZeroCauses[in].def {
		d, mayBeNonZero := t.nonZeroCauses[in]
		verb := "reads"
		if d.operand.Is(mir.Def | mir.Undef) {
			verb = "overwrites"
		}
		switch {
		case !mayBeNonZero && in.Block != t.header():
			return append(links, link(in, "sets it before the loop, and not to a plain zero"))
		case !mayBeNonZero || slices.Contains(seen, in):
			return append(links, link(in, "writes it, and is not known to leave zeros in the tail"))
		case d.ownReason != "":
			return append(links, link(in, "%s", d.ownReason))
		case d.def == nil:
			return append(links, link(in, "%s %s, whose earlier contents are not known", verb, d.operand))
		}
		seen = append(seen, in)
		links = append(links, link(in, "%s %s", verb, d.operand))
	}
	return links
}

func (t *tailLanes) mixingFinding(in *mir.Instr) rule.Finding {
	path := t.whyNotZero(in)
	finding := rule.Fails("%s keeps half of each lane with no mask, and its lanes past the end may not be zero.", named(in)).
		Try("give it the VCTP's mask; in C, use its merging (_m) intrinsic.")
	if mve(in).Reduces {
		finding = rule.Fails("%s reduces all lanes with no mask, and those past the end may not be zero.", named(in)).
			Try("give it the VCTP's mask; in C, use its predicated (_p) intrinsic.")
	}
	return finding.At(in.Key, path[len(path)-1].At).Because(chain(path...)...)
}
