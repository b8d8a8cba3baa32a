package recording

import (
	"foldstep/engine/snapshot"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// diskSnapshots names its listings by their numbers among those of the stages.
type diskSnapshots struct {
	Settings   diskSettings               `json:"settings,omitzero"`
	Attributes map[string]string          `json:"attributes,omitzero"`
	ForSize    bool                       `json:"forSize,omitzero"`
	Code       []diskPoint                `json:"code,omitzero"`
	LoopFacts  map[string][]diskLoopFacts `json:"loopFacts,omitzero"`
	Remarks    map[string][]diskRemark    `json:"remarks,omitzero"`
	Loops      []diskLoop                 `json:"loops,omitzero"`
}

type diskPoint struct {
	Pass    string `json:"pass"`
	After   bool   `json:"after,omitzero"`
	Listing int    `json:"listing"`
}

func packSnapshots(set *snapshot.Set, listings *table[trace.Listing]) *diskSnapshots {
	return &diskSnapshots{
		Settings: diskSettings(set.Settings), Attributes: set.Attributes, ForSize: set.ForSize,
		Code: each(set.Points(), func(at snapshot.Point) diskPoint {
			return diskPoint{Pass: at.Pass, After: at.After, Listing: listings.number(set.Code[at])}
		}),
		LoopFacts: eachValue(set.LoopFacts, func(facts []snapshot.LoopFacts) []diskLoopFacts { return each(facts, packLoopFacts) }),
		Remarks:   eachValue(set.Remarks, func(remarks []trace.Remark) []diskRemark { return each(remarks, packRemark) }),
		Loops:     each(set.Loops, packLoop),
	}
}

func (d *diskSnapshots) unpack(function string, listings []*trace.Listing) (set *snapshot.Set, ok bool) {
	set = &snapshot.Set{
		Function: function, Settings: target.Settings(d.Settings), Attributes: d.Attributes, ForSize: d.ForSize,
		Code:      map[snapshot.Point]*trace.Listing{},
		LoopFacts: eachValue(d.LoopFacts, func(facts []diskLoopFacts) []snapshot.LoopFacts { return each(facts, diskLoopFacts.unpack) }),
		Remarks:   eachValue(d.Remarks, func(remarks []diskRemark) []trace.Remark { return each(remarks, diskRemark.unpack) }),
		Loops:     each(d.Loops, diskLoop.unpack),
	}
	for _, at := range d.Code {
		code, _ := numbered(listings, at.Listing)
		if code == nil {
			return nil, false
		}
		set.Code[snapshot.Point{Pass: at.Pass, After: at.After}] = code
	}
	return set, true
}

type diskLoopFacts struct {
	Header    int            `json:"header"`
	Location  string         `json:"location,omitzero"`
	Places    []diskOrigin   `json:"places,omitzero"`
	Column    int            `json:"column,omitzero"`
	Marked    bool           `json:"marked,omitzero"`
	Hints     map[string]int `json:"hints,omitzero"`
	CountBits int            `json:"countBits,omitzero"`
	MostTrips int            `json:"mostTrips,omitzero"`
	Multiple  int            `json:"multiple,omitzero"`
	Accesses  []diskAccess   `json:"accesses,omitzero"`
}

type diskAccess struct {
	Stride      int  `json:"stride,omitzero"`
	Even        bool `json:"even,omitzero"`
	Fixed       bool `json:"fixed,omitzero"`
	Provisional bool `json:"provisional,omitzero"`
	Group       int  `json:"group,omitzero"`
	Offset      int  `json:"offset,omitzero"`
	Step        int  `json:"step,omitzero"`
	Entangled   bool `json:"entangled,omitzero"`
	Overlaps    bool `json:"overlaps,omitzero"`
}

func packLoopFacts(f snapshot.LoopFacts) diskLoopFacts {
	return diskLoopFacts{
		Header: f.Header, Location: f.Location, Column: f.Column, Marked: f.Marked, Hints: f.Hints,
		CountBits: f.CountBits, MostTrips: f.MostTrips, Multiple: f.Multiple,
		Places:   each(f.Places, func(o trace.Origin) diskOrigin { return diskOrigin(o) }),
		Accesses: each(f.Accesses, func(a snapshot.Access) diskAccess { return diskAccess(a) }),
	}
}

func (f diskLoopFacts) unpack() snapshot.LoopFacts {
	return snapshot.LoopFacts{
		Header: f.Header, Location: f.Location, Column: f.Column, Marked: f.Marked, Hints: f.Hints,
		CountBits: f.CountBits, MostTrips: f.MostTrips, Multiple: f.Multiple,
		Places:   each(f.Places, func(o diskOrigin) trace.Origin { return trace.Origin(o) }),
		Accesses: each(f.Accesses, func(a diskAccess) snapshot.Access { return snapshot.Access(a) }),
	}
}
