package lol

import (
	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

var decSetsFlags = &rule.Rule{
	ID:        "lol.dec-sets-flags",
	Models:    "ARMLowOverheadLoops::RevertLoopDec",
	Summary:   "Lets a reverted decrement set the flags, so that the loop's branch needs no compare.",
	Candidate: "every t2LoopDec that is reverted",
	Effect:    "The subtraction that lol.revert-dec builds writes $cpsr.",
	Guards:    []*rule.Guard{flagsNotRead, flagsNotWritten},
}

var (
	flagsNotRead = &rule.Guard{ID: "flags-not-read", Kind: rule.Correctness,
		Needs: "Nothing below the decrement needs the flags from above it.",
		Why:   "It would test the counter instead of what was compared for it."}
	flagsNotWritten = &rule.Guard{ID: "flags-not-written", Kind: rule.Correctness,
		Needs: "Nothing below the decrement, other than the end, writes the flags.",
		Why:   "The loop would go round or stop on someone else's comparison."}
)

func (f *function) decSetsFlags(dec *mir.Instr) bool {
	end := dec
	for end != nil && roleOf(end) != endRole {
		end = end.Next
	}
	return f.rec.Try(decSetsFlags, instrSubject(dec), func(try *rule.Attempt) {
		try.Require(flagsNotRead, f.flagsReadFinding(dec, end))
		try.Require(flagsNotWritten, f.flagsWrittenFinding(dec, end))
		try.Apply("The flags are free below the decrement, so its subtraction can set them.", nil)
	})
}

func (f *function) flagsReadFinding(dec, end *mir.Instr) rule.Finding {
	reader := nextNonDebug(dec)
	for reader != nil && !reader.ReadsPart(f.cpsr) {
		reader = nextNonDebug(reader)
	}
	if reader == nil && !f.defs.LiveOut(dec.Block, f.cpsr) {
		return rule.Holds("Nothing below the decrement reads the flags.")
	}
	writer := f.defs.LocalDef(dec, f.cpsr)
	switch {
	case writer == nil && reader == nil:
		return rule.Fails("The flags are live at the end of %s, and nothing above the decrement there sets them.", dec.Block).At(dec.Key)
	case writer == nil:
		return rule.Fails("%s reads the flags below the decrement, and nothing above it in %s sets them.", named(reader), dec.Block).
			At(reader.Key, dec.Key)
	}
	for use := range f.defs.GlobalUses(writer, f.cpsr) {
		if use != end {
			return rule.Fails("The flags are needed below the decrement, and %s reads those that %s sets above it.",
				named(use), named(writer)).
				At(use.Key, writer.Key, dec.Key)
		}
	}
	return rule.Holds("Nothing needs the flags that %s sets.", named(writer)).At(writer.Key)
}

func (f *function) flagsWrittenFinding(dec, end *mir.Instr) rule.Finding {
	// LLVM looks no further if the flags seem unchanged, and so misses a write by the block's last instruction.
	leaving := f.defs.ExitDef(dec.Block, f.cpsr)
	if !f.defs.SameDef(dec, dec.Block.LastNonDebug(), f.cpsr) || leaving != nil && leaving == f.defs.LocalDef(dec, f.cpsr) {
		for in := dec; in != nil; in = nextNonDebug(in) {
			if in != end && in.WritesPart(f.cpsr) {
				return rule.Fails("%s overwrites the flags below the decrement.", named(in)).At(in.Key, dec.Key)
			}
		}
	}
	return rule.Holds("Nothing between the decrement and the end writes the flags.")
}
