package recording

import (
	"encoding/json"

	"foldstep/engine/snapshot"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// version1LoopsForm marks a document of format 1 whose text is a version1Loops in JSON. Later formats keep snapshots instead.
const version1LoopsForm trace.Form = "loops"

type version1Loops struct {
	Function   string            `json:"function"`
	Attributes map[string]string `json:"attributes"`
	ForSize    bool              `json:"forSize"`

	Input          *version1View `json:"input"`
	ForVectoriser  *version1View `json:"forVectoriser"`
	FromVectoriser *version1View `json:"fromVectoriser"`
	ForHardware    *version1View `json:"forHardware"`
	ForSelection   *version1View `json:"forSelection"`

	Removals []diskRemark `json:"removals"`

	ForVPTOptimiser  []*diskLine `json:"forVPTOptimiser"`
	FromVPTOptimiser []*diskLine `json:"fromVPTOptimiser"`
	ForFinaliser     []*diskLine `json:"forFinaliser"`
	FromFinaliser    []*diskLine `json:"fromFinaliser"`
}

type version1View struct {
	Lines   []*diskLine     `json:"lines"`
	Loops   []diskLoopFacts `json:"loops"`
	Remarks []diskRemark    `json:"remarks"`
}

func snapshotsFromVersion1(doc *source.Document) (*snapshot.Set, error) {
	var old version1Loops
	if err := json.Unmarshal([]byte(doc.Text), &old); err != nil || old.ForSelection == nil {
		return nil, errMalformedStages
	}
	set := &snapshot.Set{
		Function: old.Function, Settings: doc.Settings, Attributes: old.Attributes, ForSize: old.ForSize,
		Code: map[snapshot.Point]*trace.Listing{}, LoopFacts: map[string][]snapshot.LoopFacts{}, Remarks: map[string][]trace.Remark{},
	}
	code := map[snapshot.Point]*diskListing{
		snapshot.Before("arm-mve-vpt-opts"):       {Form: trace.MIR, Lines: old.ForVPTOptimiser},
		snapshot.After("arm-mve-vpt-opts"):        {Form: trace.MIR, Lines: old.FromVPTOptimiser},
		snapshot.Before("arm-low-overhead-loops"): {Form: trace.MIR, Lines: old.ForFinaliser},
		snapshot.After("arm-low-overhead-loops"):  {Form: trace.MIR, Lines: old.FromFinaliser},
	}
	remarks := old.Removals
	for at, view := range map[snapshot.Point]*version1View{
		snapshot.FrontEnd:                 old.Input,
		snapshot.Before("loop-vectorize"): old.ForVectoriser,
		snapshot.After("loop-vectorize"):  old.FromVectoriser,
		snapshot.Before("hardware-loops"): old.ForHardware,
		snapshot.Selection:                old.ForSelection,
	} {
		if view == nil {
			continue
		}
		code[at] = &diskListing{Form: trace.IR, Lines: view.Lines}
		remarks = append(remarks, view.Remarks...)
		if view.Loops != nil {
			set.LoopFacts[at.Pass] = each(view.Loops, diskLoopFacts.unpack)
		}
	}
	for at, listing := range code {
		if listing.malformed() {
			return nil, errMalformedStages
		}
		if listing.Lines != nil {
			set.Code[at] = listing.unpack()
		}
	}
	for _, remark := range remarks {
		pass := remark.Pass
		remark.upgradeFromVersion1(pass)
		set.Remarks[pass] = append(set.Remarks[pass], remark.unpack())
	}
	return set, nil
}
