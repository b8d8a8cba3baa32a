package lol

import (
	"iter"
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/target"
)

// A loop is a natural loop, with what the pass has learnt about it.
type loop struct {
	*function
	natural   *mir.Loop
	blocks    []*mir.Block // header last
	preheader *mir.Block

	start, dec, end *mir.Instr   // dec and end may be one instruction
	call            *mir.Instr   // the first one
	body            []*mir.Instr // all others that bear on tail predication
	vctps           []*mir.Instr
	hasVectors      bool

	kept, predicated bool
	vptBlocks        []*vptBlock
	masks            map[*mir.Instr]mask // of the heads and members of those
	widening         []*mir.Instr        // allowed only if their lanes are no wider than the VCTP's
	elements         mir.Operand         // what a tail-predicated start counts
	exitCopies       []*mir.Instr        // the MQPRCopy instructions whose values leave the loop

	toDelete     []*mir.Instr // deleted as far as the user sees, but still there for the analyses
	changedHeads []*mir.Instr // heads whose blocks have changed
}

// findParts finds the parts of a loop. Of two that have the same role, the later one counts.
func (f *function) findParts(natural *mir.Loop) *loop {
	l := &loop{function: f, natural: natural, blocks: natural.Blocks(), preheader: mir.Preheader(natural)}
	for _, block := range l.blocks {
		for in := range block.Instrs() {
			l.classify(in)
		}
	}
	if l.start == nil && l.preheader != nil {
		l.start = l.findStart()
	}
	return l
}

func (l *loop) classify(in *mir.Instr) {
	switch role := roleOf(in); {
	case role == startRole:
		l.start = in
	case role == decRole:
		l.dec = in
	case role == endRole:
		l.end = in
	case role == endDecRole:
		l.dec = in
		l.end = in
	case in.Is(target.Call):
		if l.call == nil {
			l.call = in
		}
	case in.Desc == nil:
		l.body = append(l.body, in)
	case l.vectorRelated(in):
		l.body = append(l.body, in)
		l.hasVectors = true
		if isVCTP(in) {
			l.vctps = append(l.vctps, in)
		}
	}
}

// entryPath yields the preheader and the blocks above it, for as long as there is only one way in.
func (l *loop) entryPath() iter.Seq[*mir.Block] {
	return func(yield func(*mir.Block) bool) {
		for b := l.preheader; yield(b); b = b.Preds[0] {
			if len(b.Preds) != 1 || b.Index == 0 {
				return
			}
		}
	}
}

func (l *loop) findStart() *mir.Instr {
	var searched []*mir.Block
	for block := range l.entryPath() {
		if l.hasNoStart[block] {
			break
		}
		if start := first(block.Instrs(), func(in *mir.Instr) bool { return roleOf(in) == startRole }); start != nil {
			return start
		}
		searched = append(searched, block)
	}
	for _, block := range searched {
		l.hasNoStart[block] = true
	}
	return nil
}

// complete reports whether the loop has all that it takes to be kept or reverted as a whole.
func (l *loop) complete() bool {
	return l.preheader != nil && !slices.Contains([]*mir.Instr{l.start, l.dec, l.end}, nil)
}

func (l *loop) header() *mir.Block { return l.natural.Header }

// vctp is the one that gives the loop its lane width and its count register.
func (l *loop) vctp() *mir.Instr { return l.vctps[len(l.vctps)-1] }

func (l *loop) count() *mir.Register { return l.vctp().Operands[1].Reg }

func loopSubject(loop *mir.Loop) rule.Subject {
	return rule.Subject{Name: "loop " + loop.Header.String(), At: loop.Header.Key()}
}

// decide tries a rule on the loop as a whole, and gives the verdict with its reason.
func (l *loop) decide(r *rule.Rule, body func(*rule.Attempt)) (applied bool, reason string) {
	applied = l.rec.Try(r, loopSubject(l.natural), body)
	steps := l.rec.Steps()
	return applied, steps[len(steps)-1].Explain().Reason
}
