package recording_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"foldstep/engine/trace"
	"foldstep/loader/recording"
)

// released has what each file in testdata holds. Neither the files nor these
// lines may change: they stand for the recordings that users already have.
var released = map[string]string{
	"version1/sitting.fstep": "291 steps, 2 inputs, 33 moves, 4ea928501550",
	"version1/arm.fstep":     "467 steps, 2 inputs, 0 moves, 1fb0f1b039d7",
	"version1/riscv.fstep":   "359 steps, 4 inputs, 0 moves, 6163c25db196",
	"version2/why-not.fstep": "54 steps, 0 inputs, 12 moves, f120d9c19664",
}

func TestReleasedRecordingsOpenWhole(t *testing.T) {
	for name, want := range released {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		r, err := recording.Open(name, data)
		if err != nil || r.Cut != "" {
			t.Fatalf("%s: %v", name, err)
		}
		steps, inputs, digest := 0, 0, sha256.New()
		for _, f := range r.Functions() {
			recorded, err := r.Recorded(f.Name, r.Header.Variant)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			steps, inputs = steps+len(recorded.Steps), inputs+parseInputs(t, r, f.Name)
			timeline := trace.NewTimeline(recorded)
			for i, step := range recorded.Steps {
				fmt.Fprintln(digest, step.Pass, step.Rule, step.Subject, step.Verdict, step.Explain().Reason, len(step.Explain().Checks))
				for _, line := range timeline.After(i).Lines {
					fmt.Fprintln(digest, line.Text)
				}
			}
		}
		if got := fmt.Sprintf("%d steps, %d inputs, %d moves, %.6x", steps, inputs, len(r.Moves), digest.Sum(nil)); got != want {
			t.Errorf("%s holds %s, and was released with %s", name, got, want)
		}
	}
}

func parseInputs(t *testing.T, r *recording.Recording, function string) (parsed int) {
	stages, err := r.Stages(t.Context(), function, r.Header.Variant)
	if err != nil {
		t.Fatal(err)
	}
	for _, stage := range stages {
		if stage.Parse != nil {
			if _, err := stage.Parse(); err != nil {
				t.Errorf("%s before %s: %v", function, stage.Pass, err)
			}
			parsed++
		}
	}
	return parsed
}
