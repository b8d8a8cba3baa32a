package mir

import (
	"cmp"

	"foldstep/engine/trace"
)

// subject is what a rule is being tried on. Its origin is looked up only if a sentence needs it.
type subject struct {
	key    trace.Key
	origin *trace.Origin
}

// SetSubject says which line the sentences that follow are about, or that they are about none.
func (f *Function) SetSubject(key trace.Key) { f.subject = subject{key: key} }

// subjectOrigin is where the subject comes from. If that is not known, it has only the function's file.
func (f *Function) subjectOrigin() trace.Origin {
	if f.subject.origin == nil {
		var origin trace.Origin
		for in := range f.Instrs() {
			origin.File = cmp.Or(origin.File, in.Origin.File)
			if in.Key == f.subject.key && in.Origin.Line > 0 {
				origin = in.Origin
				break
			}
		}
		f.subject.origin = &origin
	}
	return *f.subject.origin
}

// Placed adds the instruction's place to a noun for it: "the store on line 17".
// The subject's own source line goes without saying, since a step's heading has it.
func (in *Instr) Placed(noun string) string {
	if in.Block != nil && in.Block.Function.Generated && in.Origin.Line > 0 && in.Origin == in.Block.Function.subjectOrigin() {
		return noun
	}
	return noun + " " + in.Place()
}
