// Package lol models how LLVM finalises ARM low-overhead loops. Earlier passes
// leave pseudo-instructions for a loop's start, decrement and end; this one turns
// them into DLS/WLS and LE, tail-predicated if it can, or back into ordinary code.
package lol

import (
	"fmt"
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Name is the pass's name.
const Name = "arm-low-overhead-loops"

// Pass is the modelled pass.
var Pass = &rule.Pass{
	Name: Name,
	Rules: []*rule.Rule{
		hardwareLoop, tailPredicate,
		removeCountStep, removeCountSetup, copyToVMOVD, removeIterationCount,
		omitDLS, expandStart, expandEnd, dropBranch,
		unmaskBlock, splitBlock, shrinkBlock, mergeVCMP,
		revertStart, decSetsFlags, revertDec, revertEnd, copyToVORR,
		refreshLiveness,
	},
	Run:             run,
	WhyNotCandidate: whyNotCandidate,

	Form:     trace.MIR,
	Arch:     target.ARM,
	Triggers: []string{"LoopStart", "LoopEnd", "LoopDec"},
	Switches: []string{"relocation-model", "frame-pointer", disableOmitDLS, disableTailPredication},
}

// A function is the pass at work on one function.
type function struct {
	*mir.Function
	rec        *rule.Recorder
	loops      *mir.Loops
	defs       *mir.ReachingDefs
	offsets    *mir.Offsets
	hasNoStart map[*mir.Block]bool // no start stands in them or on the single path to them
	liveness   *mir.Liveness       // made when first needed
	embeddedIR *embeddedIR         // likewise

	alreadyRun bool // the input is the output of this pass

	lr, sp, cpsr, vpr, itstate *mir.Register
}

func run(p rule.Program, rec *rule.Recorder) {
	rec.Show(p)
	fn := p.(*mir.Function)
	if at, reason := findInvalidInput(fn); reason != "" {
		rec.Event(instrSubject(at), trace.Unknown, reason)
		return
	}
	if !fn.Subtarget.Has("lob") {
		rec.Event(rule.Subject{Name: fn.Name}, trace.Rejected, noLOB)
		return
	}
	f := &function{
		Function: fn, rec: rec,
		loops: mir.FindLoops(fn), defs: mir.NewReachingDefs(fn), offsets: mir.MeasureOffsets(fn, mir.ThumbSize),
		hasNoStart: map[*mir.Block]bool{},
		lr:         fn.Register("$lr"), sp: fn.Register("$sp"), cpsr: fn.Register("$cpsr"),
		vpr: fn.Register("$vpr"), itstate: fn.Register("$itstate"),
	}
	if loop := nestedAt(f.loops.Outermost, maxNesting+1); loop != nil {
		rec.Event(loopSubject(loop), trace.Unknown,
			fmt.Sprintf("Loops are nested more than %d deep here, which is past the model's limit.", maxNesting))
		return
	}
	f.noteEarlierRun()
	f.visit(f.loops.Outermost)
	f.sweep()
}

// maxNesting bounds the work, since each loop is scanned with all that is inside it.
const maxNesting = 100

// nestedAt finds a loop at a depth, counted from 1.
func nestedAt(loops []*mir.Loop, depth int) *mir.Loop {
	for _, loop := range loops {
		if depth == 1 {
			return loop
		}
		if inner := nestedAt(loop.Children, depth-1); inner != nil {
			return inner
		}
	}
	return nil
}

const noLOB = "The target has no low-overhead branches (the lob feature of Armv8.1-M), so the pass does nothing."

// findInvalidInput finds what LLVM would not accept as this pass's input.
func findInvalidInput(fn *mir.Function) (*mir.Instr, string) {
	for in := range fn.Instrs() {
		if in.Bundled {
			return in, fmt.Sprintf("%s is in a bundle, but this pass runs after bundles are undone. %s", named(in), stopBefore)
		}
		for _, op := range in.Operands {
			if op.Reg.Virtual() {
				return in, fmt.Sprintf("%s is a virtual register, but this pass runs after register allocation. %s", op.Reg, stopBefore)
			}
		}
		if mismatch := operandMismatch(in); mismatch != "" {
			return in, fmt.Sprintf("%s %s, so the model cannot tell what the pass would do.", named(in), mismatch)
		}
	}
	return nil, ""
}

const stopBefore = "Make the input with llc -stop-before=" + Name + "."

// visit takes inner loops before the one around them.
func (f *function) visit(loops []*mir.Loop) {
	for _, natural := range loops {
		f.visit(natural.Children)
		l := f.findParts(natural)
		f.rec.Group(loopSubject(natural), func(summary *rule.Summary) {
			if f.alreadyRun && l.hasNoPseudos() {
				l.describeFinished(summary)
				return
			}
			outcome, reason := l.finalise()
			summary.Outcome = trace.Outcome{Result: outcome, Why: rule.Clause(reason)}
			summary.Reason = reason
			summary.Verdict = trace.Rejected
			if l.predicated || l.kept && !l.hasVectors {
				summary.Verdict = trace.Applied // it got all that it could
			}
		})
	}
}

// finalise decides on the loop and rewrites it. It gives the outcome, and the reason of the decision that settled it.
func (l *loop) finalise() (outcome, reason string) {
	kept, keptBecause := l.decide(hardwareLoop, l.decideHardwareLoop)
	l.kept = kept
	l.predicated, reason = l.decide(tailPredicate, l.decideTailPredicate)
	switch {
	case l.hasNoPseudos():
		return "never a candidate", keptBecause
	case !l.complete():
		return "reverted", keptBecause // by the final sweep
	case !kept:
		l.revert()
		return "reverted", keptBecause
	}
	l.expand()
	switch {
	case l.predicated:
		return "tail-predicated", reason
	case !l.hasVectors:
		return "hardware loop", reason
	}
	return "hardware loop, not tail-predicated", reason
}

// expand rewrites a loop that is kept.
func (l *loop) expand() {
	if l.predicated {
		l.removeCountStep()
		l.removeCountSetup()
	}
	l.copiesToVMOVD()
	if l.predicated {
		l.removeIterationCount()
	}
	if !l.omitDLS() {
		l.expandStart()
		l.dropBranch(l.start.Block)
	}
	l.expandEnd()
	l.dropBranch(l.end.Block)
	if l.predicated {
		for _, block := range l.vptBlocks {
			l.convert(block)
		}
	}
	l.eraseMarked()
	l.refreshLiveness()
}

// convert takes the VCTP's part out of a VPT block.
func (l *loop) convert(b *vptBlock) {
	switch writer := l.firstMaskWriter(b); {
	case b.mask.onlyVCTP() && writer == nil:
		l.unmaskBlock(b)
	case b.mask.onlyVCTP():
		l.splitBlock(b, writer)
	case b.vctp() != nil:
		l.shrinkBlock(b)
	case !b.compares():
		l.mergeVCMP(b)
	}
}

func (l *loop) revert() {
	l.revertStart(l.start)
	flagsSet := false
	if l.dec != l.end {
		flagsSet = l.revertDec(l.dec)
	}
	l.revertEnd(l.end, flagsSet)
	l.refreshLiveness()
}

// sweep rewrites the pseudo-instructions that no loop claimed.
func (f *function) sweep() {
	var left []*mir.Instr
	for _, block := range f.Blocks {
		left = append(left, remainingPseudos(block)...)
	}
	if len(left) == 0 {
		return
	}
	f.rec.Group(rule.Subject{Name: "final sweep", At: left[0].Key}, func(summary *rule.Summary) {
		summary.Reason = "The pseudo-instructions that no loop claimed become ordinary code."
		for _, in := range left {
			switch roleOf(in) {
			case startRole:
				f.revertStart(in)
			case decRole:
				f.revertDec(in)
			case endRole, endDecRole:
				f.revertEnd(in, false)
			case vectorCopyRole:
				f.copyToVORR(in)
			}
		}
	})
}

func remainingPseudos(block *mir.Block) []*mir.Instr {
	var pseudos []*mir.Instr
	for in := range block.Instrs() {
		if roleOf(in) != noRole {
			pseudos = append(pseudos, in)
		}
	}
	slices.SortStableFunc(pseudos, func(a, b *mir.Instr) int { return int(roleOf(a) - roleOf(b)) })
	return pseudos
}
