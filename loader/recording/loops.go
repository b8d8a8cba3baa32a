package recording

import (
	"foldstep/engine/loops"
	"foldstep/engine/trace"
)

// diskLoop keeps a loop as foldstep loops --json writes it, since that form is fixed too, and adds what that leaves out.
type diskLoop struct {
	Loop             loops.Loop        `json:"loop"`
	Blocks           []string          `json:"blocks,omitzero"`
	Headers          []string          `json:"headers,omitzero"`
	Code             []diskInstruction `json:"code,omitzero"`
	Remedies         [][]diskRemedy    `json:"remedies,omitzero"`         // by obstacle
	CompanionHeaders [][]string        `json:"companionHeaders,omitzero"` // by companion
}

type diskInstruction struct {
	Mnemonic string      `json:"mnemonic"`
	Operands string      `json:"operands,omitzero"`
	Place    loops.Place `json:"place,omitzero"`
	Spill    bool        `json:"spill,omitzero"`
	Reload   bool        `json:"reload,omitzero"`
	Setting  string      `json:"setting,omitzero"`
}

type diskRemedy struct {
	Pragma  string   `json:"pragma,omitzero"`
	Flags   []string `json:"flags,omitzero"`
	Switch  string   `json:"switch,omitzero"`
	GivesUp string   `json:"givesUp,omitzero"`
}

func packRemedy(r trace.Remedy) diskRemedy { return diskRemedy(r) }

func (r diskRemedy) unpack() trace.Remedy { return trace.Remedy(r) }

func packLoop(l loops.Loop) diskLoop {
	return diskLoop{
		Loop: l, Blocks: l.Blocks, Headers: l.Headers,
		Code: each(l.Code, func(in loops.Instruction) diskInstruction { return diskInstruction(in) }),
		Remedies: each(l.Obstacles, func(o loops.Obstacle) []diskRemedy {
			return each(o.Remedies, packRemedy)
		}),
		CompanionHeaders: each(l.Companions, func(c loops.Companion) []string { return c.Headers }),
	}
}

func (d diskLoop) unpack() loops.Loop {
	l := d.Loop
	l.Blocks, l.Headers = d.Blocks, d.Headers
	l.Code = each(d.Code, func(in diskInstruction) loops.Instruction { return loops.Instruction(in) })
	for i := range min(len(l.Obstacles), len(d.Remedies)) {
		l.Obstacles[i].Remedies = each(d.Remedies[i], diskRemedy.unpack)
	}
	for i := range min(len(l.Companions), len(d.CompanionHeaders)) {
		l.Companions[i].Headers = d.CompanionHeaders[i]
	}
	return l
}
