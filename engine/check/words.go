package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"foldstep/engine/harness"
	"foldstep/engine/lanes"
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Tried words the inputs that were compared: "240 inputs at VLEN 128 and 256".
func (r *Result) Tried() string {
	text := strconv.Itoa(r.Compared) + " inputs"
	if r.Compared == 1 {
		text = "1 input"
	}
	if len(r.VLENs) > 0 {
		text += " at VLEN " + List(r.VLENs)
	}
	if r.Discarded > 0 {
		text += fmt.Sprintf("; on %d more the code before is undefined or does not end", r.Discarded)
	}
	return text
}

// List writes numbers as a sentence would: "1, 2 and 4".
func List(numbers []int) string {
	const most = 8
	var items []string
	for _, n := range numbers[:min(len(numbers), most)] {
		items = append(items, strconv.Itoa(n))
	}
	if len(numbers) > most {
		items = append(items, fmt.Sprintf("%d more", len(numbers)-most))
	}
	return words.List(items)
}

func unknownLane(result *harness.Result, d machine.Difference) string {
	place := d.Name
	if d.Place == machine.InMemory {
		place = "the memory at " + lanes.Address(result, d.Address)
	}
	return fmt.Sprintf("%s depends on %s, which foldstep does not cover", place, cmp.Or(d.Before.Cause(), d.After.Cause()))
}

// describe says what goes wrong on a take that is unsound.
func describe(s *harness.Case, result *harness.Result) string {
	text := fault(s, s.Watch(result.Trial))
	if s.Scalable() && result.Trial.VLEN != s.VLEN(0) {
		text += fmt.Sprintf(" That is at VLEN %d.", result.Trial.VLEN)
	}
	if result.Trial.LeastVL {
		text += " " + leastVL
	}
	return text
}

func fault(s *harness.Case, result *harness.Result) string {
	before, after := result.Before, result.After
	switch {
	case after.Halt != nil && s.Kind == harness.Loop && before.Iterations == 0:
		return fmt.Sprintf("Before the rewrite the loop is skipped. After it, %s.", after.Halt.Reason)
	case after.Halt != nil && s.Kind == harness.Loop && after.Halt.Ending == machine.OutOfSteps:
		return fmt.Sprintf("Before the rewrite the loop ends with iteration %d. After it, %s.", before.Iterations, after.Halt.Reason)
	case after.Halt != nil:
		return fmt.Sprintf("Before the rewrite the code runs to its end. After it, %s.", after.Halt.Reason)
	case before.Exit != after.Exit:
		return fmt.Sprintf("Control goes to %s before the rewrite, and to %s after it.", cmp.Or(before.Exit, "the next line"), cmp.Or(after.Exit, "the next line"))
	}
	text := difference(s, result, result.Difference())
	if before.Iterations != after.Iterations {
		text += fmt.Sprintf(" The number of iterations goes from %d to %d.", before.Iterations, after.Iterations)
	}
	return text
}

func difference(s *harness.Case, result *harness.Result, d machine.Difference) string {
	change := func(subject string, use machine.Use, width int, was, is machine.Lane) string {
		return fmt.Sprintf("%s is %s before the rewrite, and %s after it.", subject, laneWords(s, use, width, was), laneWords(s, use, width, is))
	}
	switch d.Place {
	case machine.InMemory:
		element := s.ElementAt(result.Trial.VLEN, d.Address)
		if d.Name != "" {
			return change(fmt.Sprintf("The byte at %s, %s,", lanes.Address(result, d.Address), d.Name), machine.Integer, 8, d.Before, d.After)
		}
		address := d.Address &^ uint64(element.Width/8-1)
		read := func(r *harness.Run) machine.Lane { return r.State.Memory.Peek(address, element.Width, 1).Lane(0) }
		return change("The memory at "+lanes.Address(result, address), element.Use, element.Width, read(result.Before), read(result.After))
	case machine.InFlags:
		return cmp.Or(statusChange(s, d.Name, machine.Scalar(d.Width, d.Before), machine.Scalar(d.Width, d.After)),
			change("The flag "+d.Name, machine.Integer, d.Width, d.Before, d.After))
	case machine.InCall:
		if d.Width == 0 {
			return "The rewrite changes " + d.Name + "."
		}
		return change("The value of "+d.Name, machine.Integer, d.Width, d.Before, d.After)
	}
	n := slices.IndexFunc(result.Before.Outputs, func(v harness.Value) bool { return v.Name == d.Name })
	was, is := result.Before.Outputs[n], result.After.Outputs[n]
	if text := statusChange(s, d.Name, was.Vector, is.Vector); text != "" {
		return text
	}
	use := lanes.UseOf(result.Before, was)
	if len(was.Lanes) == 1 {
		return change(d.Name, use, d.Width, d.Before, d.After)
	}
	var wrong []int
	for i, lane := range was.Lanes {
		if machine.Refine(lane, is.Field(i*was.Width, was.Width), was.Width) == machine.Differs {
			wrong = append(wrong, i)
		}
	}
	if len(wrong) == 1 {
		return change(fmt.Sprintf("Lane %d of %s", d.Lane, d.Name), use, d.Width, d.Before, d.After)
	}
	return fmt.Sprintf("Lanes %s of %s go wrong: %s", List(wrong), d.Name, change(fmt.Sprintf("lane %d", d.Lane), use, d.Width, d.Before, d.After))
}

func statusChange(s *harness.Case, name string, before, after machine.Vector) string {
	field, was, is, found := lanes.Change(s, name, before, after)
	switch {
	case !found:
		return ""
	case field == "":
		return fmt.Sprintf("%s is %q before the rewrite, and %q after it.", name, was, is)
	}
	return fmt.Sprintf("In %s, %q is %q before the rewrite, and %q after it.", name, field, was, is)
}

func laneWords(s *harness.Case, use machine.Use, width int, lane machine.Lane) string {
	switch {
	case lane.Known():
		return lanes.Type{}.For(use, width).Text(lane)
	case lane.Kind == machine.Frozen:
		return "some fixed value"
	case lane.Kind == machine.Undefined && s.Form == trace.MIR && s.Arch() == target.RISCV && lane.Bits == integer.Ones(width):
		return "agnostic (it may be all ones)"
	}
	return lane.Kind.String()
}
