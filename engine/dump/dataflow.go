package dump

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/cfg"
	"foldstep/engine/lazy"
	"foldstep/engine/trace"
)

// Dataflow says which instructions of a dump of machine code write what another reads, before register allocation or after it.
type Dataflow struct {
	*Flow
	reader  Reader
	isARM   bool                     // 32-bit ARM, whose s, d and q registers overlap otherwise than AArch64's
	virtual map[string][]*trace.Line // the writers of each virtual register

	// These remember what has been worked out.
	extents  map[string]extent
	incoming map[blockExtent][]*trace.Line
	outgoing map[blockExtent]*trace.Line
}

// NewDataflow indexes machine code.
func NewDataflow(flow *Flow, reader Reader) *Dataflow {
	d := &Dataflow{
		Flow: flow, reader: reader, virtual: map[string][]*trace.Line{},
		extents: map[string]extent{}, incoming: map[blockExtent][]*trace.Line{}, outgoing: map[blockExtent]*trace.Line{},
	}
	for _, b := range flow.Blocks {
		for _, line := range b.Instructions {
			d.isARM = d.isARM || strings.Contains(line.Text, " 14, $noreg") || strings.Contains(line.Text, " CC::al ") // the condition "always"
			for _, name := range line.Defines {
				if name[0] == '%' {
					d.virtual[registerName(name)] = append(d.virtual[registerName(name)], line)
				}
			}
		}
	}
	return d
}

// Read takes one of the function's instructions apart.
func (d *Dataflow) Read(line *trace.Line) *Instruction { return d.reader.Read(trace.MIR, line) }

// Writers lists the instructions whose result an instruction may find in a register. It is
// empty for an argument, a fixed register and the stack pointer. It must not be changed.
func (d *Dataflow) Writers(reader *trace.Line, register string) []*trace.Line {
	home := d.BlockOf(reader.Key)
	switch only := d.virtual[register]; {
	case register[0] == '%' && len(only) < 2:
		return only
	case home == nil, register == "$sp", register == "$rsp", register == "$esp":
		return nil
	}
	at := blockExtent{home, d.extent(register)}
	if writer := d.lastWriter(home.Instructions[:d.Position(reader.Key)], at.extent); writer != nil {
		return []*trace.Line{writer}
	}
	writers, known := d.incoming[at]
	if known {
		return writers
	}
	cfg.BreadthFirst(home.Predecessors, func(b *Block) []*Block {
		writer := d.outgoingWriter(blockExtent{b, at.extent})
		if writer == nil {
			return b.Predecessors
		}
		writers = append(writers, writer)
		return nil
	})
	d.incoming[at] = writers
	return writers
}

type blockExtent struct {
	block *Block
	extent
}

func (d *Dataflow) outgoingWriter(at blockExtent) *trace.Line {
	writer, known := d.outgoing[at]
	if !known {
		writer = d.lastWriter(at.block.Instructions, at.extent)
		d.outgoing[at] = writer
	}
	return writer
}

func (d *Dataflow) lastWriter(lines []*trace.Line, wanted extent) *trace.Line {
	for _, line := range slices.Backward(lines) {
		if line.Opcode != "BUNDLE" && slices.ContainsFunc(d.Read(line).Results, func(r string) bool { return d.extent(r).overlaps(wanted) }) {
			return line
		}
	}
	return nil
}

// Producers lists the instructions that make the values that an instruction reads, looking through copies.
// The implicit operands count only for a call or a return, whose arguments they are.
func (d *Dataflow) Producers(reader *trace.Line) []*trace.Line { return d.producers(reader, false) }

// SoleProducers leaves out the values that have several producers, as the counter of a loop has.
func (d *Dataflow) SoleProducers(reader *trace.Line) []*trace.Line { return d.producers(reader, true) }

func (d *Dataflow) producers(reader *trace.Line, onlySole bool) (producers []*trace.Line) {
	seen := []*trace.Line{reader}
	for queue := seen[:1:1]; len(queue) > 0; queue = queue[1:] {
		in := d.Read(queue[0])
		for _, operand := range in.Operands {
			if operand.Kind != Value || operand.Implicit && !in.Has(Calls) && len(in.Results) > 0 {
				continue
			}
			writers := d.Writers(queue[0], operand.Text)
			for _, writer := range writers {
				if slices.Contains(seen, writer) || onlySole && len(writers) > 1 {
					continue
				}
				seen = append(seen, writer)
				if IsCopy(writer) {
					queue = append(queue, writer)
				} else {
					producers = append(producers, writer)
				}
			}
		}
	}
	return producers
}

// IsCopy holds for what only hands a value on, and may come to nothing.
func IsCopy(line *trace.Line) bool {
	return slices.Contains([]string{"COPY", "KILL", "SUBREG_TO_REG", "INSERT_SUBREG", "REG_SEQUENCE"}, line.Opcode)
}

// IsConstant reports whether an instruction's result depends on no value of the program: it is a number or an address, or a part of one.
func (d *Dataflow) IsConstant(line *trace.Line) bool {
	const longestSequence = 8 // RISC-V may need as many instructions
	return d.isConstant(line, longestSequence)
}

func (d *Dataflow) isConstant(line *trace.Line, steps int) bool {
	in := d.Read(line)
	readsProgram := func(a Access) bool { return a.Place != "constant-pool" && a.Place != "got" }
	if steps == 0 || len(line.Defines) == 0 || in.Op == "PHI" || in.Op == "IMPLICIT_DEF" || in.Predicate != "" ||
		in.Has(Calls) || in.IsFrame() || slices.ContainsFunc(in.Accesses, readsProgram) {
		return false
	}
	for _, register := range in.Texts(Value) {
		writers := d.Writers(line, register)
		if len(writers) == 0 && !d.isFixed(register) || len(writers) > 1 || len(writers) == 1 && !d.isConstant(writers[0], steps-1) {
			return false
		}
	}
	return true
}

// isFixed holds for the program counter and a zero register. $x0 is one on RISC-V, and on AArch64 an argument.
func (d *Dataflow) isFixed(register string) bool {
	if register == "$x0" {
		return !slices.Contains(d.Blocks[0].liveIns, "$x0")
	}
	return slices.Contains([]string{"$rip", "$pc", "$xzr", "$wzr"}, register)
}

// IsFrame holds for an instruction of the prologue or an epilogue.
func (in *Instruction) IsFrame() bool { return in.Has("frame-setup") || in.Has("frame-destroy") }

// An extent is the part of a bank of registers that a name covers.
type extent struct {
	bank        string
	first, last int
}

func (e extent) overlaps(other extent) bool {
	return e.bank == other.bank && e.first <= other.last && other.first <= e.last
}

var (
	numberedRegister = lazy.Regexp(`^\$([a-z]+?)(\d+)(?:m(\d))?`)
	laterInTuple     = lazy.Regexp(`_[a-z]\d`) // $q0_q1, and not $f8_f
	x86Register      = lazy.Regexp(`^\$[er]?([abcd])[xlh]$|^\$[er]?(si|di|bp|sp)l?$`)
)

// banks gives one name to the views of a register: $w3 and $x3, $xmm0 and $ymm0, $s1 and $q1 on AArch64.
var banks = map[string]string{"w": "x", "xmm": "v", "ymm": "v", "zmm": "v", "b": "v", "h": "v", "s": "v", "d": "v", "q": "v", "z": "v"}

func (d *Dataflow) extent(register string) extent {
	e, known := d.extents[register]
	if !known {
		e = extentOf(register, d.isARM)
		d.extents[register] = e
	}
	return e
}

func extentOf(register string, isARM bool) extent {
	if parts := x86Register().FindStringSubmatch(register); parts != nil {
		return extent{bank: parts[1] + parts[2]}
	}
	parts := numberedRegister().FindStringSubmatch(register)
	if parts == nil {
		return extent{bank: register}
	}
	bank := parts[1]
	number, _ := strconv.Atoi(parts[2])
	count := 1 + len(laterInTuple().FindAllString(register, -1))
	if group, err := strconv.Atoi(parts[3]); err == nil {
		count *= group // $v8m2
	}
	if singles := map[string]int{"s": 1, "d": 2, "q": 4}[bank]; isARM && singles > 0 {
		number, count = number*singles, count*singles
	}
	if banks[bank] != "" {
		bank = banks[bank]
	}
	return extent{bank, number, number + count - 1}
}
