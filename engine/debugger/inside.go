package debugger

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"foldstep/engine/explain"
	"foldstep/engine/inside"
	"foldstep/engine/lazy"
	"foldstep/engine/query"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

func insideCommands() []*Command {
	return []*Command{
		{Name: "inside", Arguments: "[PASS [LINE|VALUE]]", Keys: keys("I"), needs: needsFunction, names: passNames, run: goInside,
			Help: "Step into LLVM's own calls at this step, or in a pass, even one that changed nothing. From the code or the source, only for the line under the cursor."},
		{Name: "calls", Keys: keys("s"), Overrides: true, brief: "into LLVM", useful: canGoInside, run: goInside,
			needs: need(canGoInside, "this is no step of LLVM's own with nothing in it; :inside takes a pass"),
			Help:  "On a combine, a phase or a pass of LLVM's with no steps in it: the same. On a line beside the answer: its instruction selection."},
		{Name: "force", Keys: keys("x"), Overrides: true, brief: "force", useful: canForce, run: forceAnswer,
			needs: need(isOnCall, "this step is no call inside LLVM; s goes into one"),
			Help:  "On a call that answered yes or no: give LLVM the other answer, and show the assembly that results."},
	}
}

// pointsAtCode holds where the cursor is on a line of the source or the assembly.
func pointsAtCode(d *Debugger) bool {
	line := d.cursorLine()
	return d.view.SelectionPass() != "" && (d.focus == Source || d.focus == Code && line != nil && line.Origin.Line > 0)
}

func isOnCall(d *Debugger) bool { return d.view != nil && explain.IsCall(d.current()) }

// canGoInside holds on a step of LLVM's own, where stepping in would otherwise lead nowhere.
func canGoInside(d *Debugger) bool {
	switch {
	case d.view == nil || d.page != nil:
		return false
	case d.answering:
		return pointsAtCode(d)
	}
	return d.guard == none && !isOnCall(d) && !d.hasInside() && !d.hidesModelSteps() &&
		inside.PlaceOf(d.view.Trace, d.step).Pass != ""
}

// hidesModelSteps holds on a step that has only hidden steps of the model in it.
func (d *Debugger) hidesModelSteps() bool {
	return d.current().End > d.step+1 && d.current().Provenance != trace.LLVM
}

func canForce(d *Debugger) bool {
	_, err := d.forcible()
	return err == nil
}

// forcible is the call under the cursor, or else the question within it that the conclusion speaks of.
func (d *Debugger) forcible() (*trace.Call, error) {
	if !isOnCall(d) {
		return nil, errors.New("this step is no call inside LLVM")
	}
	call := d.current().Detail.Call
	if question := d.view.DecisiveCall(d.step); !call.Forcible && question != nil {
		call = question
	}
	switch {
	case call.Forced:
		return nil, errors.New("this answer is forced already; u undoes that")
	case strings.HasPrefix(call.Function, "-"):
		return nil, fmt.Errorf("a switch is set with a flag: :try %s=VALUE, after -mllvm for C", call.Function)
	case !call.Forcible:
		return nil, errors.New("only an answer that is true or false can be forced")
	}
	return call, nil
}

// callsFunction holds for a call of one of LLVM's functions, and for a change that it made.
func callsFunction(t term, s stepRef) bool {
	name := llvmFunction(s.step())
	return name != "" && (t.matches(name) || t.matches(inside.Unqualified(name)))
}

func llvmFunction(step *trace.Step) string {
	switch {
	case step.Detail == nil:
		return ""
	case step.Detail.Call != nil:
		return step.Detail.Call.Function
	}
	return step.Detail.By.Function
}

// llvmFunctions lists those that the open trace names.
func llvmFunctions(d *Debugger) []string {
	names := map[string]bool{}
	for i := 0; d.view != nil && i < len(d.view.Trace.Steps); i++ {
		if name := llvmFunction(d.view.Step(i)); name != "" {
			names[inside.Unqualified(name)] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// looksLikeLLVMFunction tells reduceLoadWidth and DAGCombiner::visitADD from an opcode such as ADD32rr or PseudoVMERGE_VVM.
var looksLikeLLVMFunction = lazy.Regexp(`::[a-zA-Z]+[a-z*]|^[a-z]{2,}[A-Z*]\w*\*?$`)

func forceAnswer(d *Debugger, _ call) error {
	call, err := d.forcible()
	if err != nil {
		return err
	}
	// An answer that was forced further on belongs to a run that this one is about to change.
	variant := d.view.variant
	variant.Forced = slices.DeleteFunc(slices.Clone(variant.Forced), func(f inside.Force) bool {
		return f.Decision > call.Decision || f.Decision == call.Decision && f.Call > call.Number
	})
	variant.Forced = append(variant.Forced, inside.Force{Decision: call.Decision, Call: call.Number, Function: call.Function})
	return d.fork(variant, (*view).Assembly)
}

func goInside(d *Debugger, c call) error {
	if !d.view.Observed() {
		return errors.New("that takes the real LLVM, on C, C++ or IR")
	}
	place, err := d.placeToEnter(c.argument)
	if err != nil {
		return err
	}
	variant := d.unpinned()
	variant.Inside, variant.Forced = place, nil
	if variant.String() == d.view.variant.String() {
		return errors.New("this trace is already inside " + place.String())
	}
	return d.fork(variant, func(v *view) int {
		if decision, found := v.TellingDecision(); found {
			return decision
		}
		d.Inform("%s decides nothing there.", place.Pass)
		return max(0, slices.IndexFunc(v.Trace.Steps, func(s trace.Step) bool { return s.Pass == place.Pass && s.Ordinal >= place.Run }))
	})
}

// placeToEnter is what the user names, or else the step under the cursor. It is narrowed to the line that the user points at.
func (d *Debugger) placeToEnter(argument string) (inside.Place, error) {
	pass, at, _ := strings.Cut(argument, " ")
	place := inside.Place{Pass: pass}
	if pass == "" {
		place = inside.PlaceOf(d.view.Trace, d.step)
	}
	if place.Pass == "" && d.current().Pass == source.AssemblyStage {
		place.Pass = d.view.SelectionPass()
	}
	switch line := d.cursorLine(); {
	case place.Pass == "":
		return place, errors.New("this step is no pass of LLVM's; name one, as in :inside machine-combiner")
	case at != "":
		return query.ParsePlace(strings.TrimSpace(at)).Inside(d.source, d.view.Trace, place), nil
	case place.OneCombine, d.focus == Overview:
	case d.focus == Source:
		place.Line = trace.Origin{File: d.SourceFile().Name, Line: d.SourceFile().Cursor}
	case line == nil || !d.reading.browsing && d.focus != Code && d.current().At == trace.NoKey:
	case place.Phase != "" && len(line.Defines) > 0:
		place.Subject = line.Defines[0]
	default:
		place.Line = line.Origin
	}
	return place, nil
}
