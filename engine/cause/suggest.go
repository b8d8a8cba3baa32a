package cause

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/compare"
	"foldstep/engine/loops"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Prospect is something in a function that looks like a missed chance, with the question to ask about it.
type Prospect struct {
	Step     int    // of the trace, at which it shows
	Obstacle string // as a sentence
	Goal     Goal   // without a pattern if there is nothing to try
	Hint     string // what to write instead, where a guard knows; it is not tried

	remedies []trace.Remedy // beyond those that guards name
}

// Advice is what came of the experiments on a prospect.
type Advice struct {
	Prospect
	// Answer has only causes with a Remedy. It is nil if there was nothing to try.
	Answer *Answer
}

// Suggest asks about each obstacle in a trace, which was made with the given variant.
// It is the search of Find, kept to the changes that a user can make.
func Suggest(ctx context.Context, src source.Source, t *trace.Trace, v source.Variant, options Options) (advice []Advice, err error) {
	about, err := newSubject(src, t.Function, v)
	if err != nil {
		return nil, err
	}
	if err := Finished(t); err != nil {
		return nil, err
	}
	ofLoops, err := about.loopProspects(ctx, t)
	if err != nil {
		return nil, err
	}
	for _, p := range slices.Concat(ofLoops, Prospects(t), hints(t)) {
		a := Advice{Prospect: p}
		if p.Goal.Pattern != "" {
			a.Answer, err = about.remedy(ctx, p, options)
			if err != nil {
				return nil, err
			}
		}
		if a.Answer == nil || !a.Answer.Met {
			advice = append(advice, a)
		}
	}
	return advice, nil
}

// Finished gives LLVM's last words as an error, if it did not get to the end of a trace. Nothing can be concluded from such a trace.
func Finished(t *trace.Trace) error {
	if step := t.Failure(); step != nil {
		return &source.Failure{Cause: step.Explain().Reason}
	}
	return nil
}

func topLevel(t *trace.Trace) (passes []int) {
	for i := 0; i < len(t.Steps); i = t.Steps[i].End {
		passes = append(passes, i)
	}
	return passes
}

func (about *subject) remedy(ctx context.Context, p Prospect, options Options) (*Answer, error) {
	s, err := newSearch(ctx, about, p.Goal, options)
	if err != nil {
		return nil, err
	}
	s.remediesOnly = true
	if s.real.met {
		return &Answer{Met: true}, nil
	}
	if err := s.applyRemedies(ctx, p.remedies); err != nil {
		return nil, err
	}
	if b := s.bodyAt(source.Optimiser); b != nil && len(b.Args) > 1 {
		var restricted set
		for _, arg := range b.Args {
			restricted = append(restricted, b.restricted(arg)...)
		}
		s.attempt(ctx, []set{restricted})
	}
	return s.answer(ctx)
}

// loopProspects wants each loop vectorised, and where the hardware has that, tail-predicated.
func (about *subject) loopProspects(ctx context.Context, t *trace.Trace) (prospects []Prospect, err error) {
	all, err := about.realLoops(ctx)
	subtarget := about.command.Settings.Subtarget(nil)
	predicates := subtarget.Has("mve") && subtarget.Has("lob")
	for _, loop := range all {
		goal := Goal{Pattern: Vectorised, At: loop.Origin()}
		switch {
		case loop.Verdict == loops.Removed, loop.Line == 0:
			continue
		case predicates && loop.Tail != loops.TailPredicated && loop.Tail != loops.TailNone:
			goal.Pattern = TailPredicated
		case loop.IsVector() || !about.command.Clang:
			continue
		}
		if !slices.ContainsFunc(prospects, func(p Prospect) bool { return p.Goal.At == goal.At }) {
			step, hint := loopStep(t, goal.At)
			prospects = append(prospects, Prospect{Step: step, Obstacle: describeLoop(&loop), Goal: goal, Hint: hint})
		}
	}
	return prospects, err
}

// loopStep finds the step that tells of a loop, and the hint of the first guard there that fails.
func loopStep(t *trace.Trace, statement trace.Origin) (step int, hint string) {
	for i := range t.Steps {
		group := &t.Steps[i]
		if !group.HasOutcome() || group.Detail.Outcome.Statement.Short() != statement.Short() {
			continue
		}
		if refused := slices.IndexFunc(t.Steps[i:group.End], func(s trace.Step) bool { return isRefusal(&s) }); refused >= 0 {
			return i, hintOf(&t.Steps[i+refused])
		}
		return i, ""
	}
	return assemblyStep(t), ""
}

func assemblyStep(t *trace.Trace) int {
	return slices.IndexFunc(t.Steps, func(s trace.Step) bool { return s.Kind == trace.Pass && s.Pass == source.AssemblyStage })
}

// hintOf is what the guard that refused a step would have the user write. It is
// empty if the guard has remedies, since the experiments with those know better.
func hintOf(step *trace.Step) string {
	for _, c := range step.Explain().Checks {
		if c.Guard == step.Guard && len(c.Guard.Remedies) == 0 {
			return c.Hint
		}
	}
	return ""
}

// Prospects lists the instructions of a trace that are worth a question. It compiles nothing.
func Prospects(t *trace.Trace) []Prospect {
	if assemblyStep(t) == trace.NoStep {
		return nil
	}
	return slices.Concat(refusedRewrites(t), floatMerges(t), convertedMoves(t))
}

// WorthSuggesting reports whether a trace shows an obstacle that Suggest has remedies to try for. It compiles nothing.
func WorthSuggesting(t *trace.Trace) bool {
	hasRemedies := func(step trace.Step) bool { return isRefusal(&step) && len(step.Guard.Remedies) > 0 }
	return assemblyStep(t) != trace.NoStep && slices.ContainsFunc(t.Steps, hasRemedies) || len(Prospects(t)) > 0
}

// isOfRewrite holds for a refusal by one of the rules that rewrite RISC-V's vector code.
func isOfRewrite(step *trace.Step) bool {
	return isRefusal(step) && (strings.HasPrefix(step.Rule, "rvv.") || strings.HasPrefix(step.Rule, "vlopt."))
}

// refusedRewrites wants the first rewrite whose guard names a remedy. Each such rewrite saves a merge or a change of length.
func refusedRewrites(t *trace.Trace) []Prospect {
	for i := range t.Steps {
		if step := &t.Steps[i]; isOfRewrite(step) && len(step.Guard.Remedies) > 0 {
			goal := Goal{Pattern: "vset*vli", Unwanted: true}
			if strings.Contains(step.Rule, "vmerge") {
				goal.Pattern = "vmerge"
			}
			return []Prospect{{Step: i, Obstacle: step.Explain().Reason, Goal: goal}}
		}
	}
	return nil
}

// hints passes on the first few refused rewrites that only other code can get through.
func hints(t *trace.Trace) (prospects []Prospect) {
	const most = 3
	for i := range t.Steps {
		if step := &t.Steps[i]; isOfRewrite(step) && hintOf(step) != "" && len(prospects) < most {
			prospects = append(prospects, Prospect{Step: i, Obstacle: step.Explain().Reason, Hint: hintOf(step)})
		}
	}
	return prospects
}

var signedZeros = trace.Remedy{Flags: []string{"-fno-signed-zeros"},
	GivesUp: "A zero may then come out with either sign. Where a select gives a sum 0.0 to add, -0.0 is the true identity, and needs no flag."}

// floatMerges wants RISC-V's selects of floating-point values folded into what reads them.
func floatMerges(t *trace.Trace) (prospects []Prospect) {
	code := compare.Final(t).Lines
	for _, merge := range code {
		mnemonic, _, _ := strings.Cut(merge.Opcode, ".")
		isFloatBeside := func(line *trace.Line) bool {
			return line.Origin == merge.Origin && (strings.HasPrefix(line.Opcode, "vf") || strings.HasPrefix(line.Opcode, "vmf"))
		}
		goal := Goal{Pattern: mnemonic, Unwanted: true, At: merge.Origin}
		if mnemonic != "vmerge" && mnemonic != "vfmerge" || merge.Origin.Line == 0 || !slices.ContainsFunc(code, isFloatBeside) ||
			slices.ContainsFunc(prospects, func(p Prospect) bool { return p.Goal == goal }) {
			continue
		}
		prospects = append(prospects, Prospect{
			Step: assemblyStep(t), Obstacle: fmt.Sprintf("%s keeps a %s in the assembly.", merge.Origin.Short(), merge.Opcode),
			Goal: goal, remedies: []trace.Remedy{signedZeros, loops.FiniteMath},
		})
	}
	return prospects
}

// convertedMoves wants back the cmovs that x86-cmov-conversion makes branches of.
func convertedMoves(t *trace.Trace) []Prospect {
	step := slices.IndexFunc(t.Steps, func(s trace.Step) bool { return s.Pass == "x86-cmov-conversion" && s.Verdict == trace.Applied })
	if step < 0 {
		return nil
	}
	var line trace.Origin
	for _, row := range trace.NewTimeline(t).Excerpt(step) {
		if row.Change == trace.Removed && strings.HasPrefix(row.Opcode, "CMOV") {
			line = cmp.Or(line, row.Origin)
		}
	}
	return []Prospect{{
		Step: step, Obstacle: "x86-cmov-conversion turns a cmov into a branch.", Goal: Goal{Pattern: "cmov*", At: line},
		Hint:     "__builtin_unpredictable around the condition keeps that one cmov.",
		remedies: []trace.Remedy{{Switch: "-x86-cmov-converter=false"}},
	}}
}
