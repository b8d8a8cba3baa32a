package debugger

import (
	"context"
	"errors"
	"slices"

	"foldstep/engine"
	"foldstep/engine/check"
	"foldstep/engine/explain"
	"foldstep/engine/harness"
	"foldstep/engine/source"
)

// checkWork runs the rewrites of the trace in view, unasked and off the path of a key press.
type checkWork struct {
	view   *view // nil if no job is out
	cancel context.CancelFunc
}

func (d *Debugger) refreshCheck() {
	v := d.inView()
	if d.checkWork.view != nil && d.checkWork.view != v {
		d.checkWork.cancel()
	}
	if d.checkWork.view != nil || v == nil || v.checked || v.Tally.Applied == 0 || d.ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithCancel(d.ctx)
	d.checkWork = checkWork{v, cancel}
	options := check.Options{Effort: check.Quick, VLEN: d.options.VLEN}
	d.work.add(func() func() {
		results, _ := v.check(ctx, options) // the lanes pane says why the code cannot run
		whole := ctx.Err() == nil
		return func() {
			d.checkWork = checkWork{}
			if whole && !v.checked {
				d.adopt(v, results)
				if unsound := v.Unsound(); d.view == v && !d.answering && len(unsound) > 0 && d.followsResults() {
					d.enqueue(explain.GoTo(unsound[0]))
				}
			}
			cancel()
		}
	})
}

func (v *view) check(ctx context.Context, options check.Options) (_ check.Results, err error) {
	defer engine.Contain(v.id.function, &err)
	cases, err := v.cases()
	if err != nil {
		return nil, err
	}
	return check.Run(ctx, cases, options), nil
}

func (d *Debugger) adopt(v *view, results check.Results) {
	v.Checked, v.checked = results, true
	v.answer = v.Answer()
	v.lastWhy = nil
	if f := d.list.row(v.id.function); f != nil && d.isReal(v.id) {
		f.Unsound = len(v.Unsound()) > 0
	}
}

// isUnsound is the scan's check of a whole function.
func isUnsound(ctx context.Context, src source.Source, function string, options Options) bool {
	defer engine.Contain(function, new(error))
	cases, err := harness.Rewrites(ctx, src, function, options.Variant)
	return err == nil && check.Run(ctx, cases, check.Options{Effort: check.Quick, VLEN: options.VLEN}).Verdict() == check.Unsound
}

func checkThoroughly(d *Debugger, _ call) error {
	v, options := d.view, check.Options{Effort: check.Thorough, VLEN: d.lanes.VLEN}
	run := func(ctx context.Context) (check.Results, error) { return v.check(ctx, options) }
	return await(d, "Running every rewrite", run, func(results check.Results) error {
		if len(results) == 0 {
			return errors.New("no rule of the model rewrites this function, so there is nothing to run")
		}
		d.adopt(v, results)
		worstFirst := slices.Clone(results)
		slices.SortStableFunc(worstFirst, func(a, b check.Result) int { return int(b.Verdict) - int(a.Verdict) })
		page := explain.Page{Title: "Each rewrite, run before and after", Footer: "finding nothing is no proof"}
		for _, result := range worstFirst {
			page.Entries = explain.AppendSection(page.Entries, v.CheckResult(result.Step))
		}
		d.openPage(page)
		return nil
	})
}
