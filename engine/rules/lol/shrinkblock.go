package lol

import (
	"fmt"

	"foldstep/engine/rule"
)

var shrinkBlock = &rule.Rule{
	ID:        "lol.shrink-block",
	Models:    "ARMLowOverheadLoops::ConvertVPTBlocks",
	Summary:   "Closes the gap that a deleted VCTP leaves in a VPT block.",
	Candidate: "any other VPT block of a tail-predicated loop that has a VCTP among its members",
	Effect:    "The head gets a mask for the members that are left, or goes if there are none.",
}

func (l *loop) shrinkBlock(b *vptBlock) {
	l.rec.Try(shrinkBlock, instrSubject(b.head), func(try *rule.Attempt) {
		if len(b.members) == 1 {
			try.Apply(fmt.Sprintf("%s was the block's only member, so the head goes too.", named(b.vctp())),
				func() { l.markForDeletion(b.head) })
			return
		}
		try.Apply(fmt.Sprintf("%s has left the block, so the head gets a shorter mask.", named(b.vctp())), func() { l.updateMask(b.head) })
	})
}
