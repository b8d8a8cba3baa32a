package debugger

import (
	"sync"
	"time"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Move is one thing that the user did. Running a sitting's moves in order, on
// the same traces, reproduces it.
type Move struct {
	At      time.Duration // since the sitting began
	Command string        // as it could be typed on the command line
}

// SessionRecorder is told of a sitting as it goes, one call at a time. An error is shown to the user, and
// the witness is told no more.
type SessionRecorder interface {
	// Opened comes once for each trace that the user sees, before the move that led to it.
	Opened(v source.Variant, t *trace.Trace) error
	Moved(m Move) error
}

// sitting passes moves and traces on to the witness, in order, and in jobs: writing a large trace takes time.
type sitting struct {
	witness SessionRecorder
	began   time.Time
	shown   map[traceID]bool
	stopped bool

	mu      sync.Mutex
	pending []func() error

	telling sync.Mutex
	err     error
}

func (d *Debugger) tellMove(command string) {
	move := Move{At: time.Since(d.sitting.began), Command: command}
	d.tell(func() error { return d.sitting.witness.Moved(move) })
}

func (d *Debugger) tellOpened(v *view) {
	if !d.sitting.shown[v.id] {
		d.sitting.shown[v.id] = true
		d.tell(func() error { return d.sitting.witness.Opened(v.variant, v.trace) })
	}
}

func (d *Debugger) tell(news func() error) {
	if !d.Recording() {
		return
	}
	s := &d.sitting
	s.mu.Lock()
	s.pending = append(s.pending, news)
	s.mu.Unlock()
	d.work.jobs = append(d.work.jobs, func() func() {
		err := s.flush()
		return func() {
			if err != nil {
				s.stopped, d.trouble = true, sentence("the recording has stopped: "+err.Error())
			}
		}
	})
}

// flush tells the witness all that is pending. Any goroutine may call it.
func (s *sitting) flush() error {
	s.telling.Lock()
	defer s.telling.Unlock()
	s.mu.Lock()
	pending := s.pending
	s.pending = nil
	s.mu.Unlock()
	for _, news := range pending {
		if s.err == nil {
			s.err = news()
		}
	}
	return s.err
}

// Recording reports whether a witness is being told of the sitting.
func (d *Debugger) Recording() bool { return d.sitting.witness != nil && !d.sitting.stopped }
