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
	writers int
	hasVCTP bool
}

// after is the mask once an instruction has written $vpr. A masked one narrows it; any other starts afresh.
func (m mask) after(writer *mir.Instr, narrows bool) mask {
	if !narrows {
		m = mask{first: writer}
	}
	m.writers++
	m.hasVCTP = m.hasVCTP || isVCTP(writer)
	return m
}

func (m mask) onlyVCTP() bool { return m.hasVCTP && m.writers == 1 }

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

// addToVPTBlock makes an instruction a member of the latest block, if there is one.
func (l *loop) addToVPTBlock(in *mir.Instr, current mask) bool {
	if len(l.vptBlocks) == 0 {
		return false
	}
	block := l.vptBlocks[len(l.vptBlocks)-1]
	block.members = append(block.members, in)
	l.masks[in] = current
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

// replaceByVPT replaces a VCMP by a VPT that makes the same comparison above another instruction.
func (l *loop) replaceByVPT(vcmp, at *mir.Instr) *mir.Instr {
	kind := strings.TrimPrefix(vcmp.Opcode, "MVE_VCMP")
	opcode := fmt.Sprintf("MVE_VPTv%d%s", mir.VectorBits/mve(vcmp).LaneBits, kind)
	l.markForDeletion(vcmp)
	return l.insertAbove(at, opcode, mir.Imm(0), vcmp.Operands[1], vcmp.Operands[2], vcmp.Operands[3])
}

// updateMask gives a head the mask for the members that it has now.
func (l *loop) updateMask(head *mir.Instr) {
	encodeMask(head)
	l.changedHeads = append(l.changedHeads, head)
}

// encodeMask encodes the run of masked instructions below a head: a bit for each
// member after the first, set for else, and then a one to end them.
func encodeMask(head *mir.Instr) {
	elses, end := int64(0), int64(0b1000)
	for in := nextUnmarked(nextUnmarked(head)); in != nil && in.VPTCode() != mir.VPTNone && end > 1; in = nextUnmarked(in) {
		if inElseSlot(in) {
			elses |= end
		}
		end >>= 1
	}
	if !head.Operands[0].IsImm(elses | end) {
		head.Set(0, mir.Imm(elses|end))
	}
}

// nextUnmarked is the next instruction that is neither a debug instruction nor marked for deletion.
func nextUnmarked(in *mir.Instr) *mir.Instr {
	for in != nil {
		in = nextNonDebug(in)
		if in != nil && !in.MarkedDeleted() {
			break
		}
	}
	return in
}
