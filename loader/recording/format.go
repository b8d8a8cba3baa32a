// Package recording reads and writes recordings. docs/recordings.md describes the format.
package recording

import (
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Version is the format that is written, and the newest that is read.
const Version = 1

// Extension ends the name of a recording.
const Extension = ".fstep"

// The limits on what a recording unpacks to, in bytes.
const (
	MaxRecord   = 512 << 20
	MaxUnpacked = 2 << 30
)

// A record is a gzip member that holds two lines of JSON: this head, and a body.
type head struct {
	Record   string `json:"record"`
	Version  int    `json:"version,omitzero"`
	Function string `json:"function,omitzero"`
	Variant  string `json:"variant,omitzero"`
}

// The kinds of record.
const (
	headerRecord   = "foldstep"
	documentRecord = "document"
	stagesRecord   = "stages"
	traceRecord    = "trace"
	moveRecord     = "move"
	endRecord      = "end"
)

// Header says what was recorded.
type Header struct {
	Foldstep  string            `json:"foldstep"` // the release that made it
	Input     string            `json:"input"`
	Variant   source.Variant    `json:"variant"` // the what-if that the flags asked for
	Functions []source.Function `json:"functions"`
	Compiler  *compiler         `json:"compiler,omitzero"` // if LLVM was watched
}

type compiler struct {
	Tools      []string `json:"tools"`
	SourceName string   `json:"sourceName"`
	Source     []string `json:"source"`
}

type move struct {
	Milliseconds int64  `json:"ms"`
	Command      string `json:"command"`
}

func traceHead(function string, v source.Variant) head {
	return head{Record: traceRecord, Function: function, Variant: v.String()}
}

// stagesHead leaves out the part of a variant that only bends the model.
func stagesHead(function string, v source.Variant) head {
	v.WhatIf, v.ByInstruction = rule.WhatIf{}, false
	return head{Record: stagesRecord, Function: function, Variant: v.String()}
}

// A table numbers shared things from 1, so that each is written once. nil is 0.
type table[T any] struct {
	items   []*T
	numbers map[*T]int
}

func (t *table[T]) number(item *T) int {
	if item != nil && t.numbers[item] == 0 {
		if t.numbers == nil {
			t.numbers = map[*T]int{}
		}
		t.items = append(t.items, item)
		t.numbers[item] = len(t.items)
	}
	return t.numbers[item]
}

// numbered is the inverse of number. ok is false if there is no such item.
func numbered[T any](items []*T, number int) (item *T, ok bool) {
	if number < 1 || number > len(items) {
		return nil, number == 0
	}
	return items[number-1], items[number-1] != nil
}

func wholeLines(lines []*trace.Line) bool {
	for _, line := range lines {
		if line == nil || line.Slot > trace.ElseSlot {
			return false
		}
	}
	return true
}
