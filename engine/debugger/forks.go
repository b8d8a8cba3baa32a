package debugger

import (
	"errors"
	"fmt"
	"slices"

	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// fork leaves the open trace for a variant of it, at the step that land picks.
func (d *Debugger) fork(variant source.Variant, land func(*view) int) error {
	from := d.place()
	return d.withView(from.id.function, variant, func(v *view) error {
		d.forks = append(d.forks, from)
		d.show(v, land(v))
		return nil
	})
}

// samePlace picks the step of another trace that is most like the one under the cursor.
func (c *cursor) samePlace() func(*view) int {
	step, index := c.current(), c.step
	return func(v *view) int { return v.counterpart(step, index) }
}

// obstacle is the guard that waive would override.
func (d *Debugger) obstacle(named string) (trace.Check, error) {
	check, ok := d.check()
	if named != "" {
		i, err := d.findGuard(named)
		if err != nil {
			return check, err
		}
		check, ok = d.checks()[i], true
	}
	switch {
	case !ok:
		return check, errors.New("no guard stands in the way at this step")
	case check.Status == trace.Waived:
		return check, fmt.Errorf("%s is waived already; u undoes that", check.Guard.ID)
	case check.Status == trace.CannotTell:
		return check, fmt.Errorf("%s cannot be waived: the model cannot tell whether it holds", check.Guard.ID)
	case check.Status != trace.Fails:
		return check, fmt.Errorf("%s does not fail here, so there is nothing to waive", check.Guard.ID)
	case check.Essential:
		return check, fmt.Errorf("%s cannot be waived: without it there is no rewrite to make", check.Guard.ID)
	}
	return check, nil
}

func waiveGuard(d *Debugger, c call) error {
	check, err := d.obstacle(c.argument)
	if err != nil {
		return err
	}
	// A waiver further on counts its step in a trace that this one is about to change.
	variant := d.view.variant
	variant.Waivers = slices.DeleteFunc(slices.Clone(variant.Waivers), func(w rule.Waiver) bool { return w.Step > d.step })
	variant.Waivers = append(variant.Waivers, rule.Waiver{Rule: d.current().Rule, Guard: check.Guard.ID, Step: d.step})
	return d.fork(variant, d.samePlace())
}

// unpinned is the open variant without the waivers that are tied to a step's number.
func (c *cursor) unpinned() source.Variant {
	variant := c.view.variant
	variant.Waivers = slices.DeleteFunc(slices.Clone(variant.Waivers), func(w rule.Waiver) bool { return w.Step != rule.Everywhere })
	return variant
}

func switchOn(d *Debugger, c call) error  { return switchTo(d, c, true) }
func switchOff(d *Debugger, c call) error { return switchTo(d, c, false) }

func switchTo(d *Debugger, c call, on bool) error {
	name := c.argument
	if name == "" {
		name = d.current().Rule
	}
	if name == "" {
		return c.usage()
	}
	if r := passes.RuleNamed(name); r != nil {
		name = r.ID
	}
	if !slices.Contains(switchNames(d), name) {
		return d.unknown("rule or upstream change", name, switchNames(d))
	}
	variant := d.unpinned()
	if inForce(variant, name) == on {
		return fmt.Errorf("this trace is already %s %s", c.command.Name, name)
	}
	isNamed := func(other string) bool { return other == name }
	variant.With = slices.DeleteFunc(slices.Clone(variant.With), isNamed)
	variant.Without = slices.DeleteFunc(slices.Clone(variant.Without), isNamed)
	switch {
	case inForce(variant, name) == on:
	case on:
		variant.With = append(variant.With, name)
	default:
		variant.Without = append(variant.Without, name)
	}
	return d.fork(variant, d.samePlace())
}

func inForce(v source.Variant, name string) bool {
	if r := passes.FindRule(name); r != nil {
		return v.Runs(r)
	}
	return v.Has(name)
}

// skipInLLVM has LLVM itself leave out a pass or a combine, and goes to what that does to the assembly.
func skipInLLVM(d *Debugger, c call) error {
	variant, step := d.unpinned(), d.current()
	switch combine := step.Explain().Combine; {
	case c.argument != "" && !slices.Contains(passNames(d), c.argument):
		return d.unknown("pass", c.argument, passNames(d))
	case c.argument != "":
		variant.SkipPasses = append(slices.Clip(variant.SkipPasses), c.argument)
	case combine != nil:
		variant.SkipCombines = append(slices.Clip(variant.SkipCombines), *combine)
	default:
		variant.SkipPasses = append(slices.Clip(variant.SkipPasses), step.Pass)
	}
	return d.recompile(variant)
}

func (d *Debugger) recompile(variant source.Variant) error {
	if !d.view.Observed() {
		return errors.New("that takes the real LLVM, on C, C++ or IR; :without switches off a rule of the model")
	}
	return d.fork(variant, (*view).Assembly)
}

func stepByInstruction(d *Debugger, _ call) error {
	variant := d.unpinned()
	if variant.ByInstruction {
		return d.run("undo")
	}
	variant.ByInstruction = true
	subject := d.cursorLine()
	return d.fork(variant, func(v *view) int {
		i := slices.IndexFunc(v.Trace.Steps, func(s trace.Step) bool { return subject != nil && s.At == subject.Key })
		return max(i, v.opening)
	})
}

func undoWhatIf(d *Debugger, _ call) error   { return d.unfork(len(d.forks) - 1) }
func leaveWhatIfs(d *Debugger, _ call) error { return d.unfork(0) }

func (d *Debugger) unfork(kept int) error { return d.visit(d.forks[kept], d.forks[:kept]) }
