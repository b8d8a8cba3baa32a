package cause

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/inside"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// skips lists the passes and combines that changed the function, as changes that leave them out.
func (l *lab) skips(ctx context.Context) ([]set, error) {
	const mostPasses, mostCombines = 60, 30
	var passes, combines []*change
	// The back end comes first, so that one of its passes is tried without running the optimiser each time.
	for _, entry := range []source.Entry{source.BackEnd, source.Optimiser} {
		s := l.starts[entry]
		t, err := l.trace(ctx, s.variant)
		if err != nil {
			return nil, err
		}
		timeline := trace.NewTimeline(t)
		for i := range t.Steps {
			step := &t.Steps[i]
			if l.goal.Pattern == Vectorised && isSelection(step.Pass) {
				break // by then the vectoriser has decided
			}
			switch {
			case step.Verdict != trace.Applied || step.Routine:
			case step.Kind == trace.Pass && skippable(step.Pass):
				if c := skipPass(step.Pass, entry); !slices.ContainsFunc(passes, c.sameSubject) {
					passes = append(passes, c)
				}
			case entry == source.BackEnd && step.Detail != nil && step.Detail.Combine != nil:
				if c := l.skipCombine(step, timeline.Line(i, step.At)); !slices.ContainsFunc(combines, c.sameSubject) {
					combines = append(combines, c)
				}
			}
		}
	}
	return slices.Concat(nearest(singly(passes), mostPasses), nearest(singly(combines), mostCombines)), nil
}

// unskippable lists the passes that LLVM always runs, and those without which the code is that of -O0 again.
var unskippable = []string{
	source.InputStage, source.AssemblyStage, "sroa", "mem2reg", "always-inline", "irtranslator", "instruction-select", "finalize-isel",
	"phi-node-elimination", "twoaddressinstruction", "greedy", "virtregrewriter", "prologepilog", "postrapseudos",
}

func skippable(pass string) bool { return !slices.Contains(unskippable, pass) && !isSelection(pass) }

func isSelection(pass string) bool {
	return strings.HasSuffix(pass, "-isel") && pass != "finalize-isel"
}

func skipPass(pass string, entry source.Entry) *change {
	rank := wholePass
	if pass == "loop-vectorize" { // without which every vector instruction of a loop goes, so that it says little about one of them
		rank = otherMachine
	}
	return &change{
		Change: Change{Obstacle: Pass, Subject: pass, Because: pass + " changes the code", If: pass + " is left out (--skip " + pass + ")"},
		entry:  entry, rank: rank, variant: source.Variant{SkipPasses: []string{pass}},
	}
}

func (l *lab) skipCombine(step *trace.Step, node *trace.Line) *change {
	number := *step.Detail.Combine
	c := &change{
		Change: Change{Obstacle: Combine, Subject: fmt.Sprint(number), Because: "the DAG combiner rewrites " + step.Subject, If: "that combine is left out"},
		entry:  source.BackEnd, rank: oneStep, variant: source.Variant{SkipCombines: []int{number}}, distance: 1,
	}
	if node != nil {
		c.Because = fmt.Sprintf("the DAG combiner rewrites the %s", node.Opcode)
		if node.Origin.Line > 0 {
			c.Because += fmt.Sprintf(" of line %d", node.Origin.Line)
		}
		if slices.Contains(l.lines, node.Origin) {
			c.distance = 0
		}
	}
	return c
}

// wholesale has the parts of the names of switches that change the selector or the allocator, or only what LLVM prints and checks.
var wholesale = strings.Fields("global-isel fast-isel regalloc= verify print debug view- dump time- stats stress remarks opt-bisect opt-disable")

// otherSettings tries a switch the other way, or a threshold far to either side.
func (l *lab) otherSettings(s inside.Switch, pass string, entry source.Entry) (changes []*change) {
	const far = 1 << 20
	if slices.ContainsFunc(wholesale, func(part string) bool { return strings.Contains(s.Name+"=", part) }) {
		return nil
	}
	real := s.Value.Number
	if s.Value.Kind == inside.Truth {
		return []*change{l.setSwitch(s, pass, entry, fmt.Sprint(real == 0))}
	}
	if s.Value.Kind != inside.Number {
		return nil
	}
	var with func(int64) *change
	with = func(value int64) *change {
		c := l.setSwitch(s, pass, entry, fmt.Sprint(value))
		c.rank = threshold
		c.scale = &scale{real: real, tried: value, least: -far, most: max(far, real), with: with, describe: func(low, high int64) string {
			if value > real {
				return fmt.Sprintf("-%s is %d or more", s.Name, low)
			}
			return fmt.Sprintf("-%s is %d or less", s.Name, high)
		}}
		return c
	}
	values := []int64{far, 0}
	if real <= 0 && strings.Contains(s.Name, "threshold") {
		values = append(values, -far)
	}
	for _, value := range values {
		if value != real && real < far || value == 0 && real != 0 {
			changes = append(changes, with(value))
		}
	}
	return changes
}

func (l *lab) setSwitch(s inside.Switch, pass string, entry source.Entry, value string) *change {
	c := l.addSwitch("-"+s.Name+"="+value, entry)
	c.rank, c.readBy = otherSwitch, pass
	c.Because = fmt.Sprintf("%s goes by the switch -%s, which is %s", pass, s.Name, s.Value.Text)
	if s.Help != "" {
		c.Because += fmt.Sprintf(" (%q)", strings.TrimSuffix(s.Help, "."))
	}
	c.If = fmt.Sprintf("-%s is %s", s.Name, value)
	if strings.Contains(s.Name, "unsafe") || strings.Contains(s.Name, "assume") || strings.Contains(s.Name, "force") {
		c.caution = "The switch overrules a check of LLVM's, in the whole file. Where the check was needed, the result is wrong."
	}
	return c
}

// startUpSwitches are read once, when LLVM sets its target up, so that stepping into a pass never shows them.
func (l *lab) startUpSwitches() (changes []*change) {
	for _, s := range []struct{ text, because, condition string }{
		{"-jump-is-expensive=true", "the target takes a jump to be cheap, and splits && and || into several branches", "jumps are taken to be expensive"},
		{"-min-jump-table-entries=1024", "the target makes a jump table of a switch of this size", "small switches get no jump table"},
	} {
		c := l.addSwitch(s.text, source.BackEnd)
		c.Because, c.If, c.rank = s.because, s.condition, otherSwitch
		changes = append(changes, c)
	}
	return changes
}

// addSwitch gives LLVM one of its own switches.
func (l *lab) addSwitch(text string, entry source.Entry) *change {
	name, value, _ := strings.Cut(strings.TrimLeft(text, "-"), "=")
	flags := []string{text}
	if l.command.Clang {
		flags = []string{"-mllvm", text}
	}
	v := source.Variant{Flags: flags}
	return &change{
		Change: Change{Obstacle: Option, Subject: name, Because: "LLVM is not given " + text, If: "LLVM is given " + text},
		detail: value, entry: entry, rank: threshold, variant: v, remedy: &Remedy{Text: "add " + strings.Join(flags, " "), Variant: v},
	}
}

// keptFlags are those that say which machine the code is for. To drop one asks another question.
var keptFlags = strings.Fields("-march -mcpu -mabi -mtriple -mattr -mthumb -marm -m32 -m64 -mllvm -mfloat-abi=hard -ffreestanding")

// driverFlags drops each of the user's flags that may have taken something away.
func (l *lab) driverFlags() (changes []*change) {
	for _, flag := range l.command.Flags {
		isKept := slices.ContainsFunc(keptFlags, func(kept string) bool { return strings.HasPrefix(flag, kept) })
		switch {
		case l.command.Clang && slices.Contains([]string{"-O1", "-Os", "-Oz", "-Og"}, flag):
			c := dropFlag(flag)
			c.variant = source.Variant{Flags: []string{"-O2"}}
			c.If, c.rank, c.caution = "it is compiled with -O2", otherMachine, "The code may then be larger."
			c.remedy = &Remedy{Text: "use -O2 in place of " + flag, Variant: c.variant}
			changes = append(changes, c)
		case l.command.Clang && !isKept && (strings.HasPrefix(flag, "-m") || strings.HasPrefix(flag, "-f")):
			changes = append(changes, dropFlag(flag))
		case !isKept && (strings.HasPrefix(flag, "-disable-") || strings.HasSuffix(flag, "=false") || strings.HasSuffix(flag, "=0")):
			changes = append(changes, dropFlag(flag))
		}
	}
	return changes
}

func dropFlag(flag string) *change {
	v := source.Variant{DropFlags: []string{flag}}
	return &change{
		Change: Change{Obstacle: DriverFlag, Subject: flag, Because: "the command has " + flag, If: flag + " is left out"},
		entry:  wholeFile, rank: inTheWay, variant: v, remedy: &Remedy{Text: "leave out " + flag, Variant: v},
		caution: "Whatever " + flag + " was there to ensure then no longer holds.",
	}
}
