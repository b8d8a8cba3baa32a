package debugger_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"foldstep/engine/cause"
	"foldstep/engine/debugger"
	"foldstep/engine/debugger/debuggertest"
	"foldstep/engine/seeded"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

type sessionLog struct {
	opened []string
	moves  []debugger.Move
	err    error
}

func (w *sessionLog) Opened(v source.Variant, t *trace.Trace) error {
	w.opened = append(w.opened, strings.TrimSpace(t.Function+" "+v.String()))
	return w.err
}

func (w *sessionLog) Answered(source.Variant, *cause.Answer) error { return w.err }

func (w *sessionLog) Moved(m debugger.Move) error {
	w.moves = append(w.moves, m)
	return w.err
}

var someMoves = strings.Split("next,rev next,into,out,change,rev change,refusal,rev refusal,neighbour,rev neighbour,select,why,rule,"+
	"find e,again,rev again,filter applied,filter,routine,instructions,break,watch,continue,rev continue,breakpoints,clear,waive,without,"+
	"undo,real,mark a note,unmark,marks,say hello,open,back,focus,rev focus,zoom,down,up 3,top,bottom,right,row 3,3,help,lanes,registers,set %n=3,unset,as,width,vlen 256", ",")

// withoutMessage leaves out what a move that failed, and so was not recorded, had to say.
func withoutMessage(d *debugger.Debugger) string {
	d.Inform("")
	return state(d) + d.Caption()
}

func TestReplayingTheMovesReproducesTheSession(t *testing.T) {
	sources := []source.Source{debuggertest.Module(), example(t, "rvv-merge")}
	seeded.Check(t, func(r *rapid.T) {
		src, w := rapid.SampledFrom(sources).Draw(r, "source"), &sessionLog{}
		d := start(t, src, debugger.Options{SessionRecorder: w})
		for _, move := range rapid.SliceOfN(rapid.SampledFrom(someMoves), 10, 60).Draw(r, "moves") {
			if d.Do(move); rapid.Bool().Draw(r, "waits") {
				d.Settle()
			}
		}
		d.Settle()
		replay := start(t, src, debugger.Options{Replay: w.moves})
		do(replay, fmt.Sprint("seek ", len(w.moves), "; seek 1; seek ", len(w.moves)))
		if got, want := withoutMessage(replay), withoutMessage(d); got != want {
			r.Fatalf("%v\nthe replay shows:\n%s\nthe session showed:\n%s", w.moves, got, want)
		}
	})
}

func TestTheWitnessSeesEachTraceOnce(t *testing.T) {
	w := &sessionLog{}
	do(start(t, example(t, "rvv-merge"), debugger.Options{SessionRecorder: w}), "next; waive; real; waive; theme; nonsense")
	var commands []string
	for _, move := range w.moves {
		commands = append(commands, move.Command)
	}
	if want := []string{"function brighten_dark", "next", "waive", "real", "waive"}; !slices.Equal(commands, want) {
		t.Errorf("moves %q, want %q", commands, want)
	}
	if len(w.opened) != 2 || !strings.Contains(w.opened[1], "waiving") {
		t.Errorf("opened %q", w.opened)
	}
}

func TestAFailingWitnessIsReportedAndDropped(t *testing.T) {
	w := &sessionLog{err: errors.New("the disk is full")}
	d := start(t, debuggertest.Module(), debugger.Options{SessionRecorder: w})
	if do(d, "open; next"); d.Recording() || len(w.moves) != 1 || !strings.Contains(d.Trouble(), "the disk is full") {
		t.Errorf("recording %v, moves %v, trouble %q", d.Recording(), w.moves, d.Trouble())
	}
}

var session = []debugger.Move{
	{Command: "goto 2 loops"}, {At: time.Second, Command: "next"}, {At: time.Hour, Command: "mark here"}, {At: time.Hour, Command: "quit"},
}

func TestThePlayer(t *testing.T) {
	d := start(t, debuggertest.Module(), debugger.Options{Replay: session})
	expect := func(commands string, delay time.Duration, want string) {
		t.Helper()
		do(d, commands)
		if got, _ := d.Due(); got != delay || !strings.Contains(state(d), want) {
			t.Errorf("after %q the next move is due in %v, want %v and %q:\n%s", commands, got, delay, want, state(d))
		}
	}
	expect("", time.Second, "at loops 2.")
	expect("speed", time.Second/2, "at loops 2.")
	d.PlayNext()
	expect("speed 1", 4*time.Second, "at loops 4.")
	expect("next", 0, "at loops 5.")
	expect("play", 4*time.Second, "at loops 4.")
	expect("move", 0, "★ here")
	expect("rev move; rev move", 0, "at loops 2.")
	if expect("seek 99", 0, "not a move"); d.UIRequests != (debugger.UIRequests{}) {
		t.Errorf("a recording made the debugger wish %+v", d.UIRequests)
	}
}

func TestTranscript(t *testing.T) {
	var out strings.Builder
	for text := range debugger.Transcript(t.Context(), debuggertest.Module(), debugger.Options{Replay: session}) {
		out.WriteString(text)
	}
	for _, want := range []string{"[0:01] next\n    ✗ test.predicate bb.1", "Try: merge into %best.", "[60:00] mark here", "★ here"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
	if strings.Contains(out.String(), "\x1b") {
		t.Error("an escape reached the transcript")
	}
}
