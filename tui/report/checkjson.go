package report

import (
	"io"
	"slices"

	"foldstep/engine/check"
	"foldstep/engine/lanes"
	"foldstep/engine/trace"
)

type checkJSON struct {
	Result    string   `json:"result"`
	Finding   string   `json:"finding"`
	Compared  int      `json:"compared"`
	Discarded int      `json:"discarded"`
	VLENs     []int    `json:"vlens,omitempty"`
	VLEN      int      `json:"vlen,omitempty"` // of the counterexample
	LeastVL   bool     `json:"leastVL,omitempty"`
	Inputs    []string `json:"inputs,omitempty"` // of the counterexample; a rewrite's are as --set takes them

	// The rest is for a finding in the whole function.
	LastStep *int     `json:"lastStep,omitempty"` // the fault may be in any step up to this one
	By       string   `json:"by,omitempty"`
	Expected string   `json:"expected,omitempty"`
	Actual   string   `json:"actual,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

type coverageJSON struct {
	Kind      string   `json:"kind"`
	Function  string   `json:"function"`
	Result    string   `json:"result"`
	Compared  int      `json:"compared"`
	Discarded int      `json:"discarded"`
	Blocks    int      `json:"blocks"`
	Reached   int      `json:"reached"`
	VLENs     []int    `json:"vlens,omitempty"`
	Obstacles []string `json:"obstacles,omitempty"`
}

func resultJSON(r *check.Result) *checkJSON {
	object := &checkJSON{Result: r.Verdict.String(), Finding: r.Text, Compared: r.Compared, Discarded: r.Discarded, VLENs: r.VLENs}
	if r.Trial == nil {
		return object
	}
	object.Inputs, object.LeastVL = lanes.Inputs(r.Case, r.Case.Run(*r.Trial)), r.Trial.LeastVL
	if r.Case.Scalable() {
		object.VLEN = r.Trial.VLEN
	}
	return object
}

func findingJSON(f check.Finding, c *check.Coverage) *checkJSON {
	object := &checkJSON{
		Result: check.Unsound.String(), Finding: f.Text, Compared: c.Compared, Discarded: c.Discarded,
		VLEN: f.Example.VLEN, LeastVL: f.Example.LeastVL, By: f.By.Function, Notes: f.Notes,
	}
	if f.Kind == check.FalseStatement {
		object.Result = "false-statement"
	}
	if f.Last != f.Step {
		object.LastStep = &f.Last
	}
	for _, row := range f.Example.Inputs {
		object.Inputs = append(object.Inputs, row.String())
	}
	if len(f.Example.Actual.Values) > 0 {
		object.Expected, object.Actual = f.Example.Expected.String(), f.Example.Actual.String()
	}
	return object
}

// ChecksJSON writes each step that has a finding or was checked as JSON does, with its check, and then the function's coverage.
func ChecksJSON(w io.Writer, report *check.Report) error {
	timeline := trace.NewTimeline(report.Trace)
	var objects []any
	add := func(step int, result *checkJSON) {
		object := toJSON(report.Trace, timeline, step)
		object.Check, object.Guards = result, nil
		objects = append(objects, object)
	}
	for _, finding := range report.Findings {
		add(finding.Step, findingJSON(finding, report.Coverage))
	}
	for _, r := range slices.Concat(report.Rewrites, report.Unmodelled) {
		add(r.Step, resultJSON(&r))
	}
	if c := report.Coverage; c != nil {
		objects = append(objects, coverageJSON{
			"coverage", report.Function, report.Verdict().String(), c.Compared, c.Discarded, c.Blocks, c.Reached, c.VLENs, c.Obstacles,
		})
	}
	return WriteJSON(w, objects)
}
