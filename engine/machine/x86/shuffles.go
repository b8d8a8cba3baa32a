package x86

import (
	"foldstep/engine/machine"
)

// shuffleElement describes an element of a shuffle's result.
type shuffleElement struct {
	i, lanes         int // in the whole vector
	block            int // the index of the first element of its block
	within, perBlock int // in the block
	control          int
}

// field is the nth group of some bits of the immediate.
func (p shuffleElement) field(n, bits int) int { return p.control >> (n * bits % 8) & (1<<bits - 1) }

// inOwnBlock lets the immediate pick from the same block.
func inOwnBlock(p shuffleElement) int { return p.block + p.field(p.i, p.perBlock/2) }

// zeroElement is the index of a zero.
const zeroElement = -1

// shuffle picks each element from the sources laid end to end, by an index that needs no data.
func shuffle(sources int, pick func(shuffleElement) int) func(*instr, elementType) {
	return func(in *instr, e elementType) {
		p := shuffleElement{lanes: in.resultClass().Bits / e.width, perBlock: blockBits / e.width}
		if in.imm >= 0 {
			p.control = in.immediate()
		}
		var all []machine.Lane
		for n := sources; n >= last; n-- {
			all = append(all, in.source(n, e.use, e.width, p.lanes).Lanes...)
		}
		in.write(e.use, e.width, p.lanes, func(i int) machine.Lane {
			p.block = i - i%p.perBlock
			p.within = i % p.perBlock
			p.i = i
			if from := pick(p); from != zeroElement {
				return all[from]
			}
			return zeroLane
		})
	}
}

// shuffles are those that the opcode and the immediate fix.
func shuffles() table {
	blend := shuffle(2, func(p shuffleElement) int { return p.field(p.i, 1)*p.lanes + p.i })
	duplicateEven := shuffle(1, func(p shuffleElement) int { return p.i &^ 1 })
	t := mergeTables(byType{
		"BLEND": blend, "PBLEND": blend, "UNPCKL": interleave(0), "UNPCKH": interleave(1),
		"SHUF":  shuffle(2, func(p shuffleElement) int { return p.within*2/p.perBlock*p.lanes + inOwnBlock(p) }),
		"ALIGN": shuffle(2, func(p shuffleElement) int { return (p.lanes + p.i + p.control%p.lanes) % (2 * p.lanes) }),
	}.table(), table{
		"PSHUFD": ints(32).run(shuffle(1, inOwnBlock)), "PSHUFLW": shuffleWords(0), "PSHUFHW": shuffleWords(1),
		"MOVSLDUP": singles.run(duplicateEven), "MOVDDUP": doubles.run(duplicateEven),
		"MOVSHDUP":  singles.run(shuffle(1, func(p shuffleElement) int { return p.i | 1 })),
		"MOVLHPS":   doubles.run(interleave(0)),
		"MOVHLPS":   doubles.run(shuffle(2, func(p shuffleElement) int { return 3 - 2*p.i })),
		"PSLLDQ":    ints(8).run(shuffle(1, func(p shuffleElement) int { return p.inBlock(p.within - p.control) })),
		"PSRLDQ":    ints(8).run(shuffle(1, func(p shuffleElement) int { return p.inBlock(p.within + p.control) })),
		"PALIGNR":   ints(8).run(shuffle(2, alignBytes)),
		"PERM2I128": ints(64).run(shuffle(2, pickHalves)), "PERM2F128": doubles.run(shuffle(2, pickHalves)),
		"SHUFI32X4": ints(32).run(shuffle(2, pickBlocks)), "SHUFF32X4": singles.run(shuffle(2, pickBlocks)),
		"SHUFI64X2": ints(64).run(shuffle(2, pickBlocks)), "SHUFF64X2": doubles.run(shuffle(2, pickBlocks)),
	})
	for letters, width := range map[string]int{"BW": 8, "WD": 16, "DQ": 32, "QDQ": 64} {
		t["PUNPCKL"+letters] = ints(width).run(interleave(0))
		t["PUNPCKH"+letters] = ints(width).run(interleave(1))
	}
	return t
}

// inBlock is the index of the nth element of the block, or nowhere.
func (p shuffleElement) inBlock(n int) int {
	if n < 0 || n >= p.perBlock {
		return zeroElement
	}
	return p.block + n
}

func interleave(half int) func(*instr, elementType) {
	return shuffle(2, func(p shuffleElement) int { return p.i%2*p.lanes + p.block + half*p.perBlock/2 + p.within/2 })
}

func shuffleWords(half int) func(*instr) {
	return ints(16).run(shuffle(1, func(p shuffleElement) int {
		if p.within/4 != half {
			return p.i
		}
		return p.block + 4*half + p.field(p.i, 2)
	}))
}

// alignBytes shifts right the pair of blocks in which the second source is the lower.
func alignBytes(p shuffleElement) int {
	n := p.within + p.control
	if n < p.perBlock {
		return p.lanes + p.inBlock(n)
	}
	return p.inBlock(n - p.perBlock)
}

func pickHalves(p shuffleElement) int {
	const zeroed = 8
	choice := p.field(p.i/p.perBlock, 4)
	if choice&zeroed != 0 {
		return zeroElement
	}
	return choice&3*p.perBlock + p.within
}

func pickBlocks(p shuffleElement) int {
	blocks := p.lanes / p.perBlock
	return p.i*2/p.lanes*p.lanes + p.field(p.i/p.perBlock, blocks/2)*p.perBlock + p.within
}
