package vlopt

import (
	"fmt"
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

var (
	resultRead = &rule.Guard{ID: "result-read", Kind: rule.Profitability,
		Needs:     "Something reads the result.",
		Why:       "The pass only learns of an instruction from its readers.",
		Otherwise: "Nothing reads {}."}
	lanesUnused = &rule.Guard{ID: "lanes-unused", Kind: rule.Profitability,
		Needs:     "No reader needs every lane that is computed.",
		Why:       "No lane could be dropped.",
		Otherwise: "The readers of {} need all the lanes that are computed."}
	vlAboveOne = &rule.Guard{ID: "vl-above-one", Kind: rule.Profitability,
		Needs:     "The VL is not 1.",
		Why:       "Next to nothing would be saved.",
		Otherwise: "{} is computed at VL 1 already."}
	opcodeListed = &rule.Guard{ID: "opcode-listed", Kind: rule.Limitation,
		Needs: "The opcode is on the pass's list.",
		Why:   "The pass does not know what a shorter VL would do to it."}
	readerHasVL = &rule.Guard{ID: "reader-has-vl", Kind: rule.Limitation,
		Needs: "Every reader has a VL operand, or is a copy or phi that leads to such readers.",
		Why:   "Nothing would tell the pass how many lanes it reads."}
	readerListed = &rule.Guard{ID: "reader-listed", Kind: rule.Limitation,
		Needs: "The pass knows the width of every operand that reads the result.",
		Why:   "A reader's VL could stand for any number of bytes."}
	sameLayout = &rule.Guard{ID: "same-layout", Kind: rule.Correctness,
		Needs: "Every reader takes the result at the element width (EEW) and group size (EMUL) that it was written with.",
		Why:   "The reader's VL would stand for another number of bytes in the producer."}
	readsWithinVL = &rule.Guard{ID: "reads-within-vl", Kind: rule.Correctness,
		Needs: "No reader fetches lanes from beyond its own VL.",
		Why:   "A slide or gather would find lanes that were never computed."}
	tailUnused = &rule.Guard{ID: "tail-unused", Kind: rule.Correctness,
		Needs: "Where the result is a passthru, nothing reads the tail that it supplies.",
		Why:   "Lanes that were never computed would come out in that tail."}
	oneLength = &rule.Guard{ID: "one-length", Kind: rule.Limitation,
		Needs: "One of the readers' lengths is known to be the longest.",
		Why:   "The pass would have to compute a maximum."}
	noOtherResult = &rule.Guard{ID: "no-other-result", Kind: rule.Correctness,
		Needs: "Whatever else the instruction writes is dead.",
		Why:   "The dropped lanes also count towards vxsat."}
	noException = &rule.Guard{ID: "no-fp-exception", Kind: rule.Correctness,
		Needs:    "The instruction raises no floating-point exception that counts.",
		Why:      "The dropped lanes would stop setting fflags.",
		Remedies: vector.IgnoreExceptions}
	notVolatile = &rule.Guard{ID: "not-volatile", Kind: rule.Correctness,
		Needs: "The instruction is no volatile load.",
		Why:   "Reads that the program asked for would not happen."}
	vlShrinks = &rule.Guard{ID: "vl-shrinks", Kind: rule.Correctness,
		Needs: "The readers' length is known to be at most the instruction's own.",
		Why:   "The instruction would write over its tail, or load memory that it did not touch."}
	vlAvailable = &rule.Guard{ID: "vl-available", Kind: rule.Correctness,
		Needs: "The readers' length is computed before the instruction, on every path to it.",
		Why:   "The instruction would read a register that is not set yet. The pass moves nothing."}
)

// readerGuards are those that each reader has to pass.
var readerGuards = []*rule.Guard{readerHasVL, readerListed, sameLayout, readsWithinVL, tailUnused}

var shortenRule = &rule.Rule{
	ID:        "vlopt.shorten",
	Models:    "RISCVVLOptimizer::tryReduceVL",
	Summary:   "Shortens an instruction to the lanes that its readers need, however far away they are.",
	Candidate: "every instruction that computes a vector lane by lane",
	Effect:    "Its VL operand becomes the longest length that a reader needs.",
	Guards: slices.Concat([]*rule.Guard{resultRead, lanesUnused, vlAboveOne, opcodeListed}, readerGuards,
		[]*rule.Guard{oneLength, noOtherResult, noException, notVolatile, vlShrinks, vlAvailable}),
}

func (a *analysis) shorten(try *rule.Attempt, producer *mir.Instr) {
	demand, read := a.demands[producer]
	if !try.Relevant(resultRead, read && len(a.uses[producer.Operands[0].Reg]) > 0) {
		return
	}
	own, requests := a.vl[producer], a.requestsOn(producer)
	// A constant in a register and the same immediate count as different lengths, and LLVM swaps one for the other.
	swaps := vector.AtMost(demand, own) && !demand.Same(own)
	// A fault-only-first load computes no more lanes than the length that it reports.
	readsAll := func(c request) bool { return !swaps && (vector.AtMost(own, c.read) || c.read.Reg.Def() == producer) }
	surelyReadsAll := func(c request) bool { return c.isExact() && readsAll(c) }
	if !try.Relevant(lanesUnused, !slices.ContainsFunc(requests, surelyReadsAll)) || !try.Relevant(vlAboveOne, !own.IsImm(1)) {
		return
	}
	// Where a reader may need every lane, LLVM's reason is kept for those who ask.
	if slices.ContainsFunc(requests, func(c request) bool {
		return readsAll(c) || a.variesAfter(a.requestedLength(c.read, producer), producer)
	}) {
		try.Routine()
	}
	try.Require(opcodeListed, listedFinding(producer, requests))
	for _, guard := range readerGuards {
		try.Require(guard, a.readerFinding(producer, requests, guard))
	}
	length, longest := a.longest(producer, requests)
	if !try.Need(oneLength, longest) {
		return
	}
	try.Require(noOtherResult, onlyResult(producer))
	try.Require(noException, vector.NoException(producer, vector.Phrase(producer)))
	try.Require(notVolatile, notVolatileFinding(producer))
	length = a.requestedLength(length, producer)
	if length.Same(own) {
		if try.Unopposed() {
			try.Need(lanesUnused, lanesUnused.Refusal(producer.Name()))
			try.Routine()
		}
		return
	}
	try.Require(vlShrinks, shrinks(producer, own, length, requests))
	try.Require(vlAvailable, a.available(producer, length, requests))
	effect := fmt.Sprintf("%s runs at VL %s instead of %s, since %s.",
		vector.Capitalize(vector.Phrase(producer)), vector.LengthName(length), vector.LengthName(own), whoNeeds(requests, length))
	try.Apply(effect, func() {
		if length.Kind == mir.Immediate {
			producer.Set(producer.Desc.Vector.VL, mir.Imm(length.Imm))
			return
		}
		producer.Set(producer.Desc.Vector.VL, mir.Use(length.Reg, 0))
		length.Reg.Constrain(producer.Block.Function.Target.Class("gprnox0"))
	})
}

// requestedLength takes the length that a fault-only-first load is asked for, if the one that it reports comes too late.
func (a *analysis) requestedLength(length mir.Operand, producer *mir.Instr) mir.Operand {
	if def := length.Reg.Def(); def != nil && faultOnlyFirst(def) && !a.dominates(def, producer) {
		return a.vl[def]
	}
	return length
}
