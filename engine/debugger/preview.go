package debugger

import "context"

// A preview is the selected function's trace on its way. No move waits for it.
type preview struct {
	id       traceID
	cancel   context.CancelFunc
	done     chan struct{}
	view     *view // with err, to be read once done is closed
	err      error
	finished bool
}

func (p *preview) pending() bool { return p != nil && !p.finished }

func (p *preview) abandon() {
	if p.pending() {
		p.cancel()
		p.finished = true
	}
}

func (p *preview) wait(ctx context.Context) (*view, error) {
	select {
	case <-p.done:
		return p.view, p.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (d *Debugger) selectedID() traceID {
	return traceID{d.survey.functions[d.selected].Name, d.options.Variant.String()}
}

func (d *Debugger) startPreview() {
	id := d.selectedID()
	if d.survey.preview.pending() && d.survey.preview.id == id {
		return
	}
	d.survey.preview.abandon()
	if v := d.cachedView(id); v != nil {
		d.keep(v)
		return
	}
	ctx, cancel := context.WithCancel(d.ctx)
	p, src, variant := &preview{id: id, cancel: cancel, done: make(chan struct{})}, d.source, d.options.Variant
	d.survey.preview = p
	d.work.jobs = append(d.work.jobs, func() func() {
		p.view, p.err = loadView(ctx, src, id.function, variant)
		close(p.done)
		return func() { d.finishPreview(p) }
	})
}

func (d *Debugger) finishPreview(p *preview) {
	if !p.pending() {
		return
	}
	p.abandon()
	d.Report("")
	if p.err != nil {
		d.count(p.id.function, nil, p.err)
		return
	}
	d.keep(p.view)
}
