package report

import (
	"io"
	"math"
	"slices"
	"strings"

	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/suggest"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Advice writes each obstacle with the remedies that worked. Unless whole is
// set, only the first remedy has a diff, and only the heart of it.
func (s *Steps) Advice(advice []suggest.Advice, whole bool) {
	s.WriteHeader()
	for _, a := range advice {
		s.Page.Item(0, string(explain.VerdictSigns[trace.Rejected]), a.Obstacle)
		for i, r := range a.Remedies {
			s.Page.Item(1, string(explain.VerdictSigns[trace.Applied]), "Works: "+r.Change+". "+r.Effect)
			for _, caution := range r.Cautions {
				s.Page.Item(2, "!", caution)
			}
			if whole {
				s.Write(explain.CodeLines(explain.Hunks(r.Assembly), trace.Assembly, math.MaxInt)...)
			} else if i == 0 {
				s.heart(r.Assembly)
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

// heart writes a short diff, or of a long one the loop that changes most, as it ends up.
func (s *Steps) heart(diff []trace.Row) {
	const most = 18
	rows := explain.Hunks(diff)
	whole := len(rows)
	if loop := newestLoop(diff); whole > most && loop != nil {
		rows = slices.DeleteFunc(slices.Clone(loop), func(row trace.Row) bool { return row.Change == trace.Removed })
	}
	lines := codeLines(explain.CodeLines(rows, trace.Assembly, len(rows)))
	if len(lines) > most {
		lines = slices.Concat(lines[:most-3], []string{"  …"}, lines[len(lines)-2:])
	}
	if whole > most {
		lines = append(lines, "  --all shows the whole diff, of "+words.Count(whole, "line"))
	}
	s.Page.Code(lines)
}

// newestLoop finds the loop of one block that has the most new instructions, with the line that leads into it.
func newestLoop(diff []trace.Row) (loop []trace.Row) {
	const tailPredicated = 1 << 20 // outweighs any size
	label, added, best := -1, 0, 0
	for i, row := range diff {
		switch {
		case row.Change == trace.Removed:
			continue
		case strings.HasSuffix(row.Text, ":") && !strings.Contains(row.Text, "%bb."):
			label, added = i, 0
		case row.Opcode == "letp":
			added += tailPredicated
		case row.Change == trace.Added:
			added++
		}
		if label >= 0 && added > best && strings.HasSuffix(row.Text+":", " "+diff[label].Text) {
			loop, best = diff[max(0, label-1):i+1], added
		}
	}
	return loop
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
	source.Variant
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
