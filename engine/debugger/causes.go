package debugger

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"foldstep/engine/cause"
	"foldstep/engine/compare"
	"foldstep/engine/explain"
	"foldstep/engine/query"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

func causeCommands() []*Command {
	return []*Command{
		{Name: "want", Arguments: "PATTERN [at LINE]", run: askForCauses,
			Help: "Find by experiment why the assembly has no such instruction, or why a loop is not vectorised or tail-predicated."},
		{Name: "unwanted", Arguments: "PATTERN [at LINE]", run: askForCauses,
			Help: "Find why it has such an instruction, or a spill."},
		{Name: "whythis", Keys: keys("w"), Overrides: true, brief: "why this", useful: isOnInstruction, run: askAboutInstruction,
			needs: need(isOnInstruction, "put the cursor on an instruction of the assembly first: tab goes there"),
			Help:  "On an instruction of the assembly: the same for that one."},
		{Name: "cause", Arguments: "[NUMBER]", run: showCause,
			needs: need(func(d *Debugger) bool { return d.causes != nil }, "ask a question first, with :want or :unwanted"),
			Help:  "Open the compilation of one of the last question's causes as a what-if, beside the real one."},
		{Name: "versus", Arguments: "[FUNCTION]", Keys: keys("="), brief: "side by side", needs: needsFunction, names: functionNames, run: showSideBySide,
			useful: func(d *Debugger) bool { return len(d.forks) > 0 && d.view.variant.Recompiles() },
			Help:   "Put this what-if beside the real compilation, or this function beside another, with the steps at which they part."},
	}
}

// isOnInstruction holds where the cursor is on the assembly, and a cause can be sought or may have been recorded.
func isOnInstruction(d *Debugger) bool {
	line := d.cursorLine()
	if line == nil || line.Opcode == "" || d.page != nil || d.focus != Code || d.diff().form != trace.Assembly {
		return false
	}
	if recorded, ok := d.source.(cause.Recorded); ok {
		answer, _ := recorded.Answer(d.view.id.function, d.compiled(), cause.NewGoal(line.Opcode, true, line.Origin))
		return answer != nil
	}
	return cause.Possible(d.source)
}

// compiled is the open variant, as far as it changes what LLVM makes.
func (d *Debugger) compiled() source.Variant { return d.view.variant.OfCompiler() }

func askAboutInstruction(d *Debugger, _ call) error {
	line := d.cursorLine()
	if line.Origin.Line == 0 {
		return d.run("unwanted " + line.Opcode)
	}
	return d.run("unwanted " + line.Opcode + " at " + line.Origin.Short())
}

func askForCauses(d *Debugger, c call) error {
	if d.view == nil {
		return d.openThen("", func() error { return askForCauses(d, c) })
	}
	pattern, at, _ := strings.Cut(c.argument, " at ")
	goal := cause.NewGoal(strings.Trim(pattern, `'"`), c.command.Name == "unwanted", query.ParsePlace(at).In(d.source).Origin)
	if goal.Pattern == "" || at != "" && goal.At.Line == 0 {
		return c.usage()
	}
	src, function, variant := d.source, d.view.id.function, d.compiled()
	search := func(ctx context.Context) (*cause.Answer, error) {
		progress := func(n int) { d.Report(words.Count(n, "experiment")) }
		return cause.Find(ctx, src, function, variant, goal, cause.Options{Progress: progress})
	}
	return await(d, "Trying changes", search, func(answer *cause.Answer) error {
		d.causes = answer
		d.session.add(func() error { return d.session.recorder.Answered(variant, answer) })
		page := explain.Causes(answer, explain.Screen, false)
		if goal.At.Line > 0 {
			page.Entries = append(page.Entries, d.view.linkToHistory(goal.At))
		}
		d.openPage(page)
		return nil
	})
}

func showCause(d *Debugger, c call) error {
	n, err := c.number(1)
	if err != nil {
		return err
	}
	if n > len(d.causes.Causes) {
		return fmt.Errorf("the last question has %s", words.Count(len(d.causes.Causes), "cause"))
	}
	function, found := d.causes.Function, d.causes.Causes[n-1]
	return d.withView(function, found.Real, func(real *view) error {
		return d.withView(function, found.Variant, func(changed *view) error {
			if d.view != nil && d.view.id.function == function {
				d.forks = append(d.forks, d.place())
			}
			d.show(changed, changed.Assembly())
			return d.openSideBySide(real, [2]string{"As it is", "If " + found.Conditions()})
		})
	})
}

func showSideBySide(d *Debugger, c call) error {
	function, variant := d.view.id.function, d.options.Variant
	titles := [2]string{"As it is", d.view.id.variant}
	if c.argument != "" {
		other, err := d.findFunction(c.argument)
		if err != nil {
			return err
		}
		titles = [2]string{explain.Name(other), explain.Name(function)}
		function, variant = other, d.compiled()
	} else if len(d.forks) == 0 {
		return errors.New("this is the real trace; name another function, or make a what-if first, as with :try -O3")
	}
	return d.withView(function, variant, func(other *view) error { return d.openSideBySide(other, titles) })
}

// openSideBySide shows another trace on the left of the open one.
func (d *Debugger) openSideBySide(other *view, titles [2]string) error {
	d.session.addTrace(other)
	left, right := other.Trace, d.view.Trace
	return awaitPage(d, "Comparing", func(context.Context) (explain.Page, error) {
		return explain.SideBySide(compare.Traces(left, right), titles), nil
	})
}
