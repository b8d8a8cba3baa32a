package mir

import (
	"iter"
	"slices"
	"strings"

	"foldstep/engine/target"
)

// Register is one of a function's registers. Each name has one Register, so
// pointers can be compared. nil is $noreg.
type Register struct {
	Name     string     // with its sigil: %val, $x10
	Index    int        // counts the function's registers from 0
	Physical target.Reg // 0 if it is virtual, or unknown to the table
	Class    string     // of a virtual register

	fn                           *Function
	mentions                     []*Instr // may hold stale entries and repeats
	defs, uses, debugUses, kills int      // operands, not instructions
	lastDef                      *Instr
}

// Register returns the register of that name, sigil included.
func (f *Function) Register(name string) *Register {
	r, known := f.registers[name]
	if known || name == "$noreg" {
		return r
	}
	r = &Register{Name: name, Index: len(f.registers), fn: f}
	if !r.Virtual() {
		r.Physical, _ = f.Target.Reg(name[1:])
	}
	f.registers[name] = r
	return r
}

// PhysicalRegister returns the register that the table numbers so.
func (f *Function) PhysicalRegister(reg target.Reg) *Register {
	if reg == 0 {
		return nil
	}
	return f.Register("$" + f.Target.RegName(reg))
}

// Registers lists the registers named so far, by Index.
func (f *Function) Registers() []*Register {
	all := make([]*Register, len(f.registers))
	for _, r := range f.registers {
		all[r.Index] = r
	}
	return all
}

func (r *Register) String() string {
	if r == nil {
		return "$noreg"
	}
	return r.Name
}

// Virtual reports whether r is a virtual register.
func (r *Register) Virtual() bool { return r != nil && strings.HasPrefix(r.Name, "%") }

// Def is the one instruction that defines a virtual register, or nil.
func (r *Register) Def() *Instr {
	if !r.Virtual() || r.defs != 1 {
		return nil
	}
	if r.lastDef == nil {
		mentions := r.MentionedBy()
		r.lastDef = mentions[slices.IndexFunc(mentions, func(in *Instr) bool { return in.Defines(r) })]
	}
	return r.lastDef
}

// Defs counts the operands that define a virtual register.
func (r *Register) Defs() int { return r.defs }

// Uses counts the operands that read a virtual register, those of debug instructions too.
func (r *Register) Uses() int { return r.uses }

// NonDebugUses is Uses without debug instructions.
func (r *Register) NonDebugUses() int { return r.uses - r.debugUses }

// MentionedBy lists the instructions that name a virtual register. The list is
// not to be changed, and does not follow later edits.
func (r *Register) MentionedBy() []*Instr {
	var current []*Instr
	seen := make(map[*Instr]bool, len(r.mentions))
	for _, in := range r.mentions {
		if in.Block != nil && !seen[in] && in.Mentions(r) {
			seen[in] = true
			current = append(current, in)
		}
	}
	r.mentions = slices.Clip(current)
	return current
}

// MentionedByNewestFirst is Mentions for a caller that stops early and does not mind repeats. Later ones come first.
func (r *Register) MentionedByNewestFirst() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, in := range slices.Backward(r.mentions) {
			if in.Block != nil && in.Mentions(r) && !yield(in) {
				return
			}
		}
	}
}

// Readers lists a few of the instructions that read a virtual register, leaving one out.
func (r *Register) Readers(except *Instr, limit int) []*Instr {
	var readers []*Instr
	for _, in := range r.mentions {
		if in != except && in.Block != nil && in.Reads(r) && !slices.Contains(readers, in) {
			readers = append(readers, in)
			if len(readers) == limit {
				break
			}
		}
	}
	return readers
}

// countOperands adds an instruction's operands to their registers' counts of uses and definitions, or with -1 subtracts them.
func (in *Instr) countOperands(sign int) {
	for i := range in.Operands {
		op := &in.Operands[i]
		r := op.Reg
		if !r.Virtual() {
			continue
		}
		if sign > 0 && (len(r.mentions) == 0 || r.mentions[len(r.mentions)-1] != in) {
			r.mentions = append(r.mentions, in)
		}
		if op.Is(Def) {
			r.defs = r.defs + sign
			r.lastDef = nil
			if sign > 0 {
				r.lastDef = in
			}
			continue
		}
		r.uses += sign
		if in.IsDebug() {
			r.debugUses += sign
		}
		if op.Is(Killed) {
			r.kills += sign
		}
	}
}
