package debugger_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"foldstep/engine/debugger"
	"foldstep/engine/debugger/debuggertest"
	"foldstep/engine/explain"
	"foldstep/engine/source"
)

func opening(t *testing.T, err error) *debugger.Debugger {
	return debugger.Open(t.Context(), explain.Page{Title: "meanwhile"}, func(context.Context) (source.Source, debugger.Options, error) {
		return debuggertest.Source{debuggertest.Loops()}, debugger.Options{}, err
	})
}

func TestMovesWaitForTheSource(t *testing.T) {
	d := opening(t, nil)
	d.Do("rev next")
	if page, _ := d.Text(debugger.Overlay); page.Title != "meanwhile" || d.Busy() != "Opening" {
		t.Errorf("the page is %q, and the debugger is busy with %q", page.Title, d.Busy())
	}
	d.Settle()
	if !strings.Contains(state(d), "at loops 2.") || d.Close() != nil {
		t.Error(state(d))
	}
}

func TestASourceThatDoesNotOpenEndsTheSession(t *testing.T) {
	refusal := errors.New("clang refuses it")
	d := opening(t, refusal)
	d.Do("next")
	d.Settle()
	if err := d.Close(); !d.UIRequests.Quit || !errors.Is(err, refusal) {
		t.Errorf("quits: %v, with %v", d.UIRequests.Quit, err)
	}
}

func TestCancellingTheOpeningQuits(t *testing.T) {
	d := opening(t, nil)
	line, _ := d.Bound("esc")
	d.Do(line)
	d.Settle()
	if !d.UIRequests.Quit {
		t.Error("the debugger stays, with nothing to show")
	}
}
