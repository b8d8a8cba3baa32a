package ssa

import (
	"strings"

	"foldstep/engine/machine"
)

// activeLanes divides lanes by a mask, and by a length unless that is nil.
func (c *Core) activeLanes(mask Value, length *Value) activity {
	c.Layout = Layout{Lanes: mask.Type.Lanes, VL: mask.Type.Lanes, Mask: mask.Vector}
	if length != nil && c.Need(length.Lane(), "the vector length") {
		vl, inRange := length.below(mask.Type.Lanes + 1)
		if inRange {
			c.Layout.VL = vl
		} else {
			c.Stop(machine.Haltf(machine.UndefinedBehaviour, "the vector length, %d, is above the %d lanes", length.Unsigned(), mask.Type.Lanes))
		}
	}
	vl := c.Layout.VL
	return func(i int) (machine.Role, machine.Lane) {
		switch bit := mask.Element(i).Lane(); {
		case i >= vl:
			return machine.Tail, machine.Lane{}
		case bit.Bits&1 == 0:
			return machine.MaskedOff, bit
		default:
			return machine.Active, bit
		}
	}
}

// lastTwo takes the mask and the length from the end of a vp intrinsic's operands.
func (c *Core) lastTwo(op *Operation) activity {
	n := len(op.Operands) - 2
	part := c.activeLanes(op.Operands[n], &op.Operands[n+1])
	op.Operands = op.Operands[:n]
	return part
}

// predicated evaluates the vp form of a plain operation.
func (c *Core) predicated(name string, op Operation) (Value, bool) {
	if len(op.Operands) < 3 || op.Operands[len(op.Operands)-2].Type.Bits != 1 {
		return Value{}, false
	}
	part := c.lastTwo(&op)
	if reduction, ok := strings.CutPrefix(name, "reduce."); ok {
		return c.reduce(reduction, op, part)
	}
	op.Name = name
	if name == "roundtozero" {
		op.Name = "ftrunc"
	}
	return c.laneByLane(op, part)
}

func predicatedOperations() map[string]vectorOperation {
	return map[string]vectorOperation{
		"vp.merge":  always(4, func(c *Core, op Operation) Value { return c.merge(op, op.Operands[2]) }),
		"vp.select": always(4, func(c *Core, op Operation) Value { return c.merge(op, op.Result.Filled(Poison)) }),

		"vp.load":                       always(3, vpLoad(contiguous)),
		"vp.gather":                     always(3, vpLoad(scattered)),
		"experimental.vp.strided.load":  always(4, vpLoad(strided)),
		"vp.store":                      always(4, vpStore(contiguous)),
		"vp.scatter":                    always(4, vpStore(scattered)),
		"experimental.vp.strided.store": always(5, vpStore(strided)),
		"masked.load":                   always(3, maskedLoad(contiguous)),
		"masked.gather":                 always(3, maskedLoad(scattered)),
		"masked.store":                  always(3, maskedStore(contiguous)),
		"masked.scatter":                always(3, maskedStore(scattered)),
	}
}

// merge chooses by the mask below the length, and takes the lanes above it from tail.
func (c *Core) merge(op Operation, tail Value) Value {
	part := c.activeLanes(op.Operands[0], &op.Operands[3])
	return op.Result.Build(func(i int) Value {
		role, bit := part(i)
		if role == machine.Tail {
			return tail.Element(i).in(role)
		}
		return pick(bit, op.Operands[1].Element(i), op.Operands[2].Element(i)).in(role)
	})
}

// An addressing gives the address of lane i from a pointer and the operands after it.
type addressing func(operands []Value, element Type, i int) machine.Lane

func offset(base Value, bytes uint64, doubt machine.Lane) machine.Lane {
	address := base.Lane()
	return machine.Derive(address.Bits+bytes, address, doubt).Field(0, min(64, base.Type.Bits))
}

func contiguous(operands []Value, element Type, i int) machine.Lane {
	return offset(operands[0], uint64(i*((element.Bits+7)/8)), machine.Lane{})
}

func strided(operands []Value, _ Type, i int) machine.Lane {
	return offset(operands[0], uint64(int64(i)*operands[1].Signed().Int64()), operands[1].Lane())
}

func scattered(operands []Value, _ Type, i int) machine.Lane { return operands[0].Element(i).Lane() }

func (c *Core) loadLanes(op Operation, address addressing, part activity, otherwise Value) Value {
	element := op.Result.Of(1)
	return op.Result.Build(func(i int) Value {
		if role, bit := part(i); !c.Need(bit, "a lane of the mask") || role != machine.Active {
			return otherwise.Element(i).in(role)
		}
		return c.Load(element, address(op.Operands, element, i))
	})
}

func (c *Core) storeLanes(op Operation, address addressing, part activity) Value {
	v := op.Operands[0]
	for i := range v.Type.Lanes {
		if role, bit := part(i); c.Need(bit, "a lane of the mask") && role == machine.Active {
			c.Store(v.Element(i), address(op.Operands[1:], v.Type, i))
		}
	}
	return Value{}
}

func vpLoad(address addressing) func(*Core, Operation) Value {
	return func(c *Core, op Operation) Value {
		part := c.lastTwo(&op)
		return c.loadLanes(op, address, part, op.Result.Filled(Poison))
	}
}

func vpStore(address addressing) func(*Core, Operation) Value {
	return func(c *Core, op Operation) Value {
		part := c.lastTwo(&op)
		return c.storeLanes(op, address, part)
	}
}

// The masked intrinsics had an alignment operand before LLVM 22, so their mask is found from the end.

func maskedLoad(address addressing) func(*Core, Operation) Value {
	return func(c *Core, op Operation) Value {
		last := len(op.Operands) - 1
		return c.loadLanes(op, address, c.activeLanes(op.Operands[last-1], nil), op.Operands[last])
	}
}

func maskedStore(address addressing) func(*Core, Operation) Value {
	return func(c *Core, op Operation) Value {
		return c.storeLanes(op, address, c.activeLanes(op.Operands[len(op.Operands)-1], nil))
	}
}
