package llvm

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/snapshot"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// The methods in this file make a builder a source.Details.

// Text has the function from the probe's snapshot, or else runs LLVM again up to that point.
func (b *builder) Text(ctx context.Context, at snapshot.Point, form trace.Form) (string, error) {
	stop := "-stop-before=" + at.Pass
	if at.After {
		stop = "-stop-after=" + at.Pass
	}
	module, err := b.moduleAt(ctx, stop)
	if err != nil {
		return "", err
	}
	text := module.excerpt(b.function, form)
	if text == "" {
		return "", fmt.Errorf("LLVM did not print the function under %s", stop)
	}
	return text, nil
}

func (b *builder) moduleAt(ctx context.Context, stop string) (*stoppedModule, error) {
	if text, taken := b.timeline.snapshots[stop]; taken {
		return indexModule(text), nil
	}
	return b.stopped(ctx, b.compilation, stop)
}

// A loopsRecord is what the probe says of a function's loops before a pass.
type loopsRecord struct {
	Loops      []snapshot.LoopFacts
	Attributes target.Attributes
	ForSize    bool
}

const loopsRecordPrefix = "loops-before="

func (b *builder) loopsRecord(key string) (record loopsRecord, found bool) {
	err := json.Unmarshal([]byte(b.timeline.snapshots[key]), &record)
	return record, err == nil
}

// LoopFacts is empty without the probe.
func (b *builder) LoopFacts(pass string) []snapshot.LoopFacts {
	record, _ := b.loopsRecord(loopsRecordPrefix + pass)
	for i := range record.Loops {
		facts := &record.Loops[i]
		for place := range strings.SplitSeq(facts.Location, " @[ ") {
			if origin := b.places.origin(place); origin.Line > 0 {
				facts.Places = append(facts.Places, origin)
			}
		}
	}
	return record.Loops
}

// Attributes asks the probe, and without it the user's IR and flags.
func (b *builder) Attributes() (attributes target.Attributes, forSize bool) {
	for key := range b.timeline.snapshots {
		if !strings.HasPrefix(key, loopsRecordPrefix) {
			continue
		}
		if record, found := b.loopsRecord(key); found {
			return record.Attributes, record.ForSize
		}
	}
	if module := b.module(); module != nil {
		attributes, _ = module.Attributes(b.function)
	}
	return attributes, b.settings.OptLevel == "s" || b.settings.OptLevel == "z"
}

// Origins pairs the instructions of the two listings by their opcodes.
func (b *builder) Origins(read, observed *trace.Listing) map[trace.Key]trace.Origin {
	readLines, readOpcodes := instructionsOf(read)
	observedLines, observedOpcodes := instructionsOf(observed)
	origins := make(map[trace.Key]trace.Origin, len(readLines))
	dump.Align(readOpcodes, observedOpcodes, func(i, j int) { origins[readLines[i].Key] = observedLines[j].Origin })
	return origins
}

// instructionsOf leaves out labels and debug records.
func instructionsOf(code *trace.Listing) (lines []*trace.Line, opcodes []string) {
	lines = slices.DeleteFunc(slices.Clone(code.Lines), func(line *trace.Line) bool {
		return line.Opcode == "" || hasAnyPrefix(strings.TrimSpace(line.Text), "DBG_", "#dbg_")
	})
	for _, line := range lines {
		opcode, _ := opcodeAndResults(code.Form, line.Text)
		opcodes = append(opcodes, opcode)
	}
	return lines, opcodes
}
