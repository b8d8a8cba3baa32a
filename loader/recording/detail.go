package recording

import (
	"slices"

	"foldstep/engine/trace"
)

// The structs in this file are the form on disk of a step's detail.

type diskDetail struct {
	Reason    string          `json:"reason,omitzero"`
	Checks    []diskCheck     `json:"checks,omitzero"`
	Notes     []string        `json:"notes,omitzero"`
	Panels    []diskNode      `json:"panels,omitzero"`
	Listing   *diskListing    `json:"listing,omitzero"`
	Edits     []diskEdit      `json:"edits,omitzero"`
	Outcome   diskOutcome     `json:"loopOutcome,omitzero"`
	Agreement trace.Agreement `json:"agreement,omitzero"`
	Remark    *diskRemark     `json:"remark,omitzero"`
	Call      *diskCallStep   `json:"call,omitzero"`
	Combine   *int            `json:"combine,omitzero"`
	By        diskCode        `json:"by,omitzero"`

	version1Detail
}

type diskOutcome struct {
	Result string `json:"result,omitzero"`
	Why    string `json:"why,omitzero"`

	Statement diskOrigin `json:"statement,omitzero"`
}

func packOutcome(o trace.Outcome) diskOutcome {
	return diskOutcome{Result: o.Result, Why: o.Why, Statement: diskOrigin(o.Statement)}
}

func (o diskOutcome) unpack() trace.Outcome {
	return trace.Outcome{Result: o.Result, Why: o.Why, Statement: trace.Origin(o.Statement)}
}

type diskCode struct {
	Function string     `json:"function,omitzero"`
	Source   diskOrigin `json:"source,omitzero"`
}

func packCode(c trace.Code) diskCode {
	return diskCode{Function: c.Function, Source: diskOrigin(c.Source)}
}

func (c diskCode) unpack() trace.Code {
	return trace.Code{Function: c.Function, Source: trace.Origin(c.Source)}
}

func packDetail(d *trace.Detail) *diskDetail {
	if d == nil {
		return nil
	}
	packed := &diskDetail{
		Reason: d.Reason, Checks: each(d.Checks, packCheck), Notes: d.Notes, Panels: each(d.Panels, packNode),
		Listing: packListing(d.Listing), Edits: each(d.Edits, packEdit),
		Outcome: packOutcome(d.Outcome), Agreement: d.Agreement, Combine: d.Combine, By: packCode(d.By),
		Call: packCallStep(d.Call),
	}
	if d.Remark != nil {
		packed.Remark = new(packRemark(*d.Remark))
	}
	return packed
}

// unpack leaves the checks without their guards, which the step has by number.
func (d *diskDetail) unpack() *trace.Detail {
	if d == nil {
		return nil
	}
	detail := &trace.Detail{
		Reason: d.Reason, Checks: each(d.Checks, diskCheck.unpack), Notes: d.Notes, Panels: each(d.Panels, diskNode.unpack),
		Listing: d.Listing.unpack(), Edits: each(d.Edits, diskEdit.unpack),
		Outcome: d.Outcome.unpack(), Agreement: d.Agreement, Combine: d.Combine, By: d.By.unpack(),
		Call: d.Call.unpack(),
	}
	if d.Remark != nil {
		detail.Remark = new(d.Remark.unpack())
	}
	return detail
}

func (d *diskDetail) malformed() bool {
	return d != nil && (d.Listing.malformed() || slices.ContainsFunc(d.Edits, diskEdit.malformed))
}

type diskCheck struct {
	Status        trace.Status `json:"status,omitzero"`
	Text          string       `json:"text,omitzero"`
	Hint          string       `json:"hint,omitzero"`
	Lines         []trace.Key  `json:"lines,omitzero"`
	Path          []diskNode   `json:"path,omitzero"`
	Essential     bool         `json:"essential,omitzero"`
	WaiverRefused bool         `json:"waiverRefused,omitzero"`
}

func packCheck(c trace.Check) diskCheck {
	return diskCheck{
		Status: c.Status, Text: c.Text, Hint: c.Hint, Lines: c.Lines, Path: each(c.Path, packNode),
		Essential: c.Essential, WaiverRefused: c.WaiverRefused,
	}
}

func (c diskCheck) unpack() trace.Check {
	return trace.Check{
		Finding:   trace.Finding{Status: c.Status, Text: c.Text, Hint: c.Hint, Lines: c.Lines, Path: each(c.Path, diskNode.unpack)},
		Essential: c.Essential, WaiverRefused: c.WaiverRefused,
	}
}

type diskNode struct {
	Text     string     `json:"text,omitzero"`
	At       trace.Key  `json:"at,omitzero"`
	Children []diskNode `json:"children,omitzero"`
}

func packNode(n trace.Node) diskNode {
	return diskNode{Text: n.Text, At: n.At, Children: each(n.Children, packNode)}
}

func (n diskNode) unpack() trace.Node {
	return trace.Node{Text: n.Text, At: n.At, Children: each(n.Children, diskNode.unpack)}
}

type diskRemark struct {
	Kind   trace.RemarkKind `json:"kind,omitzero"`
	Pass   string           `json:"pass,omitzero"`
	Name   string           `json:"name,omitzero"`
	Origin diskOrigin       `json:"origin,omitzero"`
	Column int              `json:"column,omitzero"`
	Text   string           `json:"text,omitzero"`
	Args   []diskRemarkArg  `json:"args,omitzero"`

	version1Remark
}

type diskRemarkArg struct {
	Key    string     `json:"key,omitzero"`
	Value  string     `json:"value,omitzero"`
	Origin diskOrigin `json:"origin,omitzero"`
}

func packRemark(r trace.Remark) diskRemark {
	args := each(r.Args, func(a trace.RemarkArg) diskRemarkArg {
		return diskRemarkArg{Key: a.Key, Value: a.Value, Origin: diskOrigin(a.Origin)}
	})
	return diskRemark{Kind: r.Kind, Pass: r.Pass, Name: r.Name, Origin: diskOrigin(r.Origin), Column: r.Column, Text: r.Text, Args: args}
}

func (r diskRemark) unpack() trace.Remark {
	args := each(r.Args, func(a diskRemarkArg) trace.RemarkArg {
		return trace.RemarkArg{Key: a.Key, Value: a.Value, Origin: trace.Origin(a.Origin)}
	})
	return trace.Remark{Kind: r.Kind, Pass: r.Pass, Name: r.Name, Origin: trace.Origin(r.Origin), Column: r.Column, Text: r.Text, Args: args}
}
