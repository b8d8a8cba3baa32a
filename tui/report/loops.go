package report

import (
	"encoding/json"
	"io"

	"foldstep/engine/loops"
)

// LoopsJSON writes an object for each loop in the order of the source, and then one for each
// file that failed. Nothing in it depends on the time or on how the work was shared out.
func LoopsJSON(w io.Writer, p *loops.Project) error {
	type loop struct {
		Kind string `json:"kind"`
		loops.Loop
	}
	out := newLoopEncoder(w)
	for _, l := range p.Loops {
		if err := out.Encode(loop{"loop", l}); err != nil {
			return err
		}
	}
	return writeFailures(out, p)
}

// RegressionsJSON writes an object for each loop that got worse, and then one for each file that failed.
func RegressionsJSON(w io.Writer, p *loops.Project, c loops.Comparison) error {
	type regression struct {
		Kind   string     `json:"kind"`
		Ways   []string   `json:"ways"`
		Before loops.Loop `json:"before"`
		After  loops.Loop `json:"after"`
	}
	out := newLoopEncoder(w)
	for _, worse := range c.Worse {
		if err := out.Encode(regression{"regression", worse.Ways, worse.Before, worse.After}); err != nil {
			return err
		}
	}
	return writeFailures(out, p)
}

func newLoopEncoder(w io.Writer) *json.Encoder {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out
}

func writeFailures(out *json.Encoder, p *loops.Project) error {
	type failure struct {
		Kind  string `json:"kind"`
		File  string `json:"file"`
		Error string `json:"error"`
	}
	for _, f := range p.Failures {
		for _, file := range f.Files {
			if err := out.Encode(failure{"failure", file, f.Message}); err != nil {
				return err
			}
		}
	}
	return nil
}
