package recording

import (
	"foldstep/engine/inside"
	"foldstep/engine/trace"
)

// The structs in this file are the form on disk of what was seen inside LLVM.

type diskCallStep struct {
	Function string     `json:"function,omitzero"`
	Answer   string     `json:"answer,omitzero"`
	Refuses  bool       `json:"refuses,omitzero"`
	Source   diskOrigin `json:"source,omitzero"`
	Place    diskOrigin `json:"place,omitzero"`
	Weight   int        `json:"weight,omitzero"`
	Decision int        `json:"decision,omitzero"`
	Number   int        `json:"number,omitzero"`
	Forcible bool       `json:"forcible,omitzero"`
	Forced   bool       `json:"forced,omitzero"`
	Decisive bool       `json:"decisive,omitzero"`
}

func packCallStep(c *trace.Call) *diskCallStep {
	if c == nil {
		return nil
	}
	return &diskCallStep{
		Function: c.Function, Answer: c.Answer, Refuses: c.Refuses, Source: diskOrigin(c.Source), Place: diskOrigin(c.Place),
		Weight: c.Weight, Decision: c.Decision, Number: c.Number, Forcible: c.Forcible, Forced: c.Forced, Decisive: c.Decisive,
	}
}

func (c *diskCallStep) unpack() *trace.Call {
	if c == nil {
		return nil
	}
	return &trace.Call{
		Function: c.Function, Answer: c.Answer, Refuses: c.Refuses, Source: trace.Origin(c.Source), Place: trace.Origin(c.Place),
		Weight: c.Weight, Decision: c.Decision, Number: c.Number, Forcible: c.Forcible, Forced: c.Forced, Decisive: c.Decisive,
	}
}

type diskValue struct {
	Kind       inside.Kind `json:"kind,omitzero"`
	Text       string      `json:"text,omitzero"`
	Definition string      `json:"definition,omitzero"`
	Number     int64       `json:"number,omitzero"`
	Scalable   bool        `json:"scalable,omitzero"`
	Origin     diskOrigin  `json:"origin,omitzero"`
	Parts      []diskValue `json:"parts,omitzero"`
}

func packValue(v inside.Value) diskValue {
	return diskValue{
		Kind: v.Kind, Text: v.Text, Definition: v.Definition, Number: v.Number, Scalable: v.Scalable,
		Origin: diskOrigin(v.Origin), Parts: each(v.Parts, packValue),
	}
}

func (v diskValue) unpack() inside.Value {
	return inside.Value{
		Kind: v.Kind, Text: v.Text, Definition: v.Definition, Number: v.Number, Scalable: v.Scalable,
		Origin: trace.Origin(v.Origin), Parts: each(v.Parts, diskValue.unpack),
	}
}

type diskSwitch struct {
	Name  string    `json:"name,omitzero"`
	Value diskValue `json:"value,omitzero"`
	Help  string    `json:"help,omitzero"`
}

type diskCall struct {
	Number    int         `json:"number,omitzero"`
	Function  string      `json:"function,omitzero"`
	Source    diskOrigin  `json:"source,omitzero"`
	Arguments []diskValue `json:"arguments,omitzero"`
	Answer    diskValue   `json:"answer,omitzero"`
	Forced    bool        `json:"forced,omitzero"`
	Switch    *diskSwitch `json:"switch,omitzero"`
	Calls     []diskCall  `json:"calls,omitzero"`
	Cut       bool        `json:"cut,omitzero"`
}

func packCall(c *inside.Call) diskCall {
	packed := diskCall{
		Number: c.Number, Function: c.Function, Source: diskOrigin(c.Source), Arguments: each(c.Arguments, packValue),
		Answer: packValue(c.Answer), Forced: c.Forced, Calls: each(c.Calls, packCall), Cut: c.Cut,
	}
	if s := c.Switch; s != nil {
		packed.Switch = &diskSwitch{Name: s.Name, Value: packValue(s.Value), Help: s.Help}
	}
	return packed
}

func (c diskCall) unpack() *inside.Call {
	call := &inside.Call{
		Number: c.Number, Function: c.Function, Source: trace.Origin(c.Source), Arguments: each(c.Arguments, diskValue.unpack),
		Answer: c.Answer.unpack(), Forced: c.Forced, Calls: each(c.Calls, diskCall.unpack), Cut: c.Cut,
	}
	if s := c.Switch; s != nil {
		call.Switch = &inside.Switch{Name: s.Name, Value: s.Value.unpack(), Help: s.Help}
	}
	return call
}

type diskDecision struct {
	Number   int             `json:"number,omitzero"`
	Run      int             `json:"run,omitzero"`
	Activity inside.Activity `json:"activity,omitzero"`
	Combine  int             `json:"combine,omitzero"`
	Graph    int             `json:"graph,omitzero"`
	Phase    string          `json:"phase,omitzero"`
	Subject  diskValue       `json:"subject,omitzero"`
	Call     diskCall        `json:"call,omitzero"`
}

func packDecision(d inside.Decision) diskDecision {
	return diskDecision{
		Number: d.Number, Run: d.Run, Activity: d.Activity, Combine: d.Combine, Graph: d.Graph, Phase: d.Phase,
		Subject: packValue(d.Subject), Call: packCall(d.Call),
	}
}

func (d diskDecision) unpack() inside.Decision {
	return inside.Decision{
		Number: d.Number, Run: d.Run, Activity: d.Activity, Combine: d.Combine, Graph: d.Graph, Phase: d.Phase,
		Subject: d.Subject.unpack(), Call: d.Call.unpack(),
	}
}

type diskChange struct {
	By     string    `json:"by,omitzero"`
	Before diskValue `json:"before,omitzero"`
	After  diskValue `json:"after,omitzero"`
	Run    int       `json:"run,omitzero"`
	Graph  int       `json:"graph,omitzero"`
	Phase  string    `json:"phase,omitzero"`
}

func packChange(c inside.Change) diskChange {
	return diskChange{By: c.By, Before: packValue(c.Before), After: packValue(c.After), Run: c.Run, Graph: c.Graph, Phase: c.Phase}
}

func (c diskChange) unpack() inside.Change {
	return inside.Change{By: c.By, Before: c.Before.unpack(), After: c.After.unpack(), Run: c.Run, Graph: c.Graph, Phase: c.Phase}
}
