package history

import (
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// servers finds the machine instructions that work for the line and are not marked as its own: the
// constants, extensions, broadcasts and reloads that it reads, and the spills of its results.
func (f *follower) servers(flow *dump.Dataflow) map[trace.Key]bool {
	serving := map[trace.Key]bool{}
	var queue []*trace.Line
	for _, block := range flow.Blocks {
		isBelowOwn := false // a value is spilled in the block that makes it
		for _, line := range block.Instructions {
			switch {
			case f.owns(line):
				queue = append(queue, line)
				isBelowOwn = true
			case isBelowOwn && len(f.spillSlots) > 0 && f.spillSlots[slotOf(flow.Read(line))] && flow.Read(line).Access().Stores:
				serving[line.Key] = slices.ContainsFunc(flow.Producers(line), f.owns)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		sole := flow.SoleProducers(queue[0])
		for _, producer := range flow.Producers(queue[0]) {
			if !serving[producer.Key] && !f.owns(producer) && (f.isReload(flow, producer) || slices.Contains(sole, producer) && prepares(flow, producer)) {
				serving[producer.Key] = true
				queue = append(queue, producer)
			}
		}
	}
	return serving
}

// isReload holds for a load from a spill slot that does nothing else.
func (f *follower) isReload(flow *dump.Dataflow, line *trace.Line) bool {
	in := flow.Read(line)
	isOther := func(register string) bool { return !slices.Contains(frameRegisters, register) }
	return f.spillSlots[slotOf(in)] && in.Access().Loads && (line.Origin.Line == 0 || !slices.ContainsFunc(in.Texts(dump.Value), isOther))
}

var frameRegisters = []string{"$rsp", "$rbp", "$esp", "$ebp", "$sp", "$fp", "$r7", "$r11", "$x2", "$x8"}

// prepares holds for an instruction that only makes an operand ready for its readers.
// A constant that two lines need is made once, and has the line of either.
func prepares(flow *dump.Dataflow, line *trace.Line) bool {
	return flow.IsConstant(line) || line.Origin.Line == 0 && isConversion(flow.Read(line))
}

// conversions are parts of the opcodes that extend a value or fill a vector with it.
var conversions = []string{
	"MOVZX", "MOVSX", "BROADCAST", // x86
	"SXT", "UXT", "SBFM", "UBFM", "DUP", // ARM and AArch64
	"SEXT", "ZEXT", "VMV_V_X", "VFMV_V_F", // RISC-V
}

func isConversion(in *dump.Instruction) bool {
	isSextW := in.Op == "ADDIW" && slices.Equal(in.Texts(dump.Constant), []string{"0"})
	return isSextW || slices.ContainsFunc(conversions, func(part string) bool { return strings.Contains(in.Op, part) })
}
