// Package suggest looks for remedies by experiment: it compiles a copy with a
// pragma or a flag added, and keeps the changes that remove an obstacle.
package suggest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"foldstep/engine"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Advice is what came of the experiments on one obstacle.
type Advice struct {
	Step     int    // at which it shows
	Obstacle string // as a sentence
	Hint     string // what to write instead, where a guard knows; it is not tried
	Remedies []Remedy
	Next     string   // where a change that was not enough leads
	Failed   []string // the changes that did not help
}

// Remedy is a change that was tried, and worked.
type Remedy struct {
	Variant  source.Variant // the change alone
	Change   string         // as an instruction: "add -fno-signed-zeros"
	Effect   string         // how things stand with it
	Cautions []string       // what it allows LLVM to assume
	Assembly []trace.Row    // its diff against the real one
	progress int
}

// Possible says why nothing can be tried on a source, or is nil.
func Possible(src source.Source) error {
	_, compiled := src.(source.Compiled)
	if _, recorded := src.(source.Recording); recorded || !compiled {
		return errors.New("remedies are tried by compiling again, which takes C, C++ or IR and an installed LLVM")
	}
	return nil
}

// Try advises on each obstacle in a trace, which was made with the given variant.
func Try(ctx context.Context, src source.Source, t *trace.Trace, v source.Variant) (advice []Advice, err error) {
	if err := Possible(src); err != nil {
		return nil, err
	}
	l := lab{source: src.(source.Compiled), function: t.Function, base: v, traces: map[string]*trace.Trace{}}
	for _, g := range goals(t) {
		now := g.measure(t)
		if len(now.cures) == 0 && !now.blocked {
			continue
		}
		a := Advice{Step: g.step, Obstacle: now.text, Hint: now.hint}
		for _, c := range now.cures {
			first, fits := l.amend(Remedy{progress: now.progress}, c, g)
			if !fits {
				continue
			}
			switch best, worked := l.pursue(ctx, g, first, longestChain); {
			case worked:
				a.Remedies = append(a.Remedies, best)
			case best.Effect != "":
				a.Next = cmp.Or(a.Next, "If you "+best.Change+", the next obstacle shows. "+best.Effect)
			default:
				a.Failed = append(a.Failed, first.Change)
			}
			if strings.Contains(a.Hint, c.keyword()) {
				a.Hint = "" // the experiment knows better
			}
		}
		a.Remedies = worthOffering(a.Remedies)
		advice = append(advice, a)
	}
	return advice, ctx.Err()
}

// Prospects lists the obstacles that Try would experiment on. It compiles nothing.
func Prospects(t *trace.Trace) (advice []Advice) {
	for _, g := range goals(t) {
		if now := g.measure(t); len(now.cures) > 0 {
			advice = append(advice, Advice{Step: g.step, Obstacle: now.text})
		}
	}
	return advice
}

// longestChain is how many changes one remedy may combine.
const longestChain = 3

// A lab compiles one function again and again.
type lab struct {
	source   source.Compiled
	function string
	base     source.Variant
	traces   map[string]*trace.Trace // by the change; nil if LLVM refused it
}

// amend adds a cure to a remedy, if the file can take it and the remedy does not have it yet.
func (l *lab) amend(r Remedy, c cure, g goal) (_ Remedy, fits bool) {
	change, words := c.applied(l.source, g.origin)
	if words == "" || strings.Contains(r.Change, words) {
		return r, false
	}
	if r.Change != "" {
		words = r.Change + ", and " + words
	}
	r.Variant, r.Change = r.Variant.Plus(change), words
	if c.caution != "" {
		r.Cautions = append(slices.Clip(r.Cautions), c.caution)
	}
	return r, true
}

// pursue tries a remedy. If that only leads to a later obstacle, it goes on with the cures for that one.
func (l *lab) pursue(ctx context.Context, g goal, r Remedy, changesLeft int) (best Remedy, worked bool) {
	t := l.trace(ctx, r.Variant)
	if t == nil {
		return r, false
	}
	then := g.measure(t)
	if then.progress <= r.progress {
		return r, false
	}
	r.progress, r.Effect = then.progress, then.text
	if changesLeft > 1 {
		for _, c := range then.cures {
			if next, fits := l.amend(r, c, g); fits {
				if further, worked := l.pursue(ctx, g, next, changesLeft-1); worked {
					return further, true
				}
			}
		}
	}
	r.Assembly = trace.NewTimeline(t).Diff(assemblyStep(t))
	return r, then.gain
}

// trace is nil unless LLVM takes the change, and makes other code with it.
func (l *lab) trace(ctx context.Context, change source.Variant) *trace.Trace {
	t, tried := l.traces[change.String()]
	if !tried {
		t, _ = engine.Trace(ctx, l.source, l.function, l.base.Plus(change))
		if t != nil && (assemblyStep(t) == trace.NoStep || t.Steps[assemblyStep(t)].Detail.Edits == nil) {
			t = nil
		}
		l.traces[change.String()] = t
	}
	return t
}

func assemblyStep(t *trace.Trace) int {
	return slices.IndexFunc(t.Steps, func(s trace.Step) bool { return s.Kind == trace.Pass && s.Pass == source.AssemblyStage })
}

// worthOffering keeps the remedies that get furthest, less those that only add to another.
func worthOffering(remedies []Remedy) []Remedy {
	if len(remedies) == 0 {
		return nil
	}
	furthest := slices.MaxFunc(remedies, func(a, b Remedy) int { return cmp.Compare(a.progress, b.progress) }).progress
	remedies = slices.DeleteFunc(remedies, func(r Remedy) bool { return r.progress < furthest })
	var kept []Remedy
	for _, r := range remedies {
		if !slices.ContainsFunc(kept, r.includes) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (r Remedy) includes(other Remedy) bool {
	return holdsAll(r.Variant.Flags, other.Variant.Flags) && holdsAll(r.Variant.Pragmas, other.Variant.Pragmas)
}

func holdsAll[T comparable](all, some []T) bool {
	return !slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(all, item) })
}
