package cause

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/loops"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// applyRemedies tries the user's own flags left out, and the flags and pragmas that LLVM's
// refusals call for. If one only leads a loop to its next obstacle, that one's remedies are added to it.
func (s *search) applyRemedies(ctx context.Context, given []trace.Remedy) error {
	remedies, err := s.remediesFor(ctx, s.starts[source.Optimiser].variant, s.real)
	if err != nil {
		return err
	}
	sets := singly(slices.Concat(s.driverFlags(), s.asChanges(slices.Concat(remedies, given), s.real)))
	for length := 1; len(sets) > 0; length++ {
		s.attempt(ctx, sets)
		var longer []set
		for _, t := range s.tryAll(ctx, sets) {
			if !s.leadsOn(t) {
				continue
			}
			if s.next == "" || length > 1 {
				s.next = fmt.Sprintf("If %s, the next obstacle shows. %s", conditions(t.changes.merged()), s.loopState(t.outcome))
			}
			further, _ := s.remediesFor(ctx, t.variant, t.outcome) // one that cannot be watched leads no further
			for _, c := range s.asChanges(further, t.outcome) {
				if length < MostChanges && !t.changes.has(c) {
					longer = append(longer, t.changes.with(c))
				}
			}
		}
		sets = longer
	}
	return nil
}

// leadsOn reports whether a trial leaves a loop short of the goal, but at another obstacle than the set without its last change.
func (s *search) leadsOn(t *trial) bool {
	if t.err != nil || s.works(t) || !s.goal.OfLoop() {
		return false
	}
	before := t.start.real
	if shorter := s.trials[t.changes[:len(t.changes)-1].id()]; shorter != nil && shorter.err == nil {
		before = shorter.outcome
	}
	was, is := before.loops[s.firstShort(before)], t.loops[s.firstShort(t.outcome)]
	sameObstacle := len(was.Obstacles) == 0 || len(is.Obstacles) == 0 || was.Obstacles[0].Reason == is.Obstacles[0].Reason
	return is.Verdict != loops.Removed && (was.Verdict != is.Verdict || was.Tail != is.Tail || !sameObstacle)
}

// remediesFor gathers what the obstacles of a compilation name as worth trying.
func (s *search) remediesFor(ctx context.Context, v source.Variant, o *outcome) (remedies []trace.Remedy, err error) {
	if s.goal.OfLoop() {
		loop := o.loops[s.firstShort(o)]
		for _, obstacle := range loop.Obstacles {
			remedies = append(remedies, obstacle.Remedies...)
		}
		if s.goal.Pattern == Vectorised || loop.Verdict == loops.Scalar {
			return remedies, nil
		}
	}
	t, err := s.trace(ctx, v)
	if err != nil {
		return nil, err
	}
	for i := range t.Steps {
		// The remedies for a vectoriser's refusal fit only some loops, and the loop itself has said which.
		if step := &t.Steps[i]; isRefusal(step) {
			for _, remedy := range step.Guard.Remedies {
				if !isVectoriserRemedy(remedy) && (remedy.Pragma == "" || s.goal.OfLoop()) {
					remedies = append(remedies, remedy)
				}
			}
		}
	}
	return remedies, nil
}

func isRefusal(step *trace.Step) bool {
	return step.Kind == trace.Decision && step.Verdict != trace.Applied && !step.Routine && step.Guard != nil
}

func isVectoriserRemedy(r trace.Remedy) bool {
	return r.Pragma == loops.ForceVectors.Pragma || r.Pragma == loops.AssumeIndependence.Pragma
}

// asChanges leaves out the remedies that the input cannot take, and repeats.
func (s *search) asChanges(remedies []trace.Remedy, o *outcome) (changes set) {
	for _, remedy := range remedies {
		var c *change
		switch {
		case remedy.Switch != "":
			c = s.addSwitch(remedy.Switch, source.Optimiser)
		case !s.command.Clang:
		case remedy.Pragma == "":
			c = addFlags(remedy.Flags)
		case o.loops != nil:
			c = s.addPragma(remedy.Pragma, o.loops[s.firstShort(o)].Origin())
		}
		if c != nil && !changes.has(c) {
			c.caution = remedy.GivesUp
			changes = append(changes, c)
		}
	}
	return changes
}

func addFlags(flags []string) *change {
	text, v := strings.Join(flags, " "), source.Variant{Flags: flags}
	return &change{
		Change: Change{Obstacle: DriverFlag, Subject: text, Because: "it is compiled without " + text, If: "it is compiled with " + text},
		entry:  wholeFile, rank: commonSwitch, variant: v, remedy: &Remedy{Text: "add " + text, Variant: v},
	}
}

var loopStatement = lazy.Regexp(`^\s*(for|while|do)\b`)

// addPragma is nil unless the loop's statement starts a line of the user's own file.
func (l *lab) addPragma(text string, loop trace.Origin) *change {
	name, lines := l.source.SourceFile()
	own := trace.Origin{File: name, Line: loop.Line}
	if loop.Short() != own.Short() || loop.Line < 1 || loop.Line > len(lines) || !loopStatement().MatchString(lines[loop.Line-1]) {
		return nil
	}
	pragma := source.Pragma{Line: loop.Line, Text: "#pragma clang loop " + text}
	v := source.Variant{Pragmas: []source.Pragma{pragma}}
	return &change{
		Change: Change{Obstacle: Pragma, Subject: text, Because: "nothing overrules LLVM's own choice", If: "the loop has " + pragma.Text},
		detail: fmt.Sprint(loop.Line), entry: wholeFile, rank: commonSwitch, variant: v,
		remedy: &Remedy{Text: fmt.Sprintf("put %s above line %d", pragma.Text, pragma.Line), Variant: v},
	}
}

// remedyFor gives a trial's changes in the user's terms, if they all have such a form and that reaches the goal too.
func (s *search) remedyFor(ctx context.Context, t *trial) *Remedy {
	var texts []string
	var v source.Variant
	translated := false // the user's form is not what the trial compiled
	for _, c := range t.changes {
		if c.remedy == nil {
			return nil
		}
		if !slices.Contains(texts, c.remedy.Text) {
			texts = append(texts, c.remedy.Text)
			v = v.Plus(c.remedy.Variant)
		}
		translated = translated || c.remedy.Variant.Recompiles() && (c.entry == source.BackEnd && s.command.Clang || c.remedy.Variant.String() != c.variant.String())
	}
	remedy := &Remedy{Text: strings.Join(texts, ", and "), Variant: v}
	if !translated {
		return remedy
	}
	if slices.ContainsFunc(t.changes, func(c *change) bool { return !c.remedy.Variant.Recompiles() }) {
		return nil // an edit of the source cannot be compiled together with flags
	}
	asTyped := &change{Change: Change{Obstacle: DriverFlag, Subject: remedy.Text}, entry: wholeFile, variant: v}
	if other := s.try(ctx, set{asTyped}); !s.works(other) || other.progress < t.progress {
		return nil
	}
	return remedy
}
