package ll

import (
	"fmt"
	"strconv"

	"foldstep/loader/problem"
)

// CheckSizes refuses a type past the limits without parsing the text. It is
// for IR that goes to llc, which would take all memory over such a type.
func CheckSizes(name, text string) error {
	for l := lexAt(text, 0); l.kind != endToken; l.advance() {
		var invalid error
		switch {
		case l.kind == wordToken && isIntType(l.text):
			_, invalid = intBits(l.text)
		case l.kind == markToken && l.text == "<":
			count := l
			count.advance()
			for count.text == "vscale" || count.text == "x" {
				count.advance()
			}
			if lanes, err := strconv.Atoi(count.text); err == nil {
				invalid = checkLanes(lanes)
			}
		}
		if invalid != nil {
			return problem.At(name, text, l.start, "%v", invalid)
		}
	}
	return nil
}

func intBits(word string) (int, error) {
	bits, err := strconv.Atoi(word[1:])
	if err != nil || bits < 1 || bits > MaxIntBits {
		return 0, fmt.Errorf("foldstep reads integer types from i1 to i%d", MaxIntBits)
	}
	return bits, nil
}

func checkLanes(lanes int) error {
	if lanes < 1 || lanes > MaxLanes {
		return fmt.Errorf("foldstep reads vectors of 1 to %d lanes, and this has %d", MaxLanes, lanes)
	}
	return nil
}
