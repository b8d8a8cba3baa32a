package recording

import (
	"foldstep/engine/inside"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

type diskVariant struct {
	Waivers       []diskWaiver `json:"waivers,omitzero"`
	With          []string     `json:"with,omitzero"`
	Without       []string     `json:"without,omitzero"`
	ByInstruction bool         `json:"byInstruction,omitzero"`
	SkipPasses    []string     `json:"skipPasses,omitzero"`
	SkipCombines  []int        `json:"skipCombines,omitzero"`
	Flags         []string     `json:"flags,omitzero"`
	Pragmas       []diskPragma `json:"pragmas,omitzero"`
	Features      []string     `json:"features,omitzero"`
	DropFlags     []string     `json:"dropFlags,omitzero"`
	Module        *diskModule  `json:"module,omitzero"`
	Inside        diskPlace    `json:"inside,omitzero"`
	Forced        []diskForce  `json:"forced,omitzero"`
}

type diskWaiver struct {
	Rule  string `json:"rule,omitzero"`
	Guard string `json:"guard,omitzero"`
	Step  int    `json:"step,omitzero"`
}

type diskPragma struct {
	Line int    `json:"line,omitzero"`
	Text string `json:"text,omitzero"`
}

type diskModule struct {
	Entry    source.Entry `json:"entry,omitzero"`
	Text     string       `json:"text,omitzero"`
	Title    string       `json:"title,omitzero"`
	Checksum uint32       `json:"checksum,omitzero"`
}

type diskPlace struct {
	Pass       string     `json:"pass,omitzero"`
	Run        int        `json:"run,omitzero"`
	OneCombine bool       `json:"oneCombine,omitzero"`
	Combine    int        `json:"combine,omitzero"`
	Graph      int        `json:"graph,omitzero"`
	Phase      string     `json:"phase,omitzero"`
	Line       diskOrigin `json:"line,omitzero"`
	Subject    string     `json:"subject,omitzero"`
}

func packPlace(p inside.Place) diskPlace {
	return diskPlace{
		Pass: p.Pass, Run: p.Run, OneCombine: p.OneCombine, Combine: p.Combine, Graph: p.Graph, Phase: p.Phase,
		Line: diskOrigin(p.Line), Subject: p.Subject,
	}
}

func (p diskPlace) unpack() inside.Place {
	return inside.Place{
		Pass: p.Pass, Run: p.Run, OneCombine: p.OneCombine, Combine: p.Combine, Graph: p.Graph, Phase: p.Phase,
		Line: trace.Origin(p.Line), Subject: p.Subject,
	}
}

type diskForce struct {
	Decision int    `json:"decision,omitzero"`
	Call     int    `json:"call,omitzero"`
	Function string `json:"function,omitzero"`
}

func packVariant(v source.Variant) diskVariant {
	return diskVariant{
		Waivers: each(v.Waivers, func(w rule.Waiver) diskWaiver { return diskWaiver(w) }),
		With:    v.With, Without: v.Without, ByInstruction: v.ByInstruction,
		SkipPasses: v.SkipPasses, SkipCombines: v.SkipCombines, Flags: v.Flags,
		Pragmas:  each(v.Pragmas, func(p source.Pragma) diskPragma { return diskPragma(p) }),
		Features: v.Features, DropFlags: v.DropFlags, Module: (*diskModule)(v.Module),
		Inside: packPlace(v.Inside), Forced: each(v.Forced, func(f inside.Force) diskForce { return diskForce(f) }),
	}
}

func (v diskVariant) unpack() source.Variant {
	waivers := each(v.Waivers, func(w diskWaiver) rule.Waiver { return rule.Waiver(w) })
	return source.Variant{
		WhatIf:        rule.WhatIf{Waivers: waivers, With: v.With, Without: v.Without},
		ByInstruction: v.ByInstruction,
		SkipPasses:    v.SkipPasses, SkipCombines: v.SkipCombines, Flags: v.Flags,
		Pragmas:  each(v.Pragmas, func(p diskPragma) source.Pragma { return source.Pragma(p) }),
		Features: v.Features, DropFlags: v.DropFlags, Module: (*source.Module)(v.Module),
		Inside: v.Inside.unpack(), Forced: each(v.Forced, func(f diskForce) inside.Force { return inside.Force(f) }),
	}
}
