package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"foldstep/engine/check"
	"foldstep/engine/explain"
	"foldstep/engine/harness"
	"foldstep/engine/inside"
	"foldstep/engine/query"
	"foldstep/engine/trace"
)

type stepJSON struct {
	Step     *int             `json:"step"` // null for an instruction that no rule looked at
	Function string           `json:"function"`
	Pass     string           `json:"pass"`
	Source   trace.Provenance `json:"source"`
	Kind     trace.StepKind   `json:"kind"`
	Parent   *int             `json:"parent,omitempty"`
	Subject  string           `json:"subject"`
	Line     int              `json:"line,omitempty"`
	Origin   string           `json:"origin,omitempty"`
	Verdict  trace.Verdict    `json:"verdict"`
	Routine  bool             `json:"routine,omitempty"`
	Rule     string           `json:"rule,omitempty"`
	Guard    string           `json:"guard,omitempty"`
	Reason   string           `json:"reason,omitempty"`
	Outcome  string           `json:"outcome,omitempty"`
	By       string           `json:"by,omitempty"`
	Call     *callJSON        `json:"call,omitempty"`
	Guards   []guardJSON      `json:"guards,omitzero"`
	Notes    []string         `json:"notes,omitempty"`
	Diff     []string         `json:"diff,omitempty"`
	Fork     string           `json:"fork,omitempty"`
	Check    *checkJSON       `json:"check,omitempty"`
}

type callJSON struct {
	Function string `json:"function"`
	Answer   string `json:"answer,omitempty"`
	From     string `json:"from,omitempty"`
	Decisive bool   `json:"decisive,omitempty"`
	Forced   bool   `json:"forced,omitempty"`
}

type guardJSON struct {
	ID      string          `json:"id"`
	Kind    trace.GuardKind `json:"kind"`
	Status  trace.Status    `json:"status"`
	Finding string          `json:"finding,omitempty"`
	Hint    string          `json:"hint,omitempty"`
	Lines   []int           `json:"lines,omitempty"`
	Because []nodeJSON      `json:"because,omitempty"`
}

type nodeJSON struct {
	Text    string     `json:"text"`
	Because []nodeJSON `json:"because,omitempty"`
}

// JSON writes one object per step and line.
func JSON(w io.Writer, t *trace.Trace, answer query.Answer, checked check.Results) error {
	timeline := trace.NewTimeline(t)
	var objects []stepJSON
	for _, passed := range answer.Passed {
		objects = append(objects, passedJSON(t, passed))
	}
	for _, i := range answer.Steps {
		object := toJSON(t, timeline, i)
		if r := checked.At(i); r != nil && r.Step == i && (r.Verdict == check.Unsound || harness.Waived(&t.Steps[i])) {
			object.Check = resultJSON(r)
		}
		objects = append(objects, object)
	}
	return WriteJSON(w, objects)
}

// WriteJSON writes one value per line, with nothing in it that could steer a terminal.
func WriteJSON[T any](w io.Writer, values []T) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	var safe strings.Builder
	for _, r := range lines.String() {
		if r > '~' && trace.Printable(string(r)) != string(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, safe.String())
	return err
}

func toJSON(t *trace.Trace, timeline *trace.Timeline, index int) stepJSON {
	step := &t.Steps[index]
	detail := step.Explain()
	object := stepJSON{
		Step: &index, Function: t.Function, Pass: step.Pass, Source: step.Provenance, Kind: step.Kind, Subject: step.Subject,
		Verdict: step.Verdict, Routine: step.Routine, Rule: step.Rule, Reason: detail.Reason, Outcome: detail.Outcome.String(),
		Notes: detail.Notes, Fork: t.Fork,
	}
	if step.Parent != trace.NoStep {
		object.Parent = &step.Parent
	}
	object.By = inside.Unqualified(detail.By.Function)
	if call := detail.Call; call != nil {
		object.Call = &callJSON{Function: call.Function, Answer: call.Answer, Decisive: call.Decisive, Forced: call.Forced}
		if call.Source.Line > 0 {
			object.Call.From = fmt.Sprintf("%s:%d", call.Source.File, call.Source.Line)
		}
	}
	if step.Guard != nil {
		object.Guard = step.Guard.ID
	}
	object.locate(timeline.Line(index, step.At))
	if step.Kind == trace.Decision {
		object.Guards = []guardJSON{}
	}
	for _, c := range detail.Checks {
		guard := guardJSON{ID: c.Guard.ID, Kind: c.Guard.Kind, Status: c.Status, Finding: c.Text, Hint: c.Hint, Because: nodesJSON(c.Path)}
		for _, key := range c.Lines {
			if line := timeline.Line(index, key); line != nil && line.Number > 0 {
				guard.Lines = append(guard.Lines, line.Number)
			}
		}
		object.Guards = append(object.Guards, guard)
	}
	if len(detail.Edits) > 0 && step.Kind != trace.Pass {
		object.Diff = diffJSON(timeline.Excerpt(index))
	}
	return object
}

func diffJSON(rows []trace.Row) (lines []string) {
	for _, row := range rows {
		lines = append(lines, []string{"  ", "+ ", "- "}[row.Change]+strings.TrimSpace(row.Text))
	}
	return lines
}

func (object *stepJSON) locate(line *trace.Line) {
	if line == nil {
		return
	}
	object.Line = line.Number
	if line.Origin.Line > 0 {
		object.Origin = fmt.Sprintf("%s:%d", line.Origin.File, line.Origin.Line)
	}
}

func nodesJSON(nodes []trace.Node) (objects []nodeJSON) {
	for _, node := range nodes {
		objects = append(objects, nodeJSON{node.Text, nodesJSON(node.Children)})
	}
	return objects
}

func passedJSON(t *trace.Trace, passed query.Passed) stepJSON {
	object := stepJSON{
		Function: t.Function, Pass: passed.Pass, Source: trace.Model, Kind: trace.Instruction,
		Subject: explain.LineName(passed.Line), Verdict: trace.Rejected, Reason: "Rules of this pass do not look at it.",
	}
	object.locate(passed.Line)
	for _, miss := range passed.Misses {
		if miss.Rule != nil {
			miss.Reason = miss.Rule.ID + ": " + miss.Reason
		}
		object.Notes = append(object.Notes, miss.Reason)
	}
	return object
}
