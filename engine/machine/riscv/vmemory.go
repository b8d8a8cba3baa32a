package riscv

import (
	"fmt"
	"strconv"

	"foldstep/engine/machine"
)

// addressing is how a load or store finds its elements.
type addressing uint8

const (
	unitStride addressing = iota
	strided
	indexed
)

// transfer is a vector load or store. Its width is that of the data, or if it is indexed that of the indices.
type transfer struct {
	addressing    addressing
	width, fields int
}

var elementWidths = []int{8, 16, 32, 64}

func vectorMemory() vectorTable {
	t := vectorTable{"VLM": loadMask, "VSM": storeMask}
	for fields := 1; fields <= 8; fields++ {
		segment := "SEG" + strconv.Itoa(fields)
		if fields == 1 {
			segment = ""
		}
		for _, width := range elementWidths {
			bits := strconv.Itoa(width)
			for name, how := range map[string]addressing{
				segment + "E": unitStride, "S" + segment + "E": strided, "UX" + segment + "EI": indexed, "OX" + segment + "EI": indexed,
			} {
				x := transfer{how, width, fields}
				t["VL"+name+bits] = x.load
				t["VS"+name+bits] = x.store
			}
			t["VL"+segment+"E"+bits+"FF"] = transfer{unitStride, width, fields}.loadUntilFault
		}
	}
	return t
}

// addresses returns the width of the data and the address of each element, given the source that is the base.
func (x transfer) addresses(v *vector, n int) (width int, address func(field, i int) machine.Lane) {
	base, width := v.x(v.sources[n], machine.Pointer), x.width
	stride := machine.Of(uint64(x.fields * width / 8))
	offset := func(i int) machine.Lane { return mul(stride, machine.Of(uint64(i)), v.XLEN) }
	switch x.addressing {
	case strided:
		stride = v.x(v.sources[n+1], machine.Index)
	case indexed:
		indices := v.source(n+1, machine.Index, x.width)
		offset = func(i int) machine.Lane { return unsigned(indices.Lanes[i], x.width, v.XLEN) }
		width = v.sew
	}
	return width, func(field, i int) machine.Lane {
		return add(add(base, offset(i), v.XLEN), machine.Of(uint64(field*width/8)), v.XLEN)
	}
}

func (x transfer) load(v *vector) {
	width, address := x.addresses(v, 0)
	v.Layout.Width = width
	v.write(result{use: machine.Integer, width: width, end: v.vl, fields: x.fields, element: func(field, i int) machine.Lane {
		return v.Load(address(field, i), width, 1).Lanes[0]
	}})
}

// loadUntilFault loads all that it is asked to, because every address can be read.
func (x transfer) loadUntilFault(v *vector) {
	x.load(v)
	v.Write(1, machine.Length, machine.Values(v.XLEN, uint64(v.vl)))
}

func (x transfer) store(v *vector) {
	width, address := x.addresses(v, 1)
	v.Layout.Width = width
	perField := v.Size(0) / width / x.fields
	data := v.Read(0, machine.Shape{Use: machine.Integer, Width: width, Lanes: perField * x.fields})
	for i := range v.vl {
		for field := range x.fields {
			v.StoreIf(v.active(i), address(field, i), data.Lane(field*perField+i), width)
		}
	}
}

// maskBytes is how much of a mask is transferred.
func (v *vector) maskBytes() int { return (v.vl + 7) / 8 }

func loadMask(v *vector) {
	bits := v.Load(v.x(v.sources[0], machine.Pointer), 8, v.maskBytes()).As(1)
	r := v.body(machine.Mask, 1, bits.Lane)
	r.end = len(bits.Lanes)
	v.write(r)
}

func storeMask(v *vector) {
	bits := v.Read(0, machine.Shape{Use: machine.Mask, Width: 1, Lanes: max(v.vlmax, 8)})
	v.Store(v.x(v.sources[1], machine.Pointer), bits.View(0, 8, v.maskBytes()))
}

// wholeRegisters holds the instructions that move whole groups, whatever vl and vtype say.
func wholeRegisters() scalarTable {
	t := scalarTable{}
	for _, group := range []int{1, 2, 4, 8} {
		t[fmt.Sprintf("VMV%dR_V", group)] = func(in instr) { in.Write(0, machine.Raw, in.ReadRaw(1)) }
		t[fmt.Sprintf("VS%dR_V", group)] = storeWhole
		for _, width := range elementWidths {
			t[fmt.Sprintf("VL%dRE%d_V", group, width)] = loadWhole(width)
		}
	}
	for fields := 2; fields <= 8; fields++ {
		for _, group := range []string{"M1", "M2", "M4", "MF2", "MF4", "MF8"} {
			t[fmt.Sprintf("PseudoVSPILL%d_%s", fields, group)] = storeWhole
			t[fmt.Sprintf("PseudoVRELOAD%d_%s", fields, group)] = loadWhole(8)
		}
	}
	return t
}

func loadWhole(width int) func(instr) {
	return func(in instr) {
		v := in.Load(in.x(1, machine.Pointer), width, in.Size(0)/width)
		in.layOutWhole(v)
		in.Write(0, machine.Integer, v)
	}
}

func storeWhole(in instr) {
	v := in.ReadRaw(0)
	in.layOutWhole(v)
	in.Store(in.x(1, machine.Pointer), v)
}

func (in instr) layOutWhole(v machine.Vector) {
	in.Layout.Title = "whole register"
	in.Layout.VL = len(v.Lanes)
	in.Layout.Lanes = len(v.Lanes)
	in.Layout.Width = v.Width
}
