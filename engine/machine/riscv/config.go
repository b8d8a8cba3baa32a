package riscv

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/mir"
)

// config is the fields of vtype.
type config struct {
	logSEW, logLMUL int
	policy          int64 // mir.TailAgnostic and mir.MaskAgnostic
}

func decodeVType(bits uint64) config {
	const lmulSign = 4
	return config{logSEW: 3 + int(bits>>3&7), logLMUL: int(bits&7^lmulSign) - lmulSign, policy: int64(bits >> 6 & 3)}
}

// vlmax is the number of elements in a group. It is 0 for a configuration that no processor has.
func (c config) vlmax(vlen int) int {
	if c.logSEW < 3 || c.logSEW > 6 || c.logLMUL < -3 {
		return 0
	}
	return vlen << (c.logLMUL + 3) >> (c.logSEW + 3)
}

func (c config) title(masked bool) string {
	tail, mask := mir.PolicyNames(c.policy)
	words := []string{mir.ElementName(int64(c.logSEW)), mir.GroupName(c.logLMUL), tail}
	if masked {
		words = append(words, mask)
	}
	return strings.Join(words, " ")
}

// grant returns the vl for a requested length. Of the lengths that the manual allows, it takes the greatest.
func grant(requested machine.Lane, vlmax int) machine.Lane {
	return machine.Derive(min(requested.Bits, uint64(vlmax)), requested)
}

// grantVL is grant for an AVL, of which a hart may choose to take less.
func (h Hart) grantVL(avl machine.Lane, vlmax int) machine.Lane {
	return machine.Derive(machine.GrantVL(avl.Bits, uint64(vlmax), h.LeastVL), avl)
}

func setVL(in instr) {
	bits := uint64(in.Imm(2))
	vlmax := decodeVType(bits).vlmax(in.VLEN)
	length := machine.Of(uint64(vlmax))
	switch in.Instr.Opcode {
	case "PseudoVSETVLIX0":
	case "PseudoVSETVLIX0X0":
		length = in.keptVL(vlmax)
	default:
		length = in.grantVL(in.x(1, machine.Length), vlmax)
	}
	in.setX(machine.Length, length, in.XLEN)
	in.set(vl, machine.Length, length)
	in.set(vtype, machine.Control, machine.Of(bits))
}

// keptVL is vl after "vsetvli x0, x0", which the manual defines only if VLMAX stays the same.
func (in instr) keptVL(vlmax int) machine.Lane {
	if old, set := in.Machine.State.Regs[vtype]; set && decodeVType(old.Field(0, 8).Bits).vlmax(in.VLEN) != vlmax {
		return machine.Lane{Kind: machine.Undefined}
	}
	return grant(in.get(vl, machine.Length), vlmax)
}

// configure finds SEW, LMUL, the policies and vl: in the pseudo's operands, or once
// vsetvli instructions have been inserted, in the status registers. It reports whether the run can go on.
func (v *vector) configure() bool {
	v.config = v.ownConfig()
	if v.follows(vtype) {
		bits := v.get(vtype, machine.Control)
		if !v.Need(bits, "vtype") {
			return false
		}
		v.config = decodeVType(bits.Bits)
	}
	v.vlmax = v.config.vlmax(v.VLEN)
	if v.vlmax == 0 {
		v.Stop(machine.Haltf(machine.UndefinedBehaviour, "%s is not legal with a VLEN of %d", v.config.title(false), v.VLEN))
		return false
	}
	length := v.grantVL(v.requested(), v.vlmax)
	v.sew = 1 << v.config.logSEW
	v.vl = int(length.Bits)
	return v.Need(length, "the vector length")
}

func (v *vector) ownConfig() config {
	c := config{logSEW: int(v.Imm(v.facts.SEW)), logLMUL: v.facts.LMUL}
	if c.logSEW == 0 { // an operation on masks
		c.logSEW = 3
	}
	switch {
	case v.facts.Policy >= 0:
		c.policy = v.Imm(v.facts.Policy) & (mir.TailAgnostic | mir.MaskAgnostic)
	case v.facts.Passthru < 0 || v.Operand(v.facts.Passthru).Reg == nil:
		c.policy = mir.TailAgnostic | mir.MaskAgnostic
	}
	return c
}

func (v *vector) requested() machine.Lane {
	if v.facts.VL < 0 {
		return machine.Of(1)
	}
	if op := v.Operand(v.facts.VL); v.follows(vl) || op.Kind == mir.Reg && op.Reg == nil {
		return v.get(vl, machine.Length)
	}
	return v.x(v.facts.VL, machine.Length)
}
