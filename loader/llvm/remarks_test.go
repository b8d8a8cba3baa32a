package llvm

import (
	"fmt"
	"strings"
	"testing"
)

func TestANoteMovesOnlyItsOwnRemark(t *testing.T) {
	// A number is a note with that line, and r a remark at the function, which is on line 1.
	for log, want := range map[string]string{
		"r 3 5 r 5":     "[3 5]",
		"3 r 3 3 r 3":   "[3 3]",
		"r 5 r 5":       "[1 5]",
		"3 r 3 r":       "[3 1]",
		"r 3 r 5 r 5 r": "[3 1 5 1]",
	} {
		r := newLogReader(newPlaces("a.c"), nil)
		for _, word := range strings.Fields(log) {
			if word == "r" {
				r.read([]byte("a.c:1:7: remark: text [-Rpass=licm]"))
			} else {
				r.read([]byte("a.c:1:7" + lostPlace + "a.c:" + word + ":2"))
			}
		}
		var lines []int
		for _, remark := range r.remarks.take() {
			lines = append(lines, remark.Origin.Line)
		}
		if got := fmt.Sprint(lines); got != want {
			t.Errorf("%s: got %s, want %s", log, got, want)
		}
	}
}
