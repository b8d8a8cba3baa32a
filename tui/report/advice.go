package report

import (
	"io"
	"strings"

	"foldstep/engine"
	"foldstep/engine/suggest"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Advice writes each obstacle with the remedies that worked. Unless whole is
// set, only the first remedy has a diff, and only the heart of it.
func (s *Steps) Advice(advice []suggest.Advice, whole bool) {
	s.Header()
	for _, a := range advice {
		s.Page.Item(0, verdictMarks[trace.Rejected], a.Obstacle)
		for i, r := range a.Remedies {
			s.Page.Item(1, verdictMarks[trace.Applied], "Works: "+r.Change+". "+r.Effect)
			for _, caution := range r.Cautions {
				s.Page.Item(2, "!", caution)
			}
			switch rows := assemblyRows(r.Assembly); {
			case whole:
				s.Page.Code(listRows(rows, trace.NoKey))
			case i == 0:
				s.heart(rows, a.Origin)
			}
		}
		if len(a.Failed) > 0 {
			s.Page.Item(1, "·", "No help: "+strings.Join(a.Failed, "; ")+".")
		}
		if len(a.Remedies) == 0 && a.Next != "" {
			s.Page.Item(1, "·", a.Next)
		}
		if len(a.Remedies) == 0 && a.Hint != "" {
			s.Page.Item(1, "·", "Not tried: "+a.Hint)
		}
	}
}

// prospects points to --suggest, and names the obstacles that no step of the report does.
func (s *Steps) prospects() {
	const most = 3
	prospects := suggest.Prospects(s.Trace)
	var sentences []string
	for _, a := range prospects {
		if s.Trace.Steps[a.Step].Kind == trace.Pass && len(sentences) < most {
			sentences = append(sentences, a.Obstacle)
		}
	}
	if len(prospects) > 0 {
		s.Page.Item(0, "·", strings.Join(append(sentences, "--suggest has remedies to try."), " "))
	}
}

// heart writes the stretch of a diff that has the most new instructions, best those of a loop or a line.
func (s *Steps) heart(rows []trace.Row, origin trace.Origin) {
	const size = 16
	weight := func(from int) (sum int) {
		for _, row := range rows[from:min(len(rows), from+size)] {
			if row.Change == trace.Added && row.Opcode != "" {
				if sum++; origin.Line > 0 && row.Origin.Line >= origin.Line {
					sum++
				}
			}
		}
		return sum
	}
	best := 0
	for from := range len(rows) - size + 1 {
		if weight(from) > weight(best) {
			best = from
		}
	}
	lines := listRows(rows[best:min(len(rows), best+size)], trace.NoKey)
	if len(rows) > size {
		lines = append(lines, "  … and "+words.Count(len(rows)-size, "more line")+", which --all shows")
	}
	s.Page.Code(lines)
}

type adviceJSON struct {
	Step     int          `json:"step"`
	Function string       `json:"function"`
	Obstacle string       `json:"obstacle"`
	Remedies []remedyJSON `json:"remedies"`
	Failed   []string     `json:"failed,omitempty"`
	Next     string       `json:"next,omitempty"`
	Hint     string       `json:"hint,omitempty"`
}

type remedyJSON struct {
	Change string `json:"change"`
	engine.Variant
	Effect   string   `json:"effect"`
	Cautions []string `json:"cautions,omitempty"`
	Diff     []string `json:"diff"`
}

// AdviceJSON writes one object per obstacle and line.
func AdviceJSON(w io.Writer, t *trace.Trace, advice []suggest.Advice) error {
	var objects []adviceJSON
	for _, a := range advice {
		object := adviceJSON{Step: a.Step, Function: t.Function, Obstacle: a.Obstacle, Remedies: []remedyJSON{}, Failed: a.Failed, Next: a.Next, Hint: a.Hint}
		for _, r := range a.Remedies {
			object.Remedies = append(object.Remedies, remedyJSON{r.Change, r.Variant, r.Effect, r.Cautions, diffJSON(r.Assembly)})
		}
		objects = append(objects, object)
	}
	return WriteJSON(w, objects)
}
