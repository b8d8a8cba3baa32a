package recording

import (
	"errors"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// packedStages holds each line and listing once, since most passes leave most lines alone.
type packedStages struct {
	Lines    []*trace.Line   `json:"lines,omitzero"`
	Listings []packedListing `json:"listings,omitzero"`
	Stages   []packedStage   `json:"stages"`
}

type packedListing struct {
	Form  trace.Form `json:"form"`
	Lines []int      `json:"lines"`
}

type packedStage struct {
	Pass     string              `json:"pass"`
	Target   string              `json:"target,omitzero"`
	Document int                 `json:"document,omitzero"`
	Chained  bool                `json:"chained,omitzero"`
	Observed *source.Observation `json:"observed,omitzero"`
	Code     int                 `json:"code,omitzero"`
}

func packStages(stages []source.Stage, documents *table[source.Document]) (packed packedStages) {
	var listings table[trace.Listing]
	for _, stage := range stages {
		p := packedStage{Pass: stage.Pass, Target: stage.Target, Chained: stage.Chained}
		if stage.Parse != nil {
			p.Document = documents.number(stage.Document)
		}
		if stage.Observed != nil {
			seen := *stage.Observed
			p.Code, seen.Code, p.Observed = listings.number(seen.Code), nil, &seen
		}
		packed.Stages = append(packed.Stages, p)
	}
	var lines table[trace.Line]
	for _, listing := range listings.items {
		numbers := make([]int, len(listing.Lines))
		for i, line := range listing.Lines {
			numbers[i] = lines.number(line)
		}
		packed.Listings = append(packed.Listings, packedListing{listing.Form, numbers})
	}
	packed.Lines = lines.items
	return packed
}

var errMalformedStages = errors.New("its stages are malformed")

// unpack has input give a stage the document of that number.
func (p packedStages) unpack(input func(stage *source.Stage, document int) error) (stages []source.Stage, err error) {
	var listings []*trace.Listing
	for _, packed := range p.Listings {
		listing := &trace.Listing{Form: packed.Form, Lines: make([]*trace.Line, len(packed.Lines))}
		for i, number := range packed.Lines {
			listing.Lines[i], _ = numbered(p.Lines, number)
		}
		if !wholeLines(listing.Lines) {
			return nil, errMalformedStages
		}
		listings = append(listings, listing)
	}
	for _, packed := range p.Stages {
		stage := source.Stage{Pass: packed.Pass, Target: packed.Target, Chained: packed.Chained, Observed: packed.Observed}
		if stage.Observed != nil {
			stage.Observed.Code, _ = numbered(listings, packed.Code)
		}
		if packed.Document != 0 {
			if err := input(&stage, packed.Document); err != nil {
				return nil, err
			}
		}
		stages = append(stages, stage)
	}
	if len(stages) == 0 {
		return nil, errMalformedStages
	}
	return stages, nil
}
