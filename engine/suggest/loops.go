package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/query"
	"foldstep/engine/trace"
)

// gateCures has what may open a gate on an MVE loop's way: by the guard that shuts it, or else for any.
var gateCures = map[string][]cure{
	"gate.vectorised/float-order":          {reassociate, forceVectors},
	"gate.vectorised/calls-widen":          {noErrno},
	"gate.vectorised/independent-accesses": {assumeIndependence},
	"gate.vectorised/worthwhile":           {forceVectors},
	"gate.vectorised/no-run-time-checks":   {forceVectors},
	"gate.vectorised/vectoriser-on":        {forceVectors},
	"gate.tail-folded/has-tail":            nil,
	"gate.tail-folded":                     {foldTail, foldEveryTail},
	"gate.hardware-loop/no-call":           {noErrno},
	"gate.vctp":                            {assumeNoWrap, keepConstants, oneVectorAtOnce},
	"gate.finalised/end-in-range":          {keepRolled, oneVectorAtOnce},
}

func curesForGate(step *trace.Step) []cure {
	if step.Guard != nil {
		if cures, listed := gateCures[step.Rule+"/"+step.Guard.ID]; listed {
			return cures
		}
	}
	return gateCures[step.Rule]
}

// vectoriserCures goes by the vectoriser's own words for its refusal. A dependence that it
// has found gets none: assume_safety would work, and give wrong results.
func vectoriserCures(reason string) (cures []cure) {
	for _, row := range []struct {
		words string
		cures []cure
	}{
		{"reorder floating-point", []cure{reassociate, forceVectors}},
		{"library call", []cure{noErrno}},
		{"not beneficial", []cure{forceVectors}},
		{"array bounds", []cure{assumeIndependence}},
		{"reorder memory", []cure{assumeIndependence}},
	} {
		if strings.Contains(reason, row.words) {
			cures = append(cures, row.cures...)
		}
	}
	return cures
}

// tailPredicatedLoops wants each loop on an MVE target through all its gates.
func tailPredicatedLoops(t *trace.Trace) (found []goal) {
	for i := range t.Steps {
		step := &t.Steps[i]
		if !isGatedLoop(step) || slices.ContainsFunc(found, func(g goal) bool { return t.Steps[g.step].Subject == step.Subject }) {
			continue
		}
		g := goal{step: i, measure: func(t *trace.Trace) standing { return gatesPassed(t, step.Subject) }}
		if place, named := strings.CutPrefix(step.Subject, "loop at "); named {
			g.origin = query.ParsePlace(place).Origin
		}
		found = append(found, g)
	}
	return found
}

func isGatedLoop(step *trace.Step) bool {
	return step.Pass == passes.LoopGates && step.Kind == trace.Group
}

func gatesPassed(t *trace.Trace, loop string) standing {
	i := slices.IndexFunc(t.Steps, func(s trace.Step) bool { return isGatedLoop(&s) && s.Subject == loop })
	if i < 0 {
		return standing{progress: -1}
	}
	group, gates := &t.Steps[i], passes.Find(passes.LoopGates).Rules
	if group.Verdict == trace.Applied {
		return standing{text: "The loop is then tail-predicated.", progress: len(gates), gain: true}
	}
	s := standing{text: fmt.Sprintf("The %s ends as a %s.", loop, group.Detail.Outcome)}
	for _, step := range t.Steps[i+1 : group.End] {
		if step.Kind == trace.Decision && step.Verdict != trace.Applied && !step.Routine {
			s.progress, s.blocked = slices.Index(gates, passes.FindRule(step.Rule)), true
			s.cures, s.hint = curesForGate(&step), hintOf(&step)
			break
		}
	}
	return s
}

// A vectorisation is the vectoriser's verdict on one loop.
type vectorisation struct {
	step   int
	origin trace.Origin
	done   bool
	words  string
}

// vectorisations reads the remarks. A loop's reasons come before its verdict, each at the line at fault.
func vectorisations(t *trace.Trace) (loops []vectorisation) {
	reason := ""
	for i := range t.Steps {
		step := &t.Steps[i]
		if step.Pass != "loop-vectorize" || step.Kind != trace.Event {
			continue
		}
		_, remark, _ := strings.Cut(step.Detail.Reason, ": ")
		why, refused := strings.CutPrefix(remark, "loop not vectorized")
		how, done := strings.CutPrefix(remark, "vectorized loop")
		switch {
		case refused && strings.HasPrefix(why, ":"):
			first, _, _ := strings.Cut(strings.ReplaceAll(why, ". ", "; "), ";")
			reason = cmp.Or(reason, first)
			continue
		case done:
			reason = how
		case strings.Contains(remark, "vectorization is not beneficial"):
			reason = ": " + remark
		case !refused:
			continue
		}
		loops, reason = append(loops, vectorisation{i, step.RemarkOrigin(), done, reason}), ""
	}
	return loops
}

// vectorLoops wants each loop vectorised.
func vectorLoops(t *trace.Trace) (found []goal) {
	for _, loop := range vectorisations(t) {
		if slices.ContainsFunc(found, func(g goal) bool { return g.origin == loop.origin }) {
			continue
		}
		name := "The loop at " + loop.origin.Short()
		found = append(found, goal{step: loop.step, origin: loop.origin, measure: func(t *trace.Trace) standing {
			loops := vectorisations(t)
			switch i := slices.IndexFunc(loops, func(l vectorisation) bool { return l.origin == loop.origin }); {
			case i < 0:
				return standing{progress: -1}
			case loops[i].done:
				return standing{text: "The loop is then vectorised" + loops[i].words + ".", progress: 2, gain: true}
			default:
				s := standing{text: name + " is not vectorised" + loops[i].words + ".", cures: vectoriserCures(loops[i].words)}
				if loops[i].words != loop.words {
					s.progress = 1
				}
				return s
			}
		}})
	}
	return found
}
