package inside

import (
	"strings"
	"testing"
)

func answering(function string, yes bool, calls ...*Call) *Call {
	answer := Value{Kind: Truth, Text: "false"}
	if yes {
		answer = Value{Kind: Truth, Text: "true", Number: 1}
	}
	return &Call{Function: function, Answer: answer, Calls: calls}
}

func TestWhichQuestionIsGivenAsTheReason(t *testing.T) {
	const faster, legal = "X86TargetLowering::isFMAFasterThanFMulAndFAdd", "TargetLoweringBase::isFMADLegal"
	for want, attempt := range map[string]*Call{
		"gave up when isFMAFasterThanFMulAndFAdd": answering("tryToFuse", false, answering(legal, false), answering(faster, false)),
		"got past its last question":              answering("tryToFuse", false, answering(legal, false), answering(faster, true)),
		"canCombine gave up when hasOneNonDBGUse": answering("getMachineCombinerPatterns", false,
			answering("canCombine", false, answering("MachineRegisterInfo::hasOneNonDBGUse", false)),
			answering("TargetInstrInfo::hasReassociableOperands", true),
			answering("TargetInstrInfo::hasReassociableSibling", false)),
	} {
		refusals := Refusals(attempt)
		if len(refusals) == 0 {
			t.Fatalf("no refusal, want %q", want)
		}
		if got := refusals[0].Describe(Value{}); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if refusals := Refusals(answering("tryToFuse", true, answering(legal, false), answering(faster, true))); len(refusals) > 0 {
		t.Errorf("a fold that fired has the refusal %q", refusals[0].Describe(Value{}))
	}
}
