package suggest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"foldstep/engine"
	"foldstep/engine/trace"
)

// gateCures has what may open each gate on an MVE loop's way.
var gateCures = map[string][]cure{
	"gate.tail-folded":   {foldTail, foldEveryTail},
	"gate.hardware-loop": {noErrno, keepRolled},
	"gate.vctp":          {keepConstants, assumeNoWrap, oneVectorAtOnce},
	"gate.kept":          {keepRolled, oneVectorAtOnce},
	"gate.finalised":     {keepRolled, oneVectorAtOnce},
}

// vectoriserCures goes by the vectoriser's own words for its refusal.
func vectoriserCures(reason string) (cures []cure) {
	for _, row := range []struct {
		words string
		cures []cure
	}{
		{"reorder floating-point", []cure{reassociate, forceVectors}},
		{"library call", []cure{noErrno}},
		{"not beneficial", []cure{forceVectors}},
		{"unsafe dependent", []cure{assumeIndependence}},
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
	timeline := trace.NewTimeline(t)
	for i := range t.Steps {
		step := &t.Steps[i]
		if !isGatedLoop(step) || slices.ContainsFunc(found, func(g goal) bool { return t.Steps[g.step].Subject == step.Subject }) {
			continue
		}
		g := goal{step: i, measure: func(t *trace.Trace) standing { return gatesPassed(t, step.Subject) }}
		if line := timeline.Line(i, step.At); line != nil {
			g.origin = line.Origin
		}
		if place, named := strings.CutPrefix(step.Subject, "loop at "); named {
			g.origin = engine.ParsePlace(strings.Fields(place + " -")[0]).Origin
		}
		found = append(found, g)
	}
	return found
}

func isGatedLoop(step *trace.Step) bool {
	return step.Pass == engine.LoopGates && step.Kind == trace.Group
}

func gatesPassed(t *trace.Trace, loop string) standing {
	i := slices.IndexFunc(t.Steps, func(s trace.Step) bool { return isGatedLoop(&s) && s.Subject == loop })
	if i < 0 {
		return standing{progress: -1}
	}
	group, gates := &t.Steps[i], engine.FindPass(engine.LoopGates).Rules
	s := standing{text: fmt.Sprintf("The %s: %s", loop, group.Detail.Outcome)}
	if group.Verdict == trace.Applied {
		s.progress, s.gain = len(gates), true
		return s
	}
	for _, step := range t.Steps[i+1 : group.End] {
		if step.Kind == trace.Decision && step.Verdict != trace.Applied && !step.Routine {
			s.progress, s.blocked = slices.Index(gates, engine.FindRule(step.Rule)), true
			s.cures = append(vectoriserCures(step.Explain().Reason), gateCures[step.Rule]...)
			for _, c := range step.Explain().Checks {
				if c.Status == trace.Fails && c.Hint != "" {
					s.hints = append(s.hints, c.Hint)
				}
			}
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
		loops, reason = append(loops, vectorisation{i, step.Detail.Origin, done, reason}), ""
	}
	return loops
}

// vectorLoops wants each loop vectorised.
func vectorLoops(t *trace.Trace) (found []goal) {
	for _, loop := range vectorisations(t) {
		if slices.ContainsFunc(found, func(g goal) bool { return g.origin == loop.origin }) {
			continue
		}
		name := fmt.Sprintf("The loop at %s:%d", path.Base(loop.origin.File), loop.origin.Line)
		found = append(found, goal{step: loop.step, origin: loop.origin, measure: func(t *trace.Trace) standing {
			loops := vectorisations(t)
			switch i := slices.IndexFunc(loops, func(l vectorisation) bool { return l.origin == loop.origin }); {
			case i < 0:
				return standing{progress: -1}
			case loops[i].done:
				return standing{text: name + " is vectorised" + loops[i].words + ".", progress: 2, gain: true}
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
