package recording

import (
	"slices"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// The structs in this file are the form on disk of instruction selection.

type diskGraph struct {
	Block  string      `json:"block,omitzero"`
	Phases []diskPhase `json:"phases,omitzero"`
	Note   string      `json:"note,omitzero"`
}

func packGraph(g source.Graph) diskGraph {
	return diskGraph{Block: g.Block, Phases: each(g.Phases, packPhase), Note: g.Note}
}

func (g diskGraph) unpack() source.Graph {
	return source.Graph{Block: g.Block, Phases: each(g.Phases, diskPhase.unpack), Note: g.Note}
}

func (g diskGraph) malformed() bool { return slices.ContainsFunc(g.Phases, diskPhase.malformed) }

type diskPhase struct {
	Name    string       `json:"name,omitzero"`
	Code    *diskListing `json:"code,omitzero"`
	Edits   []diskEdit   `json:"edits,omitzero"`
	Lowered []diskChange `json:"lowered,omitzero"`
	Visits  []diskVisit  `json:"attempts,omitzero"`
}

func packPhase(p source.Phase) diskPhase {
	return diskPhase{
		Name: p.Name, Code: packListing(p.Code), Edits: each(p.Edits, packEdit), Visits: each(p.Visits, packVisit),
		Lowered: each(p.Lowered, packChange),
	}
}

func (p diskPhase) unpack() source.Phase {
	return source.Phase{
		Name: p.Name, Code: p.Code.unpack(), Edits: each(p.Edits, diskEdit.unpack), Visits: each(p.Visits, diskVisit.unpack),
		Lowered: each(p.Lowered, diskChange.unpack),
	}
}

func (p diskPhase) malformed() bool {
	return p.Code.malformed() || slices.ContainsFunc(p.Edits, diskEdit.malformed) ||
		slices.ContainsFunc(p.Visits, func(v diskVisit) bool { return slices.ContainsFunc(v.Edits, diskEdit.malformed) })
}

type diskVisit struct {
	Number   int        `json:"number,omitzero"`
	Node     string     `json:"node,omitzero"`
	At       trace.Key  `json:"at,omitzero"`
	Changed  bool       `json:"changed,omitzero"`
	Skipped  bool       `json:"skipped,omitzero"`
	Modelled bool       `json:"modelled,omitzero"`
	By       string     `json:"by,omitzero"`
	Edits    []diskEdit `json:"edits,omitzero"`
}

func packVisit(v source.Visit) diskVisit {
	return diskVisit{
		Number: v.Number, Node: v.Node, At: v.At, Changed: v.Changed, Skipped: v.Skipped, Modelled: v.Modelled,
		By: v.By, Edits: each(v.Edits, packEdit),
	}
}

func (v diskVisit) unpack() source.Visit {
	return source.Visit{
		Number: v.Number, Node: v.Node, At: v.At, Changed: v.Changed, Skipped: v.Skipped, Modelled: v.Modelled,
		By: v.By, Edits: each(v.Edits, diskEdit.unpack),
	}
}
