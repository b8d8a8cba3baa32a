package cause

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// unwantedCallees lists the file's own functions that the unwanted instructions call.
func (l *lab) unwantedCallees() (names []string) {
	if !l.goal.Unwanted || !l.command.Clang {
		return nil
	}
	for _, callee := range callees(l.real.found) {
		isDefined := slices.ContainsFunc(l.source.Functions(), func(f source.Function) bool { return f.Name == callee })
		if isDefined && callee != l.function && !slices.Contains(names, callee) {
			names = append(names, callee)
		}
	}
	return names
}

// tryInlining answers a question about a call from the inliner's remarks, since a pass on the call graph cannot be stepped
// into. It needs the bodies of the callees, which would slow all other experiments, and so has a cut of its own.
func (s *search) tryInlining(ctx context.Context) error {
	callees := s.unwantedCallees()
	if callees == nil {
		return nil
	}
	from, err := s.cutAt(ctx, source.Optimiser, callees...)
	if err != nil {
		return err
	}
	if from == nil || !s.sameCode(from.real.code, s.starts[source.Optimiser].real.code) {
		from = s.starts[wholeFile]
	}
	s.starts[withCallees] = from
	wholeCosts := s.addSwitch("-inline-cost-full", withCallees) // else the inliner stops counting at the threshold
	remarks, err := s.source.Remarks(ctx, s.function, from.variant.Plus(wholeCosts.variant), "inline")
	if err != nil {
		return err
	}
	for _, callee := range callees {
		for _, remark := range slices.Backward(remarks) {
			if remark.Verdict() == trace.Rejected && remark.Arg("Callee") == callee {
				s.overrule(ctx, &remark)
				break
			}
		}
	}
	return nil
}

// overrule notes why the inliner refuses a call. If that is for its cost, it tries a threshold just above.
func (s *search) overrule(ctx context.Context, refusal *trace.Remark) {
	symbol := refusal.Arg("Callee")
	callee := source.Function{Name: symbol, Demangled: source.Demangle(symbol)}.ShortName()
	cost, err := strconv.Atoi(refusal.Arg("Cost"))
	if err != nil {
		s.refusals = append(s.refusals, fmt.Sprintf("%s is not inlined: %s.", callee, cmp.Or(refusal.Arg("Reason"), refusal.Text)))
		return
	}
	why := fmt.Sprintf("%s is not inlined: its cost is %d, and the threshold for that call is %s", callee, cost, refusal.Arg("Threshold"))
	c := s.addSwitch(fmt.Sprint("-inline-threshold=", cost+1), withCallees)
	c.Because, c.If = why, fmt.Sprint("-inline-threshold is ", cost+1)
	c.caution = "The switch holds for every call in the file. For one function there is __attribute__((always_inline))."
	c.readBy = "inline"
	if !s.attempt(ctx, []set{{c}}) {
		s.refusals = append(s.refusals, why+".")
	}
}
