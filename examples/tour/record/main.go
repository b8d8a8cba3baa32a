// Record makes the tour, by playing its script in a real debugger. It needs
// LLVM 22, and runs in the examples folder:
//
//	go generate ./examples
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"foldstep/engine/debugger"
	"foldstep/loader/recording"
)

// The pace of the tour.
const (
	perMove      = 500 * time.Millisecond
	perCharacter = 70 * time.Millisecond
)

func main() {
	log.SetFlags(0)
	if err := record(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func record(ctx context.Context) error {
	// The C file is compiled under its bare name, so that the recording holds no path.
	if err := os.Chdir("tour"); err != nil {
		return err
	}
	source, err := openMedley(ctx, "heap.c", "rvv-merge", "arm-live-out")
	if err != nil {
		return err
	}
	const draft = "tour.draft"
	file, err := os.Create(draft)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	writer := recording.NewWriter(ctx, file, source, recording.Header{Foldstep: "tour", Input: "heap.c"})
	if err := cmp.Or(play(ctx, source, &pacer{Writer: writer}), writer.Close()); err != nil {
		return err
	}
	return os.Rename(draft, "tour.fstep")
}

func play(ctx context.Context, source *medley, clock *pacer) error {
	d := debugger.New(ctx, source, debugger.Options{SessionRecorder: clock})
	do := func(command string, pause time.Duration) error {
		d.Do(command)
		d.Settle()
		clock.now += pause
		if message := d.Message(); message.Failed {
			return fmt.Errorf("%s: %s", command, message.Text)
		}
		return nil
	}
	for _, part := range script {
		for i, move := range part.moves {
			if err := do(move, perMove*time.Duration(min(1, len(part.moves)-1-i))); err != nil {
				return err
			}
		}
		if err := do("say "+part.caption, perCharacter*time.Duration(len(part.caption))); err != nil {
			return err
		}
	}
	return d.Close()
}

// A pacer records moves at the script's times, instead of the clock's.
type pacer struct {
	*recording.Writer
	now time.Duration
}

func (p *pacer) Moved(m debugger.Move) error {
	m.At = p.now
	return p.Writer.Moved(m)
}
