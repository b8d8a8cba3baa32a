package gates

import (
	"foldstep/engine/ir"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Form marks a document that holds a Dossier.
const Form trace.Form = "loops"

// The passes of LLVM that keep a gate.
const (
	Vectoriser    = "loop-vectorize"
	HardwareLoops = "hardware-loops"
	MaskConverter = "mve-tail-predication"
	VPTOptimiser  = "arm-mve-vpt-opts"
)

// Dossier is what one compilation showed of a function's loops, as plain data.
type Dossier struct {
	Function   string            `json:"function"`
	Attributes target.Attributes `json:"attributes,omitzero"`
	ForSize    bool              `json:"forSize,omitzero"`

	// Input is nil unless clang made it, and the next two if the vectoriser saw no loop.
	Input          *View `json:"input,omitzero"`
	ForVectoriser  *View `json:"forVectoriser,omitzero"`
	FromVectoriser *View `json:"fromVectoriser,omitzero"`
	ForHardware    *View `json:"forHardware"`
	ForSelection   *View `json:"forSelection"`

	Removals []Remark `json:"removals,omitzero"` // of the passes that do away with loops

	// Of machine code only the Telling lines are kept. They are nil if the pass did nothing.
	ForVPTOptimiser  []*trace.Line `json:"forVPTOptimiser,omitzero"`
	FromVPTOptimiser []*trace.Line `json:"fromVPTOptimiser,omitzero"`
	ForFinaliser     []*trace.Line `json:"forFinaliser,omitzero"`
	FromFinaliser    []*trace.Line `json:"fromFinaliser,omitzero"`
}

// View is the IR at one point of the pipeline.
type View struct {
	Lines   []*trace.Line `json:"lines"`
	Loops   []Facts       `json:"loops,omitzero"`   // empty without the probe
	Remarks []Remark      `json:"remarks,omitzero"` // of the pass that gets this IR

	// Code is read from Lines: a block or instruction with Number n is Lines[n-1].
	Code *ir.Function `json:"-"`
}

// Views lists the views that the dossier has.
func (d *Dossier) Views() (views []*View) {
	for _, v := range []*View{d.Input, d.ForVectoriser, d.FromVectoriser, d.ForHardware, d.ForSelection} {
		if v != nil {
			views = append(views, v)
		}
	}
	return views
}

// Listing is empty: each loop shows its own code.
func (d *Dossier) Listing() *trace.Listing { return excerpt{}.Listing() }

// Edits is empty, since nothing is rewritten.
func (d *Dossier) Edits() []trace.Edit { return nil }

// Facts is what LLVM's own analyses say of a loop.
type Facts struct {
	Header int `json:"header"` // the index of that block
	// Location is where LLVM's remarks place the loop, with columns and inlined calls.
	// Places is the same as lines, innermost first. If Marked is set, it is the loop statement.
	Location string         `json:"location,omitzero"`
	Places   []trace.Origin `json:"places,omitzero"`
	Marked   bool           `json:"marked,omitzero"`

	Hints     map[string]int `json:"hints,omitzero"`     // from pragmas, by LLVM's names
	CountBits int            `json:"countBits,omitzero"` // the width of the trip count; 0 if it is not known on entry
	MostTrips int            `json:"mostTrips,omitzero"` // 0 if there is no small bound
	Multiple  int            `json:"multiple,omitzero"`  // the trip count is a multiple of this
	Accesses  []Access       `json:"accesses,omitzero"`  // for each load and store, in the order of the text
}

// Access is how an address moves from one iteration to the next.
type Access struct {
	Stride int  `json:"stride,omitzero"` // in elements; 0 if it is no constant
	Even   bool `json:"even,omitzero"`   // it is the start plus some multiple of a loop's counter
	Fixed  bool `json:"fixed,omitzero"`  // it does not move in this loop
	// Provisional is set if Stride holds only while the address does not wrap around.
	Provisional bool `json:"provisional,omitzero"`

	// The addresses of one Group stay a constant distance apart. Offset, within the group, and Step are in bytes.
	Group  int `json:"group,omitzero"`
	Offset int `json:"offset,omitzero"`
	Step   int `json:"step,omitzero"` // 0 if it is no constant
	// A store is Entangled if its array is also accessed at no constant distance from it,
	// and Overlaps if nothing keeps it apart from an access through another pointer.
	Entangled bool `json:"entangled,omitzero"`
	Overlaps  bool `json:"overlaps,omitzero"`
}

// Remark is one of LLVM's optimisation remarks.
type Remark struct {
	Pass   string       `json:"pass,omitzero"`
	Origin trace.Origin `json:"origin,omitzero"`
	Text   string       `json:"text,omitzero"`
}
