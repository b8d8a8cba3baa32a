package debugger

import (
	"sync"
	"time"

	"foldstep/engine/cause"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Move is one thing that the user did. Running a session's moves in order, on
// the same traces, reproduces it.
type Move struct {
	At      time.Duration // since the session began
	Command string        // as it could be typed on the command line
}

// SessionRecorder is told of a session as it goes, one call at a time. If it
// returns an error the user is shown that, and the recorder is told no more.
type SessionRecorder interface {
	// Opened comes once for each trace that the user sees, before the move that led to it.
	Opened(v source.Variant, t *trace.Trace) error
	// Answered comes for each question by experiment, likewise.
	Answered(v source.Variant, a *cause.Answer) error
	Moved(m Move) error
}

// sessionLog queues the calls to the recorder. A job makes them, since writing a large trace takes time.
type sessionLog struct {
	recorder SessionRecorder
	began    time.Time
	opened   map[traceID]bool
	stopped  bool // the recorder has failed
	needsJob bool // calls were queued since the last job was started

	queueLock sync.Mutex
	queue     []func() error

	flushLock sync.Mutex // keeps the calls of two jobs in order
	err       error
}

func (s *sessionLog) start(recorder SessionRecorder) {
	s.recorder, s.began, s.opened = recorder, time.Now(), map[traceID]bool{}
}

func (s *sessionLog) isRecording() bool { return s.recorder != nil && !s.stopped }

func (s *sessionLog) addMove(command string) {
	move := Move{At: time.Since(s.began), Command: command}
	s.add(func() error { return s.recorder.Moved(move) })
}

func (s *sessionLog) addTrace(v *view) {
	if !s.opened[v.id] {
		s.opened[v.id] = true
		s.add(func() error { return s.recorder.Opened(v.variant, v.Trace) })
	}
}

func (s *sessionLog) add(record func() error) {
	if !s.isRecording() {
		return
	}
	s.queueLock.Lock()
	defer s.queueLock.Unlock()
	s.queue = append(s.queue, record)
	s.needsJob = true
}

// flush makes all the queued calls. Any goroutine may call it.
func (s *sessionLog) flush() error {
	s.flushLock.Lock()
	defer s.flushLock.Unlock()
	s.queueLock.Lock()
	queue := s.queue
	s.queue = nil
	s.queueLock.Unlock()
	for _, record := range queue {
		if s.err == nil {
			s.err = record()
		}
	}
	return s.err
}

func (d *Debugger) refreshRecording() {
	if !d.session.needsJob {
		return
	}
	d.session.needsJob = false
	d.work.add(func() func() {
		err := d.session.flush()
		return func() {
			if err != nil {
				d.session.stopped = true
				d.trouble = sentence("the recording has stopped: " + err.Error())
			}
		}
	})
}

// Recording reports whether the session is being recorded.
func (d *Debugger) Recording() bool { return d.session.isRecording() }
