package cause

import (
	"context"
	"errors"
	"slices"
	"strings"

	"foldstep/engine/compare"
	"foldstep/engine/dump"
	"foldstep/engine/inside"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// A lead is a call that may be the one that decides a step.
type lead struct {
	// calls has it on each side. One is nil if only the other side makes the call.
	calls     [2]*inside.Call
	decisions [2]*inside.Decision
	within    *inside.Call
}

// lookInside steps into a parting on both sides, and gives the reason the call whose answer makes the difference.
func (c *contrast) lookInside(ctx context.Context, p compare.Parting, r *Reason) {
	places := [2]inside.Place{c.placeOf(p, compare.A), c.placeOf(p, compare.B)}
	var decisions [2][]inside.Decision
	errs := inParallel(ctx, []compare.Side{compare.A, compare.B}, func(side compare.Side) error {
		result, err := c.inspect(ctx, side, places[side], nil)
		if result != nil {
			decisions[side] = result.Decisions
		}
		return err
	})
	if why, ok := errors.AsType[inside.Unavailable](errors.Join(errs...)); ok {
		r.Unseen = why.Error()
	}
	leads := differingCalls(decisions, p)
	if acting, only := p.Acting(); only && len(leads) == 0 {
		leads = conditionsOf(decisions[acting], acting, p, r.Steps[0].By)
	}
	if len(leads) == 0 {
		return
	}
	effects := c.force(ctx, places, leads)
	switch enough, turns := slices.Index(effects, crossesOver), slices.Index(effects, turnsTheStep); {
	case enough >= 0:
		r.Question = leads[enough].question()
		r.Question.Confirmed = true
	case !leads[0].oneSided() && leads[0].speaksForItself():
		r.Question = leads[0].question()
	case turns >= 0 && leads[turns].speaksForItself():
		r.Question = leads[turns].question()
	}
}

// inspect is nil for a source that cannot step into LLVM.
func (c *contrast) inspect(ctx context.Context, side compare.Side, place inside.Place, forced []inside.Force) (*inside.Result, error) {
	run := c.runs[side]
	inspector, ok := run.Source.(source.Inspector)
	if !ok || place.Pass == "" {
		return nil, nil
	}
	v := run.Variant
	v.Inside, v.Forced = place, forced
	return inspector.Inside(ctx, run.Function, v)
}

// placeOf names a parting's decisions on one side. It is the zero Place if that side has none.
func (c *contrast) placeOf(p compare.Parting, side compare.Side) inside.Place {
	if slices.Contains(c.runs[side].Variant.SkipPasses, p.Pass) {
		return inside.Place{}
	}
	if p.Steps[side] != trace.NoStep {
		place := inside.PlaceOf(c.Traces[side], p.Steps[side])
		if p.Phase != "" && !place.OneCombine {
			place.Graph, place.Phase = 0, p.Phase // in every block
		}
		return place
	}
	other := p.Steps[side.Other()]
	if p.Phase != "" || other == trace.NoStep {
		return inside.Place{}
	}
	// The pass ran here too, and changed nothing. Another release may run it more or less often.
	place := inside.PlaceOf(c.Traces[side.Other()], other)
	if c.runs[compare.A].Source != c.runs[compare.B].Source {
		place.Run = 0
	}
	return place
}

// isAbout reports whether a decision concerns a source line that a parting changes the code of.
func isAbout(d *inside.Decision, p compare.Parting) bool {
	return d.Subject.Origin.Line == 0 || slices.ContainsFunc(slices.Concat(p.Rows[:]...), func(row trace.Row) bool {
		return row.Origin.Line == d.Subject.Origin.Line
	})
}

// differingCalls pairs the decisions of the two sides, and lists the calls in them that get different answers.
func differingCalls(decisions [2][]inside.Decision, p compare.Parting) (leads []lead) {
	var names [2][]string
	for side := range decisions {
		for _, d := range decisions[side] {
			operation, _, _ := strings.Cut(d.Subject.Definition, " ")
			names[side] = append(names[side], d.Function+" "+operation)
		}
	}
	var elsewhere []lead
	pairInOrder(names[compare.A], names[compare.B], func(i, j int) {
		pair := [2]*inside.Decision{&decisions[compare.A][i], &decisions[compare.B][j]}
		found := differences(lead{calls: [2]*inside.Call{pair[compare.A].Call, pair[compare.B].Call}, decisions: pair})
		if isAbout(pair[compare.A], p) || isAbout(pair[compare.B], p) {
			leads = append(leads, found...)
		} else {
			elsewhere = append(elsewhere, found...)
		}
	})
	return append(leads, elsewhere...)
}

// differences lists the pairs of calls within a pair that end differently, in the order in which they return.
// So the first is the innermost at which the two sides went apart.
func differences(l lead) (leads []lead) {
	a, b := l.calls[compare.A], l.calls[compare.B]
	var names [2][]string
	for side, call := range l.calls {
		for _, nested := range call.Calls {
			names[side] = append(names[side], nameOf(nested))
		}
	}
	pairInOrder(names[compare.A], names[compare.B], func(i, j int) {
		leads = append(leads, differences(lead{calls: [2]*inside.Call{a.Calls[i], b.Calls[j]}, decisions: l.decisions, within: a})...)
	})
	if answersDiffer(a, b) {
		leads = append(leads, l)
	}
	return leads
}

// pairInOrder pairs equal names. Two runs of one function make the same calls until
// they part, so where a name comes twice the first is meant, whichever a diff would pick.
func pairInOrder(a, b []string, pair func(i, j int)) {
	same := 0
	for ; same < min(len(a), len(b)) && a[same] == b[same]; same++ {
		pair(same, same)
	}
	dump.Align(a[same:], b[same:], func(i, j int) { pair(same+i, same+j) })
}

// answersDiffer goes by yes and no, and by numbers. Two nodes are not told apart, since their names differ by chance.
func answersDiffer(a, b *inside.Call) bool {
	x, y := a.Result(), b.Result()
	switch {
	case x.Kind == "" || y.Kind == "":
		return false
	case x.Kind == y.Kind && (x.Kind == inside.Cost || x.Kind == inside.Width || a.Switch != nil):
		return x.Number != y.Number
	}
	return x.IsNo() != y.IsNo()
}

// conditionsOf lists the questions that were asked on the way to a change that only one side makes, the last first.
// by is the function that made it, or empty if that is not known.
func conditionsOf(decisions []inside.Decision, side compare.Side, p compare.Parting, by string) (leads []lead) {
	for i := range decisions {
		d := &decisions[i]
		authors := inside.Author(d.Call, d.Subject)
		if !isAbout(d, p) || d.Answer.IsNo() || by != "" && !slices.ContainsFunc(authors, func(call *inside.Call) bool { return call.Function == by }) {
			continue
		}
		for _, within := range slices.Backward(authors) {
			for _, call := range slices.Backward(within.Calls) {
				if call.Answer.Kind == inside.Truth && (inside.IsQuestion(call.Function) || call.Words() != "") {
					l := lead{within: within}
					l.calls[side], l.decisions[side] = call, d
					leads = append(leads, l)
				}
			}
		}
	}
	return leads
}

// An effect is what comes of forcing an answer.
type effect int

const (
	noEffect     effect = iota
	turnsTheStep        // the decision comes out the other way, but the final code does not
	crossesOver         // the final code becomes like the other side's
)

// force gives the first few leads the other answer, each in a run of its own, until one crosses over.
func (c *contrast) force(ctx context.Context, places [2]inside.Place, leads []lead) []effect {
	const most, atOnce = 6, 2
	var forcible []int
	for i, l := range leads {
		if call := l.calls[l.side()]; call.Answer.Kind == inside.Truth && call.Switch == nil && len(forcible) < most {
			forcible = append(forcible, i)
		}
	}
	effects := make([]effect, len(leads))
	for some := range slices.Chunk(forcible, atOnce) {
		for k, e := range inParallel(ctx, some, func(i int) effect { return c.forceOne(ctx, places[leads[i].side()], leads[i]) }) {
			effects[some[k]] = e
		}
		if slices.Contains(effects, crossesOver) {
			break
		}
	}
	return effects
}

func (c *contrast) forceOne(ctx context.Context, place inside.Place, l lead) effect {
	side := l.side()
	call, decision := l.calls[side], l.decisions[side]
	result, _ := c.inspect(ctx, side, place, []inside.Force{{Decision: decision.Number, Call: call.Number, Function: call.Function}})
	switch {
	case result == nil || result.Assembly == nil:
		return noEffect
	case c.crosses(side, result.Assembly):
		return crossesOver
	case slices.ContainsFunc(result.Decisions, func(d inside.Decision) bool {
		return d.Number == decision.Number && d.Answer.IsNo() != decision.Answer.IsNo()
	}):
		return turnsTheStep
	}
	return noEffect
}

func (l lead) oneSided() bool { return l.calls[compare.A] == nil || l.calls[compare.B] == nil }

// speaksForItself reports whether a lead tells the reader something even though forcing it did not get the wanted code.
// The outermost call is the step itself, a pattern's predicate is only a number, and a call
// with no argument and no plain words does not say what it is about.
func (l lead) speaksForItself() bool {
	call := l.calls[l.side()]
	if l.within == nil || l.within.Name() == "SelectCodeCommon" && strings.HasPrefix(call.Name(), "Check") {
		return false
	}
	return call.Switch != nil || call.Words() != "" || len(call.Arguments) > 0
}

// side is the one on which a lead is forced: the real compilation, if that makes the call.
func (l lead) side() compare.Side {
	if l.calls[compare.A] == nil {
		return compare.B
	}
	return compare.A
}

func (l lead) question() *Question {
	side := l.side()
	call := l.calls[side]
	q := &Question{
		Function: nameOf(call), Call: call.Label(l.decisions[side].Subject), Meaning: call.Words(),
		Side: side, OneSided: l.oneSided(),
	}
	for side, call := range l.calls {
		if call != nil && call.Result().Kind != inside.Nothing {
			q.Answers[side] = call.Result().Brief()
		}
	}
	if l.within != nil {
		q.Within = l.within.Name()
	}
	return q
}

func nameOf(call *inside.Call) string {
	if call.Switch != nil {
		return "-" + call.Switch.Name
	}
	return call.Function
}
