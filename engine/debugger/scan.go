package debugger

import (
	"context"
	"slices"
	"time"

	"foldstep/engine"
	"foldstep/engine/explain"
	"foldstep/engine/source"
)

// continueScan fills in the list of functions while the user looks at it, a few
// to a job. It goes through them twice: to trace them, and then to check those
// that were rewritten.
func (d *Debugger) continueScan() {
	const jobTime, longestBatch = 60 * time.Millisecond, 256
	src, options, rows := d.source, d.options, d.list.rows
	d.list.scanning = d.list.scanned < 2*len(rows) && len(rows) > 1 && d.ctx.Err() == nil
	if !d.list.scanning {
		return
	}
	first, checking := d.list.scanned%len(rows), d.list.scanned >= len(rows)
	batch := slices.Clone(head(rows[first:], longestBatch))
	d.work.add(func() func() {
		done := 0
		for began := time.Now(); done < len(batch) && (done == 0 || time.Since(began) < jobTime); done++ {
			if f := &batch[done]; checking {
				f.Unsound = f.Tally.Applied > 0 && isUnsound(d.ctx, src, f.Name, options)
			} else {
				f.Digest, f.Err = digest(d.ctx, src, f.Name, options.Variant)
				f.Traced = true
			}
		}
		return func() {
			if reloaded := len(d.list.rows) == 0 || &d.list.rows[0] != &rows[0]; reloaded {
				return
			}
			for i, f := range batch[:done] {
				f.Unsound = f.Unsound || rows[first+i].Unsound
				rows[first+i] = f
			}
			d.list.scanned += done
			d.selectMostTelling(batch[:done])
			d.continueScan()
		}
	})
}

func digest(ctx context.Context, src source.Source, function string, variant source.Variant) (explain.Digest, error) {
	t, err := engine.Trace(ctx, src, function, variant)
	if err != nil {
		return explain.Digest{}, err
	}
	return explain.New(t, src).Digest(), nil
}

// selectMostTelling moves the selection to a function that has more to tell than the selected one.
func (d *Debugger) selectMostTelling(batch []Function) {
	if !d.followsResults() || d.view != nil {
		return
	}
	best := slices.MaxFunc(batch, func(a, b Function) int { return interest(a) - interest(b) })
	if selected := d.list.rows[d.selected]; selected.Traced && interest(best) > interest(selected) {
		d.enqueue("select " + best.Name)
	}
}

// followsResults reports whether the debugger may still move by itself to what it finds.
func (d *Debugger) followsResults() bool { return !d.userMoved && d.player == nil }

func interest(f Function) int {
	switch {
	case f.Unsound:
		return 3
	case f.Tally.Rejected > 0:
		return 2
	}
	return min(1, f.Tally.Applied+len(f.Loops))
}
