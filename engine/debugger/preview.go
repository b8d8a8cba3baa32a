package debugger

import (
	"context"

	"foldstep/engine/explain"
)

// A preview is the selected function's trace on its way. No move waits for it.
type preview struct {
	id       traceID
	cancel   context.CancelFunc
	done     chan struct{}
	result   loaded // to be read once done is closed
	finished bool
}

func (p *preview) pending() bool { return p != nil && !p.finished }

func (p *preview) abandon() {
	if p.pending() {
		p.cancel()
		p.finished = true
	}
}

func (p *preview) wait(ctx context.Context) loaded {
	select {
	case <-p.done:
		return p.result
	case <-ctx.Done():
		return loaded{err: ctx.Err()}
	}
}

func (d *Debugger) selectedID() traceID {
	return traceID{d.selectedName(), d.options.Variant.String()}
}

// inView is the open trace, or else the selected function's if it is at hand.
func (d *Debugger) inView() *view {
	if d.view != nil {
		return d.view
	}
	return d.views.find(d.selectedID())
}

func (d *Debugger) startPreview() {
	id := d.selectedID()
	if d.preview.pending() && d.preview.id == id {
		return
	}
	d.preview.abandon()
	if v := d.views.find(id); v != nil {
		d.keep(v)
		return
	}
	ctx, cancel := context.WithCancel(d.ctx)
	p := &preview{id: id, cancel: cancel, done: make(chan struct{})}
	d.preview = p
	src, variant := d.source, d.options.Variant
	d.work.add(func() func() {
		p.result.view, p.result.err = loadView(ctx, src, id.function, variant)
		close(p.done)
		return func() { d.finishPreview(p) }
	})
}

func (d *Debugger) finishPreview(p *preview) {
	if !p.pending() {
		return
	}
	p.abandon()
	d.work.report("")
	if p.result.err != nil {
		d.list.setResult(p.id.function, explain.Digest{}, p.result.err)
		return
	}
	d.keep(p.result.view)
}
