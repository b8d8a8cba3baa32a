package recording_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"foldstep/engine"
	"foldstep/engine/debugger"
	"foldstep/engine/explain"
	"foldstep/engine/rule"
	"foldstep/engine/rules/ruletest"
	"foldstep/engine/seeded"
	"foldstep/engine/source"
	"foldstep/examples"
	"foldstep/loader/problem"
	"foldstep/loader/recording"
	"foldstep/tui/report"
)

// A disk keeps each write apart, and is full after room bytes unless that is 0.
type disk struct {
	writes [][]byte
	room   int
}

func (d *disk) bytes() []byte { return slices.Concat(d.writes...) }
func (d *disk) Close() error  { return nil }

func (d *disk) Write(data []byte) (int, error) {
	if left := d.room - len(d.bytes()); d.room > 0 && len(data) > left {
		d.writes = append(d.writes, slices.Clone(data[:left]))
		return left, syscall.ENOSPC
	}
	d.writes = append(d.writes, slices.Clone(data))
	return len(data), nil
}

func inputs(t testing.TB) (files []*ruletest.File) {
	for _, example := range examples.All() {
		if !recording.Looks(example.Data) {
			files = append(files, ruletest.Open(t, example.File, string(example.Data)))
		}
	}
	return files
}

func manyFunctions(t testing.TB) *ruletest.File {
	return ruletest.Glob(t, "../../engine/rules/rvv/testdata/moves.mir")[0]
}

// record writes each trace, and a move after it.
func record(file *ruletest.File, to *disk) (err error) {
	w := recording.NewWriter(context.Background(), to, file.Source, recording.Header{Input: file.Path})
	for i, traced := range file.Traces {
		err = errors.Join(err, w.Opened(source.Variant{}, traced), w.Moved(debugger.Move{At: time.Duration(i) * time.Second, Command: "next"}))
	}
	return errors.Join(err, w.Close())
}

func recorded(t testing.TB, file *ruletest.File) *disk {
	var d disk
	if err := record(file, &d); err != nil {
		t.Fatal(err)
	}
	return &d
}

func unpacked(t testing.TB, data []byte) string {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// packed makes a record of each two lines.
func packed(text string) []byte {
	var file bytes.Buffer
	packer := gzip.NewWriter(nil)
	for lines := range slices.Chunk(slices.Collect(strings.Lines(text)), 2) {
		packer.Reset(&file)
		_, _ = packer.Write([]byte(strings.Join(lines, "")))
		_ = packer.Close()
	}
	return file.Bytes()
}

func TestTracesAndWhatIfsComeBackTheSame(t *testing.T) {
	fork := source.Variant{WhatIf: rule.WhatIf{With: []string{rule.Next}, Without: []string{rule.LookThroughCopies}}}
	for _, file := range inputs(t) {
		r, err := recording.Open("s.fstep", recorded(t, file).bytes())
		if err != nil || r.Cut != "" || len(r.Moves) != len(file.Traces) {
			t.Fatalf("%s: %v, %+v", file.Path, err, r)
		}
		for _, f := range file.Source.Functions() {
			for _, v := range []source.Variant{{}, fork} {
				want, _ := engine.Trace(t.Context(), file.Source, f.Name, v)
				got, err := engine.Trace(t.Context(), r.Source(), f.Name, v)
				if err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%s in %s, %q: differs (%v)", f.Name, file.Path, v, err)
				}
			}
		}
	}
}

func TestACutKeepsEveryWholeRecord(t *testing.T) {
	d := recorded(t, manyFunctions(t))
	data := d.bytes()
	seeded.Check(t, func(rt *rapid.T) {
		cut, traces, moves, size := rapid.IntRange(0, len(data)-1).Draw(rt, "cut"), 0, 0, 0
		for _, write := range d.writes {
			size += len(write)
			if size <= cut {
				traces += strings.Count(unpacked(t, write), `{"record":"trace"`)
				moves += strings.Count(unpacked(t, write), `{"record":"move"`)
			}
		}
		r, err := recording.Open("s.fstep", data[:cut])
		if traces == 0 {
			if p, ok := errors.AsType[*source.Failure](err); !ok || !strings.Contains(p.Cause, "before its first whole") {
				rt.Fatalf("got %v", err)
			}
			return
		}
		if err != nil || len(r.Functions()) != traces || len(r.Moves) != moves || !strings.Contains(r.Cut, "cut short") {
			rt.Fatalf("got %v and %+v, want %d traces and %d moves", err, r, traces, moves)
		}
		if _, err := r.Recorded(r.Functions()[traces-1].Name, source.Variant{}); err != nil {
			rt.Fatal(err)
		}
	})
}

func TestAFullDiskIsReportedOnBothSides(t *testing.T) {
	file := manyFunctions(t)
	d := disk{room: len(recorded(t, file).bytes()) / 2}
	if err := record(file, &d); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v", err)
	}
	if r, err := recording.Open("s.fstep", d.bytes()); err != nil || r.Cut == "" || len(r.Functions()) == 0 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAFlippedBitIsNoticed(t *testing.T) {
	d := recorded(t, manyFunctions(t))
	last := d.writes[len(d.writes)-3]
	last[len(last)/2] ^= 1
	if r, err := recording.Open("s.fstep", d.bytes()); err != nil || r.Cut == "" || len(r.Functions()) != len(manyFunctions(t).Traces)-1 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestWhatIsNotReadIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"record":"foldstep","version":99}` + "\n{\"future\":1}\n": "is in format 99",
		"define void @f()\n": "is not a recording",
	} {
		if _, err := recording.Open("s.fstep", packed(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARecordPastTheLimitIsRefused(t *testing.T) {
	var bomb bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&bomb, gzip.BestSpeed)
	_, _ = packer.Write([]byte(`{"record":"foldstep","version":1}` + "\n"))
	for blank, size := make([]byte, 1<<20), 0; size < recording.MaxRecord; size += len(blank) {
		_, _ = packer.Write(blank)
	}
	_ = packer.Close()
	if _, err := recording.Open("s.fstep", bomb.Bytes()); err == nil || !strings.Contains(err.Error(), "limit of 512 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestNoFileIsOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.fstep")
	if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := recording.Create(t.Context(), path, manyFunctions(t).Source, recording.Header{})
	if kept, _ := os.ReadFile(path); err == nil || string(kept) != "mine" {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}

func TestTheHomeFolderStaysOut(t *testing.T) {
	t.Setenv("HOME", "/users/zoë")
	text := manyFunctions(t).Text + "# /users/zoë/src/a.c, \"/users/zo\\C3\\AB\", /users/zoë2\n"
	got := unpacked(t, recorded(t, ruletest.Open(t, "/users/zoë/in.mir", text)).bytes())
	if strings.Count(got, "/users") != 1 || !strings.Contains(got, `# ~/src/a.c, \"~\", /users/zoë2`) {
		t.Errorf("got %s", got)
	}
}

// drive fails if a file gives anything but reports or problems.
func drive(t interface{ Fatal(...any) }, data []byte) {
	r, err := recording.Open("s.fstep", data)
	if err != nil {
		return
	}
	for _, f := range r.Functions() {
		for _, v := range []source.Variant{r.Header.Variant, {WhatIf: rule.WhatIf{With: []string{rule.Next}}}} {
			traced, err := engine.Trace(context.Background(), r.Source(), f.Name, v)
			if _, ok := errors.AsType[*problem.Problem](err); ok {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			report.Write(report.WriteDocument(io.Discard, explain.Document{}), explain.New(traced, nil).Report(explain.Filter{All: true}))
		}
	}
}

func TestShuffledFieldsNeverFault(t *testing.T) {
	text := unpacked(t, recorded(t, manyFunctions(t)).bytes())
	seeded.Check(t, func(t *rapid.T) {
		fields := strings.SplitAfter(text, ",")
		place := rapid.IntRange(0, len(fields)-1)
		for range rapid.IntRange(1, 30).Draw(t, "changes") {
			if to, from := place.Draw(t, "to"), fields[place.Draw(t, "from")]; !strings.ContainsAny(fields[to]+from, "{}[]\n") {
				fields[to] = from
			}
		}
		drive(t, packed(strings.Join(fields, "")))
	})
}

// FuzzOpen mutates the unpacked text, since a checksum would stop anything else at the door.
func FuzzOpen(f *testing.F) {
	for _, file := range inputs(f) {
		f.Add(unpacked(f, recorded(f, file).bytes()))
	}
	f.Fuzz(func(t *testing.T, text string) {
		drive(t, packed(text))
		drive(t, []byte(text))
	})
}
