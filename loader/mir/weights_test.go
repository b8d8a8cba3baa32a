package mir

import "testing"

func TestOnlyDriftingWeightsAreRescaled(t *testing.T) {
	for line, want := range map[string]string{
		"successors: %bb.1, %bb.2":                           "",
		"successors: %bb.1(0), %bb.2(0)":                     "",
		"successors: %bb.1(0x7c000000), %bb.2(0x04000000)":   "",
		"successors: %bb.1(1), %bb.2(1), %bb.3(1), %bb.4(4)": "successors: %bb.1(0x12492492), %bb.2(0x12492492), %bb.3(0x12492492), %bb.4(0x49249249)",
	} {
		if got, _ := rescaleLine(line); got != want {
			t.Errorf("%s became %q", line, got)
		}
	}
}
