package lanes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
	"foldstep/engine/words"
)

// ErrNoSuchInput is wrapped by the error for setting a name that the code does not take as an input.
var ErrNoSuchInput = errors.New("is no input here")

// assign applies one of $x12=3, $v8=i32:1,2,3,4 and [$x10]=f32:1.5,2.
func assign(s *harness.Case, t harness.Trial, text string) (harness.Trial, error) {
	name, value, found := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	if !found || name == "" {
		return t, fmt.Errorf("%q sets nothing: write a name and a value, as in '$x12=3' or '$v8=i32:1,2,3,4'", text)
	}
	if strings.HasPrefix(name, "[") {
		address, err := addressOf(s, t, name)
		if err != nil {
			return t, err
		}
		element := s.ElementAt(t.VLEN, address)
		v, _, err := parseValue(value, element.Use, element.Width)
		if err == nil && v.Width%8 != 0 {
			err = errors.New("memory takes whole bytes")
		}
		return t.WithMemory(address, v), valueError(name, err)
	}
	slot, err := findSlot(s, t, name)
	if err != nil {
		return t, err
	}
	v, typed, err := parseValue(value, slot.Use, slot.Width)
	switch {
	case err != nil:
		return t, valueError(name, err)
	case v.Size() > slot.Size():
		return t, fmt.Errorf("%s of %s do not fit in %s, which has %s",
			words.Count(len(v.Lanes), "lane"), words.Count(v.Width, "bit"), name, words.Count(slot.Size(), "bit"))
	case len(v.Lanes) == 1 && !typed:
		v = machine.Splat(v.Width, len(slot.Lanes), v.Lanes[0])
	}
	return slot.Fill(machine.Splat(1, slot.Size(), machine.Of(0)).Insert(0, v).Slice(0, slot.Size())), nil
}

func valueError(name string, err error) error {
	if err != nil {
		return fmt.Errorf("in the value for %s, %w", name, err)
	}
	return nil
}

func findSlot(s *harness.Case, t harness.Trial, name string) (harness.Slot, error) {
	for _, spelling := range possibleNames(s, name) {
		if slot, found := s.Slot(t, spelling); found {
			return slot, nil
		}
	}
	const limit = 12
	var names []string
	for _, input := range s.Run(t).Inputs {
		names = append(names, input.Name)
		if len(names) > limit {
			names[limit] = "…"
			break
		}
	}
	if len(names) == 0 {
		return harness.Slot{}, fmt.Errorf("%s %w: the code reads none", name, ErrNoSuchInput)
	}
	return harness.Slot{}, fmt.Errorf("%s %w: the inputs are %s", name, ErrNoSuchInput, strings.Join(names, ", "))
}

// possibleNames lists what a name may stand for: a shell would have to be kept from a sigil, and assembly says a0 for $x10.
func possibleNames(s *harness.Case, name string) []string {
	names := []string{name, "%" + name, "$" + name}
	if inMIR, differs := s.Arch().Facts().AssemblyNames[strings.TrimPrefix(name, "$")]; differs {
		names = append(names, inMIR)
	}
	return names
}

// addressOf reads [0x10000], [$x10], [%p+16] or [$sp-8]. A register stands for what it holds at the start.
func addressOf(s *harness.Case, t harness.Trial, text string) (address uint64, err error) {
	inner, closed := strings.CutSuffix(text[1:], "]")
	if !closed {
		return 0, fmt.Errorf("%s is no address: write [$x10], [%%p+16] or [0x10000]", text)
	}
	if i := strings.LastIndexByte(inner, '-'); i > 0 {
		if n, err := strconv.ParseUint(strings.TrimSpace(inner[i+1:]), 0, 64); err == nil {
			inner, address = inner[:i], -n
		}
	}
	result := s.Run(t)
	for term := range strings.SplitSeq(inner, "+") {
		term = strings.TrimSpace(term)
		n, err := strconv.ParseUint(term, 0, 64)
		switch stack := result.Before.Stack; {
		case err == nil:
		case stack.Top != 0 && "$"+strings.TrimPrefix(term, "$") == stack.Register:
			n = stack.Top
		case strings.HasPrefix(term, "@"):
			n = result.Initial().Global(term)
		default:
			slot, err := findSlot(s, t, term)
			if err != nil {
				return 0, err
			}
			n = slot.Field(0, min(slot.Size(), 64)).Bits
		}
		address += n
	}
	return address, nil
}

// parseValue reads lanes, and reports whether a type stood before them.
func parseValue(text string, use machine.Use, width int) (v machine.Vector, typed bool, err error) {
	t := Type{Format: Signed}
	if prefix, rest, found := strings.Cut(text, ":"); found {
		t, err = ParseType(strings.TrimSpace(prefix))
		if err != nil {
			return v, false, err
		}
		text, typed = rest, true
	} else if use == machine.Float || strings.Contains(text, ".") {
		t.Format = Float
	}
	t = t.For(machine.Integer, width)
	v.Width = t.Width
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' }) {
		lane, err := t.parse(word)
		if err != nil {
			return v, false, err
		}
		v.Lanes = append(v.Lanes, lane)
	}
	if len(v.Lanes) == 0 {
		return v, false, errors.New("there is no number")
	}
	return v, typed, nil
}

// Inputs spells the inputs of a run and the memory that it read, each as Options.Sets takes it.
func Inputs(s *harness.Case, result *harness.Result) (sets []string) {
	const maxRanges, maxBytes = 16, 1024
	for _, input := range result.Inputs {
		sets = append(sets, input.Name+"="+formatValue(input.Use, input.Vector, len(input.Lanes) > 1))
	}
	initial := result.Initial()
	read := accessedRanges(false, result.Before, result.After)
	read = slices.DeleteFunc(read, func(a machine.Access) bool {
		return a.Address >= machine.Globals && a.Address < cmp.Or(result.Before.Stack.Top, machine.StackPointer)
	})
	for _, a := range read[:min(len(read), maxRanges)] {
		element := s.ElementAt(result.Trial.VLEN, a.Address)
		v := initial.Peek(a.Address, element.Width, (8*min(a.Size, maxBytes)+element.Width-1)/element.Width)
		sets = append(sets, fmt.Sprintf("[%#x]=%s", a.Address, formatValue(element.Use, v, true)))
	}
	return sets
}

func formatValue(use machine.Use, v machine.Vector, typed bool) string {
	t := Type{}.For(use, v.Width)
	texts := make([]string, len(v.Lanes))
	for i, lane := range v.Lanes {
		texts[i] = t.Text(lane)
		if texts[i] == "nan" {
			texts[i] = Type{Hex, t.Width}.Text(lane)
		}
	}
	if typed || t.Format == Float {
		return t.String() + ":" + strings.Join(texts, ",")
	}
	return texts[0]
}
