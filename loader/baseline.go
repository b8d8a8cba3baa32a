package loader

import (
	"context"
	"encoding/json"
	"strings"

	"foldstep/engine/loops"
	"foldstep/loader/problem"
)

// ReadBaseline reads what foldstep loops --json wrote, in one run or in several that were concatenated.
func ReadBaseline(ctx context.Context, path string) ([]loops.Loop, error) {
	const howToMake = "A baseline is the output of foldstep loops --json."
	text, err := ReadText(ctx, path)
	if err != nil {
		return nil, err
	}
	text = strings.ReplaceAll(text, "\uFEFF", "") // each of the concatenated files may start with one
	var baseline []loops.Loop
	for objects := json.NewDecoder(strings.NewReader(text)); strings.TrimSpace(text[objects.InputOffset():]) != ""; {
		start := len(text) - len(strings.TrimLeft(text[objects.InputOffset():], " \t\r\n"))
		var object struct {
			Kind string
			loops.Loop
		}
		if err := objects.Decode(&object); err != nil {
			return nil, problem.At(path, text, start, "this is no loop in JSON: %v", err).Suggest(howToMake)
		}
		switch {
		case object.Kind == "failure":
		case object.Kind != "loop" || !object.IsComplete():
			return nil, problem.At(path, text, start, "this object is no loop").Suggest(howToMake)
		default:
			baseline = append(baseline, object.Loop)
		}
	}
	if baseline == nil {
		return nil, problem.New("%s holds no loop", path).Suggest("%s If that command failed, it may have left the file empty.", howToMake)
	}
	return loops.WithoutRepeats(baseline), nil
}
