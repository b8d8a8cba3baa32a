package debugger

import (
	"slices"
	"time"

	"foldstep/engine"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// survey fills in the list of functions while the user looks at it.
type survey struct {
	functions []Function
	index     map[string]int
	next      int // how many visits to a function are done
	running   bool
	touched   bool // the user has taken a hand, so the selection stays where it is
	preview   *preview
}

func counted(f source.Function, t *trace.Trace, err error) Function {
	row := Function{Function: f, Counted: true, Err: err}
	if err != nil {
		return row
	}
	row.Tally = t.Tally()
	var groups []int
	for i := range t.Steps {
		switch step := &t.Steps[i]; {
		case hasOutcome(step):
			groups = append(groups, i)
		case step.Kind == trace.Decision && step.Verdict == trace.Applied && !step.Routine && passes.Explains(step.Pass):
			row.Tally.Applied-- // it rewrites nothing
		}
	}
	const most = 8
	for _, i := range head(withoutReviewed(t, groups), most) {
		what, _ := headline(&t.Steps[i])
		row.Outcomes = append(row.Outcomes, Entry{Sign: signOf(&t.Steps[i]), Text: what})
	}
	return row
}

func (d *Debugger) count(function string, t *trace.Trace, err error) {
	if i, ok := d.survey.index[function]; ok && (!d.survey.functions[i].Counted || d.survey.functions[i].Err != nil) {
		d.survey.functions[i] = counted(d.survey.functions[i].Function, t, err)
	}
}

// continueSurvey goes through the functions twice, a few at a time: it counts
// them, and then checks those that were rewritten. Where each costs a run of
// the compiler, only a small file is surveyed unasked.
func (d *Debugger) continueSurvey() {
	const batchTime, mostCompiled, longestBatch = 60 * time.Millisecond, 16, 256
	src, options, rows := d.source, d.options, d.survey.functions
	_, compiled := src.(source.Compiled)
	_, recorded := src.(source.Recording)
	d.survey.running = d.survey.next < 2*len(rows) && len(rows) > 1 && (!compiled || recorded || len(rows) <= mostCompiled) && d.ctx.Err() == nil
	if !d.survey.running {
		return
	}
	first, checking := d.survey.next%len(rows), d.survey.next >= len(rows)
	batch := slices.Clone(head(rows[first:], longestBatch))
	d.work.jobs = append(d.work.jobs, func() func() {
		done := 0
		for began := time.Now(); done < len(batch) && (done == 0 || time.Since(began) < batchTime); done++ {
			if f := &batch[done]; checking {
				f.Unsound = f.Tally.Applied > 0 && isUnsound(d.ctx, src, f.Name, options)
			} else {
				t, err := engine.Trace(d.ctx, src, f.Name, options.Variant)
				*f = counted(f.Function, t, err)
			}
		}
		return func() {
			if len(d.survey.functions) == 0 || &d.survey.functions[0] != &rows[0] {
				return // the file was reloaded
			}
			for i, f := range batch[:done] {
				f.Unsound = f.Unsound || rows[first+i].Unsound
				rows[first+i] = f
			}
			d.survey.next += done
			d.selectTheAnswer(batch[:done])
			d.continueSurvey()
		}
	})
}

// selectTheAnswer moves the selection to the first function with something to
// tell, until the user takes a hand.
func (d *Debugger) selectTheAnswer(batch []Function) {
	if !d.untouched() || d.view != nil {
		return
	}
	best := slices.MaxFunc(batch, func(a, b Function) int { return interest(a) - interest(b) })
	if selected := d.survey.functions[d.selected]; selected.Counted && interest(best) > interest(selected) {
		d.enqueue("select " + best.Name)
	}
}

func (d *Debugger) untouched() bool { return !d.survey.touched && d.player == nil }

func interest(f Function) int {
	switch {
	case f.Unsound:
		return 3
	case f.Tally.Rejected > 0:
		return 2
	}
	return min(1, f.Tally.Applied+len(f.Outcomes))
}
