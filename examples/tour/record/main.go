// Record makes the recorded demos, by playing their scripts in a real debugger. It needs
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
	// A C file is compiled under its bare name, so that the recording holds no path.
	if err := os.Chdir("tour"); err != nil {
		log.Fatal(err)
	}
	for _, d := range demos {
		if err := d.record(context.Background()); err != nil {
			log.Fatal(err)
		}
	}
}

func (d demo) record(ctx context.Context) error {
	source, err := openMedley(ctx, d.file, d.examples...)
	if err != nil {
		return err
	}
	const draft = "tour.draft"
	file, err := os.Create(draft)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	writer := recording.NewWriter(ctx, file, source, recording.Header{Foldstep: "tour", Input: d.file})
	if err := cmp.Or(play(ctx, source, d.script, &pacer{Writer: writer}), writer.Close()); err != nil {
		return err
	}
	return os.Rename(draft, d.name+".fstep")
}

func play(ctx context.Context, source *medley, script []part, clock *pacer) error {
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
