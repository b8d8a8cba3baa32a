package report

import (
	"io"

	"foldstep/engine/cause"
	"foldstep/engine/explain"
	"foldstep/engine/inside"
)

type causeJSON struct {
	Kind     string       `json:"kind"`
	Function string       `json:"function"`
	Changes  []changeJSON `json:"changes"`
	Remedy   string       `json:"remedy,omitempty"`
	Effect   string       `json:"effect,omitempty"`
	Slower   bool         `json:"slower,omitempty"`
	IR       string       `json:"ir,omitempty"`
	Flags    []string     `json:"flags,omitzero"`
	Pass     string       `json:"pass,omitempty"`
	By       string       `json:"by,omitempty"`
	Question string       `json:"question,omitempty"`
	Forced   bool         `json:"forced,omitempty"`
	Diff     []string     `json:"diff"`
	Cautions []string     `json:"cautions"`
}

type changeJSON struct {
	Obstacle cause.Obstacle `json:"obstacle"`
	Subject  string         `json:"subject"`
	Because  string         `json:"because"`
	If       string         `json:"if"`
}

type searchJSON struct {
	Kind      string                 `json:"kind"`
	Function  string                 `json:"function"`
	Met       bool                   `json:"met"`
	Causes    int                    `json:"causes"`
	Tried     map[cause.Obstacle]int `json:"tried,omitempty"`
	Failures  int                    `json:"failures,omitempty"`
	Exhausted bool                   `json:"exhausted"`
	MadeBy    []makerJSON            `json:"madeBy,omitempty"`
	Notes     []string               `json:"notes,omitempty"`
}

type makerJSON struct {
	Pass  string   `json:"pass"`
	Phase string   `json:"phase,omitempty"`
	By    string   `json:"by,omitempty"`
	Diff  []string `json:"diff"`
}

// CausesJSON writes an object for each cause, the best first, and then one about the search.
func CausesJSON(w io.Writer, a *cause.Answer) error {
	var objects []any
	for i := range a.Causes {
		objects = append(objects, toCauseJSON(a, &a.Causes[i]))
	}
	search := searchJSON{
		Kind: "search", Function: a.Function, Met: a.Met, Causes: len(a.Causes),
		Tried: a.Tried, Failures: a.Failures, Exhausted: a.Exhausted, Notes: a.Notes,
	}
	for _, step := range a.Makers {
		search.MadeBy = append(search.MadeBy, makerJSON{step.Pass, step.Phase, step.By, diffJSON(step.Rows[0])})
	}
	return WriteJSON(w, append(objects, search))
}

func toCauseJSON(a *cause.Answer, c *cause.Cause) causeJSON {
	object := causeJSON{
		Kind: "cause", Function: a.Function, Effect: c.Effect, Slower: c.CostsMore, IR: c.IR,
		Diff: diffJSON(c.Diff), Cautions: append([]string{}, c.Cautions...),
	}
	if c.IR != "" {
		object.Flags = append([]string{}, c.Flags...)
	}
	for _, change := range c.Changes {
		object.Changes = append(object.Changes, changeJSON(change))
	}
	if c.Remedy != nil {
		object.Remedy = c.Remedy.Text
	}
	if r := c.Reason; r != nil {
		object.Pass, object.By = r.Steps[0].Pass, r.Steps[0].By
		if r.Question != nil {
			object.Question, object.Forced = inside.Unqualified(r.Question.Function), r.Question.Confirmed
		}
	}
	return object
}

type adviceJSON struct {
	Step     int          `json:"step"`
	Function string       `json:"function"`
	Obstacle string       `json:"obstacle"`
	Remedies []remedyJSON `json:"remedies"`
	Slower   []remedyJSON `json:"slower,omitempty"`
	Failed   []string     `json:"failed,omitempty"`
	Refused  []string     `json:"refused,omitempty"`
	Next     string       `json:"next,omitempty"`
	Hint     string       `json:"hint,omitempty"`
}

type remedyJSON struct {
	Change   string       `json:"change"`
	Flags    []string     `json:"flags,omitempty"`
	Without  []string     `json:"without,omitempty"`
	Pragmas  []pragmaJSON `json:"pragmas,omitempty"`
	Effect   string       `json:"effect"`
	Cautions []string     `json:"cautions,omitempty"`
	Diff     []string     `json:"diff"`
}

type pragmaJSON struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// AdviceJSON writes one object per obstacle and line.
func AdviceJSON(w io.Writer, function string, advice []cause.Advice) error {
	var objects []adviceJSON
	for _, a := range advice {
		object := adviceJSON{Step: a.Step, Function: function, Obstacle: a.Obstacle, Remedies: []remedyJSON{}, Hint: a.Hint}
		if a.Answer != nil {
			object.add(a.Answer)
		}
		objects = append(objects, object)
	}
	return WriteJSON(w, objects)
}

func (object *adviceJSON) add(a *cause.Answer) {
	object.Failed, object.Refused, object.Next = a.NoHelp, a.Refused, a.Next
	for i := range a.Causes {
		c := &a.Causes[i]
		remedy := remedyJSON{
			Change: c.Remedy.Text, Flags: c.Remedy.Variant.Flags, Without: c.Remedy.Variant.DropFlags,
			Effect: explain.RemedyEffect(a, c), Cautions: c.Cautions, Diff: diffJSON(c.Diff),
		}
		for _, p := range c.Remedy.Variant.Pragmas {
			remedy.Pragmas = append(remedy.Pragmas, pragmaJSON(p))
		}
		if c.CostsMore {
			object.Slower = append(object.Slower, remedy)
		} else {
			object.Remedies = append(object.Remedies, remedy)
		}
	}
}
