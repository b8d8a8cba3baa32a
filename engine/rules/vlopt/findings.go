package vlopt

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

func subject(in *mir.Instr) string { return vector.Capitalize(vector.Phrase(in)) }

// withLengthHint adds the hint to give p the length that its readers need, if one length is known to serve them all.
func withLengthHint(f rule.Finding, producer *mir.Instr, requests []request) rule.Finding {
	length := noLane
	for _, c := range requests {
		if _, constant := vector.Constant(c.read); c.obstacle == sameLayout && !constant {
			return f // it counts other lanes than p's
		}
		length = longer(length, c.read)
	}
	name := "the readers' length"
	if n, constant := vector.Constant(length); constant {
		name = fmt.Sprintf("the length %d", n)
	}
	if hint := vector.ShortenHint(producer, length, name); hint != "" && f.Hint == "" {
		return f.Try("%s.", hint)
	}
	return f
}

func listedFinding(producer *mir.Instr, requests []request) rule.Finding {
	if isListed(producer) {
		return rule.Holds("The pass can shorten a %s.", vector.Mnemonic(producer))
	}
	f := rule.Fails("%s runs at %s. Its readers may need less, but the pass never shortens this opcode.",
		subject(producer), lengthOf(producer))
	return withLengthHint(f.At(producer.Key), producer, requests)
}

// lengthOf is "VL %n", or "VLMAX".
func lengthOf(in *mir.Instr) string {
	return strings.Replace("VL "+vector.LengthName(in.Operands[in.Desc.Vector.VL]), "VL VLMAX", "VLMAX", 1)
}

// readerFinding is the finding that no reader trips over a guard.
func (a *analysis) readerFinding(producer *mir.Instr, requests []request, guard *rule.Guard) rule.Finding {
	i := slices.IndexFunc(requests, func(c request) bool { return c.obstacle == guard })
	if i < 0 {
		return rule.Holds("%s", guard.Needs)
	}
	c := requests[i]
	f := a.obstacleFinding(producer, c).At(c.in.Key, producer.Key)
	f.Text = fmt.Sprintf("%s stays at %s: %s", subject(producer), lengthOf(producer), f.Text)
	return withLengthHint(f, producer, requests)
}

func (a *analysis) obstacleFinding(producer *mir.Instr, c request) rule.Finding {
	reader, reads := vector.Phrase(c.in), "reads it"
	if n, constant := vector.Constant(c.read); constant && n == 1 {
		reads = "reads only its first lane"
	} else if !c.read.IsImm(mir.VLMax) {
		reads = "reads only " + vector.LengthName(c.read) + " lanes of it"
	}
	switch {
	case c.in.IsDebug():
		return rule.Fails("a debug value names it, and LLVM counts that as a reader of every lane.").Try("compile without -g.")
	case c.obstacle == readerHasVL:
		return rule.Fails("%s %s, but has no VL operand, so LLVM takes every lane to be needed.", reader, reads)
	case c.obstacle == readerListed:
		return rule.Fails("%s reads it, and the pass does not know the element widths of that opcode.", reader)
	case c.obstacle == readsWithinVL:
		return rule.Fails("%s %s, but can reach past its own VL, so LLVM takes every lane to be needed.", reader, reads)
	case c.obstacle == tailUnused:
		return rule.Fails("it is the passthru of %s, of which %s lanes are needed where %s are computed. The rest come from the passthru.",
			reader, vector.LengthName(c.read), vector.LengthName(c.length))
	}
	written, _ := layoutOf(producer, 0)
	read, _ := layoutOf(c.in, c.operand)
	if hasWrongLayoutInLLVM(c.use) {
		return rule.Fails("it writes %s, and the pass has it that %s reads this operand as %s, which is LLVM's mistake.",
			written, reader, read)
	}
	return rule.Fails("it writes %s, but %s reads them as %s.", written, reader, read)
}

func (l layout) String() string {
	if l.width == 0 {
		return fmt.Sprintf("mask bits for SEW/LMUL = %d", 1<<max(0, -l.group))
	}
	return vector.WidthName(int64(l.width)) + " in " + mir.GroupName(l.group)
}

// longest is the length that serves all readers, were nothing else in the way.
func (a *analysis) longest(producer *mir.Instr, requests []request) (mir.Operand, rule.Finding) {
	length := noLane
	var longestRequest request
	for _, c := range requests {
		switch next := longer(length, c.length); {
		case next.Same(c.length):
			length, longestRequest = next, c
		case !next.Same(length):
			f := rule.Fails("%s stays at %s: %s needs %s lanes and %s needs %s, and LLVM cannot tell which is more.",
				subject(producer), lengthOf(producer),
				vector.Phrase(longestRequest.in), vector.LengthName(length), vector.Phrase(c.in), vector.LengthName(c.length)).
				At(longestRequest.in.Key, c.in.Key, producer.Key)
			// Any other VL may be the larger already.
			if vector.Desc(producer).DependsOnVL || !a.vl[producer].IsImm(mir.VLMax) {
				return next, f
			}
			return next, f.Try("work out the larger first, and pass it to the %s yourself (in C, as its intrinsic's vl).",
				vector.Mnemonic(producer))
		}
	}
	if isListed(producer) && !slices.ContainsFunc(requests, func(c request) bool { return c.obstacle != nil }) {
		// LLVM's own answer also depends on the order in which it met the readers.
		length = a.demand(producer)
		if length.IsImm(mir.VLMax) {
			return length, rule.Fails("%s stays at %s: on its way through the readers, LLVM met lengths that it cannot compare.",
				subject(producer), lengthOf(producer))
		}
	}
	return length, rule.Holds("The readers need %s lanes.", vector.LengthName(length))
}

// whoNeeds says who sets the length.
func whoNeeds(requests []request, length mir.Operand) string {
	if i := slices.IndexFunc(requests, func(c request) bool { return c.length.Same(length) }); i >= 0 {
		return vector.Phrase(requests[i].in) + " needs no more"
	}
	return "no reader needs more"
}

func onlyResult(producer *mir.Instr) rule.Finding {
	for _, op := range producer.Operands[1:] {
		if op.Is(mir.Def) && !op.Is(mir.Dead) {
			return rule.Fails("%s also writes %s, which may be read, and the dropped lanes have a say in that.",
				subject(producer), op).At(producer.Key)
		}
	}
	return rule.Holds("%s writes only %s.", subject(producer), producer.Name())
}

func notVolatileFinding(producer *mir.Instr) rule.Finding {
	if slices.ContainsFunc(producer.Accesses(), func(a mir.Access) bool { return a.Volatile }) {
		return rule.Fails("%s is volatile, so it has to read all its lanes.", subject(producer)).
			At(producer.Key).Try("drop volatile, or load only the lanes that you need.")
	}
	return rule.Holds("%s is not volatile.", subject(producer))
}

func shrinks(producer *mir.Instr, own, length mir.Operand, requests []request) rule.Finding {
	a, b := vector.LengthName(length), vector.LengthName(own)
	if vector.AtMost(length, own) {
		return rule.Holds("The readers' length (%s) is at most the VL (%s).", a, b)
	}
	if def := own.Reg.Def(); def != nil && def.Opcode == "PseudoVSETVLIX0" {
		return rule.Fails("%s runs at VL %s, which %s sets to VLMAX, and its readers need %s lanes. LLVM does not see that a length in a register is VLMAX.",
			subject(producer), b, vector.AssemblyPhrase(def), a).At(producer.Key, def.Key).
			Try("give it the readers' length in place of vsetvlmax's.")
	}
	f := rule.Fails("%s runs at VL %s and its readers need %s lanes. LLVM cannot tell that this is fewer.", subject(producer), b, a)
	return withLengthHint(f.At(producer.Key), producer, requests)
}

// variesAfter reports whether a length is computed in a loop that the instruction is not in.
func (a *analysis) variesAfter(length mir.Operand, producer *mir.Instr) bool {
	def := length.Reg.Def()
	if def == nil || a.dominates(def, producer) {
		return false
	}
	loop := a.loops.LoopOf(def.Block)
	return loop != nil && !loop.Contains(producer.Block)
}

func (a *analysis) available(producer *mir.Instr, length mir.Operand, requests []request) rule.Finding {
	def := length.Reg.Def()
	if def == nil || a.dominates(def, producer) {
		return rule.Holds("The length %s is ready before %s.", vector.LengthName(length), vector.Phrase(producer))
	}
	if a.variesAfter(length, producer) {
		return rule.Fails("%s stays at %s: it serves every round of a loop, and each round has its own length, from %s.",
			subject(producer), lengthOf(producer), vector.AssemblyPhrase(def)).At(def.Key, producer.Key)
	}
	when, made := "only afterwards", "computed"
	_, constant := vector.LoadedConstant(def)
	if constant {
		made = "put in a register"
	}
	if def.Block != producer.Block && !a.dominates(producer, def) {
		when = "on only some of the paths to it"
	}
	f := rule.Fails("%s stays at %s, though %s than %s lanes: that length is %s %s, by %s, and this pass moves nothing.",
		subject(producer), lengthOf(producer), whoNeeds(requests,
			length), vector.LengthName(length), made, when, vector.AssemblyPhrase(def))
	// To compute it earlier is not enough: LLVM sinks it to its first reader again.
	f = withLengthHint(f.At(def.Key, producer.Key), producer, requests)
	if f.Hint != "" && !constant {
		f.Hint = "compute the length first, and " + f.Hint
	}
	return f
}
