package lanes

import (
	"fmt"
	"strconv"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/machine"
)

// Show writes a register or memory as a run leaves it, for a request such as $v8:i32 or [$x10]:f32x8.
// The answer is one line, lane 0 first: "$v8 i32: 11 2 33 ?".
func Show(s *harness.Case, result *harness.Result, request string) (line string, v machine.Vector, err error) {
	name, typeText, _ := strings.Cut(request, ":")
	t, count, err := parseShown(typeText)
	if err != nil {
		return "", v, err
	}
	if name == "" {
		return "", v, fmt.Errorf("%q names nothing to show: write a register and a type, as in '$v8:i32'", request)
	}
	r := result.Last()
	if strings.HasPrefix(name, "[") {
		address, err := addressOf(s, result.Trial, name)
		if err != nil {
			return "", v, err
		}
		element := s.ElementAt(result.Trial.VLEN, address)
		t = t.For(element.Use, element.Width)
		if count == 0 {
			count = max(result.Trial.VLEN/t.Width, 1)
		}
		v = r.State.Memory.Peek(address, t.Width, count)
	}
	for _, spelling := range possibleNames(s, name) {
		if v.Size() == 0 {
			v = r.Register(spelling)
		}
	}
	if v.Size() == 0 {
		return "", v, fmt.Errorf("%s is no register of this machine, and no value that the run has set", name)
	}
	t = t.For(machine.Integer, v.Width)
	v = v.View(0, t.Width, max(v.Size()/t.Width, 1))
	if count > 0 {
		v = v.View(0, t.Width, min(count, len(v.Lanes)))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s:", name, t)
	for _, lane := range v.Lanes {
		text.WriteString(" " + t.Text(lane))
	}
	return text.String(), v, nil
}

// parseShown reads a type with perhaps a number of lanes: i32, x8x16.
func parseShown(text string) (t Type, count int, err error) {
	const limit = 1 << 16
	if i := strings.LastIndexByte(text, 'x'); i > 0 {
		count, err = strconv.Atoi(text[i+1:])
		if err != nil || count < 1 || count > limit {
			return t, 0, fmt.Errorf("%s is no type: what follows the x is a number of lanes from 1 to %d", text, limit)
		}
		text = text[:i]
	}
	t, err = ParseType(text)
	return t, count, err
}
