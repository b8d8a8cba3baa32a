package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func branchRows() rows {
	return rows{
		"{t2,t}B{,cc} t2LE": func(x *step) { x.Jump(0) },
		"tCBZ":              func(x *step) { x.JumpIf(isZero(x.word(0)), 1) },
		"tCBNZ":             func(x *step) { x.JumpIf(machine.Not(isZero(x.word(0)), 1), 1) },
		"t2{BR,TBB,TBH}_JT": jumpThroughTable,
		"tTRAP {t2,t}UDF":   fault("the program traps"),
		"CONSTPOOL_ENTRY JUMPTABLE_{ADDRS,INSTS,TBB,TBH}": fault("control runs into data"),
	}
}

func jumpThroughTable(x *step) {
	blocks := x.Machine.Function.JumpTables[int(x.Operand(2).Imm)]
	index := x.scalar(1, machine.Index, wordBits)
	switch {
	case !x.Need(index, "the index"):
	case index.Bits >= uint64(len(blocks)):
		fault("the index is past the end of the jump table")(x)
	default:
		x.Taken = blocks[index.Bits]
	}
}

func fault(reason string) semantics {
	return func(x *step) { x.Stop(machine.Haltf(machine.UndefinedBehaviour, "%s", reason)) }
}

// loopRows has the low-overhead loops. The pseudos count down to zero, as the subtraction and
// branch that may replace them do; LE and LETP leave LR alone in the last iteration.
func loopRows() rows {
	table := rows{
		"t2DoLoopStart t2DLS t2WhileLoopSetup": startLoop(0),
		"t2DoLoopStartTP":                      startLoopWithElements,
		"t2WhileLoopStart{,LR,TP}":             startWhilePseudo,
		"t2WLS":                                startWhile(0),
		"t2LoopDec":                            func(x *step) { x.setCounter(plus(x.counter(0), -x.immediate(1))) },
		"t2LoopEnd":                            func(x *step) { x.endPseudo(x.counter(0)) },
		"t2LoopEndDec":                         func(x *step) { x.endPseudo(x.setCounter(plus(x.counter(0), -1))) },
		"t2LEUpdate":                           func(x *step) { x.repeat(1) },
		"MVE_LETP":                             endTailPredicated,
		"MVE_LCTP":                             func(x *step) { x.setTailWidth(0) },
	}
	for name, width := range map[string]int{"8": 8, "16": 16, "32": 32, "64": 64} {
		table["MVE_DLSTP_"+name] = startLoop(width)
		table["MVE_WLSTP_"+name] = startWhile(width)
	}
	return table
}

func (x *step) counter(n int) machine.Lane { return x.scalar(n, machine.Length, wordBits) }

func (x *step) setCounter(count machine.Lane) machine.Lane {
	x.setWord(0, machine.Length, count)
	return count
}

// startLoop predicates the tail by elements of a width, unless that is 0.
func startLoop(width int) semantics {
	return func(x *step) { x.enterLoop(x.counter(0), width) }
}

func (x *step) enterLoop(count machine.Lane, width int) {
	x.setCounter(count)
	if width != 0 {
		x.setTailWidth(width)
	}
}

// startLoopWithElements reads the number of elements, though only a DLSTP in its place would use it.
func startLoopWithElements(x *step) {
	count, _ := x.counter(0), x.counter(1)
	x.setCounter(count)
}

func startWhile(width int) semantics {
	return func(x *step) {
		count := x.counter(0)
		x.JumpIf(isZero(count), x.source(1))
		if x.Taken == nil {
			x.enterLoop(count, width)
		}
	}
}

func startWhilePseudo(x *step) {
	count, exit := x.counter(0), x.sources()-1
	if exit == 2 {
		x.counter(1) // the number of elements
	}
	if x.Instr.Desc.Results > 0 {
		x.setCounter(count)
	}
	x.setFlags(undefined)
	x.JumpIf(isZero(count), x.source(exit))
}

func (x *step) endPseudo(count machine.Lane) {
	x.setFlags(undefined)
	x.JumpIf(machine.Not(isZero(count), 1), x.source(1))
}

// repeat goes round again if more is left than one iteration does.
func (x *step) repeat(each int) {
	count := x.counter(0)
	x.JumpIf(machine.Apply(integer.LtU, machine.Of(uint64(each)), count, wordBits), x.source(1))
	if x.Taken != nil {
		count = plus(count, -each)
	}
	x.setCounter(count)
}

func endTailPredicated(x *step) {
	each := 1
	if width := x.tailWidth(); width != 0 {
		each = vectorBits / width
	}
	x.repeat(each)
	if x.Taken == nil {
		x.setTailWidth(0)
	}
}
