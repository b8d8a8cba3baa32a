package lol

import (
	"fmt"

	"foldstep/engine/rule"
)

var unmaskBlock = &rule.Rule{
	ID:        "lol.unmask-block",
	Models:    "ARMLowOverheadLoops::ConvertVPTBlocks",
	Summary:   "Dissolves a VPT block whose only mask was the VCTP's.",
	Candidate: "a VPST in a tail-predicated loop whose mask is a VCTP alone, and none of whose members writes $vpr",
	Effect:    "The VPST goes, and its members lose their mask.",
}

func (l *loop) unmaskBlock(b *vptBlock) {
	text := fmt.Sprintf("The hardware masks the tail now, so the VPST goes, and with it the mask of %s.", listed(b.members))
	if len(b.members) == 0 {
		text = "The VPST masks nothing, and goes."
	}
	l.rec.Try(unmaskBlock, instrSubject(b.head), func(try *rule.Attempt) {
		try.Apply(text, func() {
			l.markForDeletion(b.head)
			for _, in := range b.members {
				unmask(in)
			}
		})
	})
}
