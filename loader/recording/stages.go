package recording

import (
	"errors"
	"slices"

	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/loader/document"
)

// diskStages holds each line and listing once, since most passes leave most lines alone.
type diskStages struct {
	Lines    []*diskLine       `json:"lines,omitzero"`
	Listings []numberedListing `json:"listings,omitzero"`
	Stages   []diskStage       `json:"stages"`
}

type numberedListing struct {
	Form  trace.Form `json:"form"`
	Lines []int      `json:"lines"`
}

type diskStage struct {
	Pass      string           `json:"pass"`
	Target    string           `json:"target,omitzero"`
	Document  int              `json:"document,omitzero"`
	Snapshots *diskSnapshots   `json:"snapshots,omitzero"`
	Chained   bool             `json:"chained,omitzero"`
	Observed  *diskObservation `json:"observed,omitzero"`
	Code      int              `json:"code,omitzero"` // the number of the observed listing
}

type diskObservation struct {
	Kind       source.Kind              `json:"kind,omitzero"`
	Title      string                   `json:"title,omitzero"`
	Loop       string                   `json:"loop,omitzero"`
	Run        int                      `json:"run,omitzero"`
	Changes    []diskChange             `json:"changes,omitzero"`
	Decisions  []diskDecision           `json:"decisions,omitzero"`
	Remarks    []diskRemark             `json:"remarks,omitzero"`
	Notes      []string                 `json:"notes,omitzero"`
	Skipped    bool                     `json:"skipped,omitzero"`
	Failure    []string                 `json:"failure,omitzero"`
	Baseline   *diskListing             `json:"baseline,omitzero"`
	Graphs     []diskGraph              `json:"graphs,omitzero"`
	Visited    string                   `json:"visited,omitzero"`
	Origins    map[trace.Key]diskOrigin `json:"origins,omitzero"`
	Difference []string                 `json:"difference,omitzero"`
	Undecided  bool                     `json:"undecided,omitzero"`
	VersionGap string                   `json:"versionGap,omitzero"`
	Unmodelled string                   `json:"unmodelled,omitzero"`

	version1Observation
}

func packStages(stages []source.Stage, documents *table[source.Document]) diskStages {
	var packed diskStages
	var listings table[trace.Listing]
	for _, stage := range stages {
		p := diskStage{Pass: stage.Pass, Target: stage.Target, Chained: stage.Chained}
		switch {
		case stage.Snapshots != nil:
			p.Snapshots = packSnapshots(stage.Snapshots, &listings)
		case stage.Parse != nil:
			p.Document = documents.number(stage.Document)
		}
		if stage.Observed != nil {
			p.Observed = packObservation(stage.Observed)
			p.Code = listings.number(stage.Observed.Code)
		}
		packed.Stages = append(packed.Stages, p)
	}
	var lines table[trace.Line]
	for _, listing := range listings.items {
		packed.Listings = append(packed.Listings, numberedListing{listing.Form, each(listing.Lines, lines.number)})
	}
	packed.Lines = each(lines.items, packLine)
	return packed
}

func packObservation(o *source.Observation) *diskObservation {
	return &diskObservation{
		Kind: o.Kind, Title: o.Title, Loop: o.Loop, Remarks: each(o.Remarks, packRemark), Notes: o.Notes, Skipped: o.Skipped, Failure: o.Failure,
		Run: o.Run, Changes: each(o.Changes, packChange), Decisions: each(o.Decisions, packDecision),
		Baseline: packListing(o.Baseline), Graphs: each(o.Graphs, packGraph), Visited: o.Visited,
		Origins:    eachValue(o.Origins, func(origin trace.Origin) diskOrigin { return diskOrigin(origin) }),
		Difference: o.Difference, Undecided: o.Undecided, VersionGap: o.VersionGap, Unmodelled: o.Unmodelled,
	}
}

func (o *diskObservation) unpack(code *trace.Listing) *source.Observation {
	return &source.Observation{
		Code: code,
		Kind: o.Kind, Title: o.Title, Loop: o.Loop, Remarks: each(o.Remarks, diskRemark.unpack), Notes: o.Notes, Skipped: o.Skipped, Failure: o.Failure,
		Run: o.Run, Changes: each(o.Changes, diskChange.unpack), Decisions: each(o.Decisions, diskDecision.unpack),
		Baseline: o.Baseline.unpack(), Graphs: each(o.Graphs, diskGraph.unpack), Visited: o.Visited,
		Origins:    eachValue(o.Origins, func(origin diskOrigin) trace.Origin { return trace.Origin(origin) }),
		Comparison: source.Comparison{Difference: o.Difference, Undecided: o.Undecided}, VersionGap: o.VersionGap, Unmodelled: o.Unmodelled,
	}
}

func (o *diskObservation) malformed() bool {
	return o.Kind == source.Failed && len(o.Failure) == 0 || o.Baseline.malformed() || slices.ContainsFunc(o.Graphs, diskGraph.malformed)
}

var errMalformedStages = errors.New("its stages are malformed")

// unpack calls attach to give a stage the document of that number.
func (d diskStages) unpack(function string, attach func(stage *source.Stage, function string, document int) error) ([]source.Stage, error) {
	listings, ok := d.unpackListings()
	if !ok || len(d.Stages) == 0 {
		return nil, errMalformedStages
	}
	var stages []source.Stage
	for _, packed := range d.Stages {
		stage := source.Stage{Pass: packed.Pass, Target: packed.Target, Chained: packed.Chained}
		if packed.Observed != nil {
			code, ok := numbered(listings, packed.Code)
			if !ok || packed.Observed.malformed() {
				return nil, errMalformedStages
			}
			stage.Observed = packed.Observed.unpack(code)
		}
		if packed.Snapshots != nil {
			set, ok := packed.Snapshots.unpack(function, listings)
			if !ok {
				return nil, errMalformedStages
			}
			stage.ReadSnapshots(set, document.Reader{})
		}
		if packed.Document != 0 {
			if err := attach(&stage, function, packed.Document); err != nil {
				return nil, err
			}
		}
		stages = append(stages, stage)
	}
	return stages, nil
}

func (d diskStages) unpackListings() (listings []*trace.Listing, ok bool) {
	if slices.ContainsFunc(d.Lines, (*diskLine).malformed) {
		return nil, false
	}
	lines := each(d.Lines, (*diskLine).unpack)
	for _, packed := range d.Listings {
		listing := &trace.Listing{Form: packed.Form, Lines: make([]*trace.Line, len(packed.Lines))}
		for i, number := range packed.Lines {
			listing.Lines[i], _ = numbered(lines, number)
		}
		if slices.Contains(listing.Lines, nil) {
			return nil, false
		}
		listings = append(listings, listing)
	}
	return listings, true
}
