package lol

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/mir"
)

// A mask sums up the instructions that together made the value in $vpr.
type mask struct {
	first   *mir.Instr // the unmasked one that began it; nil if it comes from before the loop
	makers  int
	hasVCTP bool
}

// after is the mask once an instruction has written $vpr. A masked one narrows it; any other starts afresh.
func (m mask) after(writer *mir.Instr, narrows bool) mask {
	if !narrows {
		m = mask{first: writer}
	}
	m.makers++
	m.hasVCTP = m.hasVCTP || isVCTP(writer)
	return m
}

func (m mask) onlyVCTP() bool { return m.hasVCTP && m.makers == 1 }

// A vptBlock is a VPST or VPT, and the masked instructions below it.
type vptBlock struct {
	head    *mir.Instr
	mask    mask // just below the head
	members []*mir.Instr
}

// compares reports whether the head is a VPT, which makes its own mask.
func (b *vptBlock) compares() bool { return b.head.Opcode != "MVE_VPST" }

func (b *vptBlock) find(matches func(*mir.Instr) bool) *mir.Instr {
	return first(slices.Values(b.members), matches)
}

func (b *vptBlock) vctp() *mir.Instr { return b.find(isVCTP) }

func (l *loop) firstMaskWriter(b *vptBlock) *mir.Instr {
	return b.find(func(in *mir.Instr) bool { return in.Defines(l.vpr) })
}

// join makes an instruction a member of the latest block, if there is one.
func (l *loop) join(in *mir.Instr, current mask) bool {
	if len(l.vptBlocks) == 0 {
		return false
	}
	block := l.vptBlocks[len(l.vptBlocks)-1]
	block.members, l.masks[in] = append(block.members, in), current
	return true
}

// underVCTP reports whether the instruction is already idle in the lanes past the end.
func (l *loop) underVCTP(in *mir.Instr) bool { return l.masks[in].hasVCTP && !inElseSlot(in) }

func inElseSlot(in *mir.Instr) bool { return in.VPTCode() == mir.VPTElse }

// unmask takes an instruction out of its block. Like LLVM, it leaves a killed flag on $noreg.
func unmask(in *mir.Instr) {
	if p := in.VectorPredicate(); p >= 0 {
		in.Edit(func() {
			in.Operands[p] = mir.Imm(mir.VPTNone)
			in.Operands[p+1] = mir.Use(nil, in.Operands[p+1].Flags&^mir.Renamable)
		})
	}
}

// fuse replaces a VCMP by a VPT that makes the same comparison above another instruction.
func (l *loop) fuse(vcmp, at *mir.Instr) *mir.Instr {
	kind := strings.TrimPrefix(vcmp.Opcode, "MVE_VCMP")
	opcode := fmt.Sprintf("MVE_VPTv%d%s", mir.VectorBits/mve(vcmp).LaneBits, kind)
	l.doom(vcmp)
	return l.insertAbove(at, opcode, mir.Imm(0), vcmp.Operands[1], vcmp.Operands[2], vcmp.Operands[3])
}

// refit gives a head the mask for the members that it has now.
func (l *loop) refit(head *mir.Instr) {
	fitMask(head)
	l.remask = append(l.remask, head)
}

// fitMask encodes the run of masked instructions below a head: a bit for each
// member after the first, set for else, and then a one to end them.
func fitMask(head *mir.Instr) {
	elses, end := int64(0), int64(0b1000)
	for in := survivorBelow(survivorBelow(head)); in != nil && in.VPTCode() != mir.VPTNone && end > 1; in = survivorBelow(in) {
		if inElseSlot(in) {
			elses |= end
		}
		end >>= 1
	}
	if !head.Operands[0].IsImm(elses | end) {
		head.Set(0, mir.Imm(elses|end))
	}
}

// survivorBelow is below, without the instructions that are doomed.
func survivorBelow(in *mir.Instr) *mir.Instr {
	for in != nil {
		if in = below(in); in != nil && !in.MarkedDeleted() {
			break
		}
	}
	return in
}
