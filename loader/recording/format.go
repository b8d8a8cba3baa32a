// Package recording reads and writes recordings. docs/recordings.md describes the format.
package recording

import (
	"foldstep/engine/cause"
	"foldstep/engine/rule"
	"foldstep/engine/source"
)

// Version is the format that is written, and the newest that is read.
const Version = 2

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
	Question string `json:"question,omitzero"`
}

// The kinds of record.
const (
	headerRecord   = "foldstep"
	documentRecord = "document"
	stagesRecord   = "stages"
	traceRecord    = "trace"
	causesRecord   = "causes"
	moveRecord     = "move"
	endRecord      = "end"
)

type move struct {
	Milliseconds int64  `json:"ms"`
	Command      string `json:"command"`
}

func traceHead(function string, v source.Variant) head {
	return head{Record: traceRecord, Function: function, Variant: v.String()}
}

func causesHead(function string, v source.Variant, goal cause.Goal) head {
	return head{Record: causesRecord, Function: function, Variant: v.OfCompiler().String(), Question: goal.String()}
}

// stagesHead leaves out the part of a variant that changes only the model.
func stagesHead(function string, v source.Variant) head {
	v.WhatIf, v.ByInstruction = rule.WhatIf{}, false
	return head{Record: stagesRecord, Function: function, Variant: v.String()}
}
