package debugger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"foldstep/engine"
	"foldstep/engine/check"
	"foldstep/engine/harness"
	"foldstep/engine/source"
)

// checkWork runs the rewrites of the trace in view, unasked and off the path of a key press.
type checkWork struct {
	view   *view // nil if no job is out
	cancel context.CancelFunc
}

// inView is the open trace, or else the selected function's if it is at hand.
func (d *Debugger) inView() *view {
	if d.view != nil || len(d.survey.functions) == 0 {
		return d.view
	}
	return d.cachedView(d.selectedID())
}

func (d *Debugger) refreshCheck() {
	v := d.inView()
	if d.checkWork.view != nil && d.checkWork.view != v {
		d.checkWork.cancel()
	}
	if d.checkWork.view != nil || v == nil || v.checked || v.tally.Applied == 0 || d.ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithCancel(d.ctx)
	d.checkWork = checkWork{v, cancel}
	options := check.Options{Effort: check.Quick, VLEN: d.options.VLEN}
	d.work.jobs = append(d.work.jobs, func() func() {
		results, _ := v.check(ctx, options) // the lanes pane says why the code cannot run
		whole := ctx.Err() == nil
		return func() {
			if d.checkWork = (checkWork{}); whole && !v.checked {
				d.adopt(v, results)
				if d.view == v && len(v.unsound) > 0 && d.untouched() {
					d.enqueue(fmt.Sprint("goto ", v.unsound[0]))
				}
			}
			cancel()
		}
	})
}

func (v *view) check(ctx context.Context, options check.Options) (_ check.Results, err error) {
	defer engine.Contain(v.id.function, &err)
	reel, err := v.reel()
	if err != nil {
		return nil, err
	}
	return check.Run(ctx, reel, options), nil
}

func (d *Debugger) adopt(v *view, results check.Results) {
	v.results, v.checked, v.unsound = results, true, nil
	for _, result := range results {
		if result.Verdict == check.Unsound {
			v.unsound = append(v.unsound, result.Step)
		}
	}
	if i, listed := d.survey.index[v.id.function]; listed && v.id.variant == d.options.Variant.String() {
		d.survey.functions[i].Unsound = len(v.unsound) > 0
	}
}

// isUnsound is the survey's check of a whole function.
func isUnsound(ctx context.Context, src source.Source, function string, options Options) bool {
	defer engine.Contain(function, new(error))
	reel, err := harness.Rewrites(ctx, src, function, options.Variant)
	return err == nil && check.Run(ctx, reel, check.Options{Effort: check.Quick, VLEN: options.VLEN}).Verdict() == check.Unsound
}

// soundness says what came of running a step before and after, if it was run.
func (v *view) soundness(step int) (alarm, remark []Entry) {
	switch result := v.results.At(step); {
	case result == nil:
		return nil, nil
	case result.Verdict == check.Unsound:
		return appendText([]Entry{{Kind: Alarm, Text: "Unsound"}}, Prose, 1, result.Text), nil
	case result.Verdict == check.Undecided:
		return nil, []Entry{{Kind: Quiet, Sign: Unsure, Text: "Is it sound? " + result.Text}}
	default:
		return nil, []Entry{{Kind: Quiet, Sign: Yes, Text: result.Text}}
	}
}

var checkSigns = map[check.Verdict]Sign{check.Sound: Yes, check.Undecided: Unsure, check.Unsound: No}

func (v *view) result(step int, goTo func(int) string) []Entry {
	result := v.results.At(step)
	heading := Entry{Kind: Heading, Sign: checkSigns[result.Verdict], Text: label(v.step(step)), Aside: fmt.Sprint("step ", step), Command: goTo(step)}
	if result.Verdict == check.Unsound {
		heading.Kind, heading.Text = Alarm, "Unsound: "+heading.Text
	}
	return appendText([]Entry{heading}, Prose, 1, result.Text)
}

func (d *Debugger) checkThoroughly(call) error {
	v, options := d.view, check.Options{Effort: check.Thorough, VLEN: d.lanes.VLEN}
	run := func(ctx context.Context) (check.Results, error) { return v.check(ctx, options) }
	return await(d, "Running every rewrite", run, func(results check.Results) error {
		if len(results) == 0 {
			return errors.New("no rule of the model rewrites this function, so there is nothing to run")
		}
		d.adopt(v, results)
		worstFirst := slices.Clone(results)
		slices.SortStableFunc(worstFirst, func(a, b check.Result) int { return int(b.Verdict) - int(a.Verdict) })
		page := &Page{Title: "Each rewrite, run before and after", Footer: "finding nothing is no proof"}
		for _, result := range worstFirst {
			page.Entries = section(page.Entries, v.result(result.Step, func(step int) string { return fmt.Sprint("goto ", step) }))
		}
		d.openPage(page)
		return nil
	})
}
