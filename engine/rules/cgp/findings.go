package cgp

import (
	"fmt"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/ir/facts"
	"foldstep/engine/rule"
)

// A prefilter checks the first guards of a rule, which most candidates fail because they are nothing like
// its pattern. Those refusals are routine. Findings are worded only for a near match, which saves most of the time.
type prefilter struct {
	*rule.Attempt
	subject   string
	nearMatch bool
}

// require checks a guard that may be waived, and reports whether to go on.
func (s prefilter) require(g *rule.Guard, holds bool, finding func() rule.Finding) bool {
	if !s.nearMatch {
		return s.Relevant(g, holds)
	}
	s.Require(g, finding())
	return true
}

// need checks a guard without which there is nothing to rewrite.
func (s prefilter) need(g *rule.Guard, holds bool, finding func() rule.Finding) bool {
	if !s.nearMatch {
		return s.Relevant(g, holds) && (holds || s.Need(g, g.Refusal(s.subject)))
	}
	return s.Need(g, finding())
}

// holdsOrFails makes a finding from one of two formats, which take the same arguments.
func holdsOrFails(holds bool, ifSo, ifNot string, args ...any) rule.Finding {
	if holds {
		return rule.Holds(ifSo, args...)
	}
	return rule.Fails(ifNot, args...)
}

// withHint adds a hint to a finding that fails.
func withHint(f rule.Finding, hint string, args ...any) rule.Finding {
	if f.OK() {
		return f
	}
	return f.Try(hint, args...)
}

// describe says what a value is: "an argument", "a sext".
func describe(v ir.Value) string {
	switch v := v.(type) {
	case *ir.Arg:
		return "an argument"
	case *ir.Instr:
		if name := v.Intrinsic(); name != "" {
			return "a call of llvm." + name
		}
		return withArticle(string(v.Op))
	}
	return "a constant"
}

func withArticle(opcode string) string {
	if strings.ContainsRune("aeiox", rune(opcode[0])) {
		return "an " + opcode
	}
	return "a " + opcode
}

// mention names an instruction in a sentence: "%sum on line 7", "the store on line 8".
func mention(in *ir.Instr) string {
	if in.Name == "" {
		return fmt.Sprintf("the %s %s", in.Op, facts.Where(in))
	}
	return in.Name + " " + facts.Where(in)
}

// soleUse finds whether user has the only use of a value, and otherwise names another.
func soleUse(value, user *ir.Instr) rule.Finding {
	if value.NumUses() == 1 {
		return rule.Holds("%s has the only use of %s.", user, value).At(value.Key)
	}
	for use := range value.Uses() {
		if use.User != user {
			return rule.Fails("%s is also read by %s.", value, mention(use.User)).At(use.User.Key, value.Key)
		}
	}
	return rule.Fails("%s reads %s more than once.", user, value).At(value.Key)
}

// unmodelledFinding is the finding that LLVM may know more of a value than foldstep works out.
func unmodelledFinding(question string, unmodelled ir.Value) rule.Finding {
	return rule.CannotTell("Whether LLVM can tell that %s depends on what it knows of %s (%s of type %s), which foldstep does not work out.",
		question, unmodelled, describe(unmodelled), unmodelled.Type()).At(facts.KeyOf(unmodelled)).
		Try("run foldstep verify, which asks the installed LLVM.")
}

var hasVector = &rule.Guard{ID: "has-vector", Kind: rule.Profitability,
	Needs:     "The target has vector instructions.",
	Why:       "The gain is in vector instructions and registers.",
	Otherwise: "The target has no vector instructions that {} could use."}

func (c *candidate) hasVectorFinding() rule.Finding {
	return withHint(holdsOrFails(c.function.Subtarget.Has("zve32x"),
		"The target, %s, has vector instructions.", "The target, %s, has no vector instructions.", c.function.Subtarget),
		"add -mattr=+v.")
}
