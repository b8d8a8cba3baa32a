package riscv

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"foldstep/engine/machine/run"
	"foldstep/engine/target"
)

// The status registers.
const (
	fflags = "$fflags"
	frm    = "$frm"
	vl     = "$vl"
	vlenb  = "$vlenb"
	vtype  = "$vtype"
	vxrm   = "$vxrm"
	vxsat  = "$vxsat"
)

// registerFile places the physical registers in the cells $x0 to $x31, $f0_d to $f31_d and $v0 to $v31.
type registerFile struct {
	Hart
	locations sync.Map // filled as registers are met: there are some 570, and a function has a few
	clobbers  sync.Map // a call's mask to the cells that it does not keep
}

func (r *registerFile) locate(name string) (run.Location, bool) {
	if at, cached := r.locations.Load(name); cached {
		return at.(run.Location), true
	}
	at, known := r.place(name)
	if known {
		r.locations.Store(name, at)
	}
	return at, known
}

func (h Hart) place(name string) (run.Location, bool) {
	if slices.Contains([]string{fflags, frm, vl, vlenb, vtype, vxrm, vxsat}, name) {
		return run.Whole(h.XLEN, name), true
	}
	bare := strings.TrimPrefix(name, "$")
	if _, real := target.For(target.RISCV).Reg(bare); !real || bare == name {
		return run.Location{}, false
	}
	number, size, _ := strings.Cut(bare[1:], "_")
	_, err := strconv.Atoi(number)
	switch width := floatWidths[size]; {
	case bare[0] == 'v':
		cells := vectorCells(bare)
		return run.Whole(h.VLEN, cells...), cells != nil
	case bare[0] == 'x' && err == nil && size == "":
		return run.Whole(h.XLEN, name), true
	case bare[0] == 'f' && err == nil && width > 0:
		return run.Location{Cells: []string{"$f" + number + "_d"}, CellBits: 64, Size: width, Alone: true}, true
	}
	return run.Location{}, false
}

var floatWidths = map[string]int{"h": 16, "f": 32, "d": 64}

// vectorCells lists the registers in a group or a tuple of groups, such as v8m2_v10m2.
func vectorCells(name string) (cells []string) {
	for group := range strings.SplitSeq(name, "_") {
		number, size, _ := strings.Cut(strings.TrimPrefix(group, "v"), "m")
		first, err := strconv.Atoi(number)
		if err != nil {
			return nil
		}
		n, _ := strconv.Atoi(size)
		for i := range max(n, 1) {
			cells = append(cells, "$v"+strconv.Itoa(first+i))
		}
	}
	return cells
}

func (r *registerFile) clobbered(mask string) []string {
	if cells, cached := r.clobbers.Load(mask); cached {
		return cells.([]string)
	}
	table := target.For(target.RISCV)
	preserved, known := table.Preserved(mask)
	if !known {
		return nil
	}
	kept := []string{"$x0", "$x2", "$x3", "$x4"}
	for _, reg := range preserved {
		at, _ := r.locate("$" + table.RegName(reg))
		kept = append(kept, at.Cells...)
	}
	cells := []string{vl, vtype, vxrm}
	for n := range 32 {
		cells = append(cells, fmt.Sprintf("$x%d", n), fmt.Sprintf("$f%d_d", n), fmt.Sprintf("$v%d", n))
	}
	cells = slices.DeleteFunc(cells, func(cell string) bool { return slices.Contains(kept, cell) })
	r.clobbers.Store(mask, cells)
	return cells
}

// tableVLEN is the VLEN for which the table gives the size of a vector class.
const tableVLEN = 64

func (h Hart) classBits(name string) int {
	class := target.For(target.RISCV).Class(name)
	switch {
	case class == nil:
		return 0
	case isVector(class):
		return max(class.Bits/tableVLEN, 1) * h.VLEN
	case isFloat(class):
		return class.Bits
	case strings.HasPrefix(name, "gprpair"):
		return 2 * h.XLEN
	}
	return min(class.Bits, h.XLEN)
}

func isVector(class *target.Class) bool {
	return class != nil && strings.HasPrefix(strings.TrimPrefix(class.Name, "zzz_"), "v")
}

func isFloat(class *target.Class) bool { return class != nil && strings.HasPrefix(class.Name, "fpr") }

func (h Hart) subRegister(index string) (low, size int, known bool) {
	switch index {
	case "sub_16":
		return 0, 16, true
	case "sub_32":
		return 0, 32, true
	case "sub_gpr_even":
		return 0, h.XLEN, true
	case "sub_gpr_odd":
		return h.XLEN, h.XLEN, true
	}
	part, isGroup := strings.CutPrefix(index, "sub_vrm")
	if !isGroup || len(part) != len("2_1") {
		return 0, 0, false
	}
	group, n := int(part[0]-'0'), int(part[2]-'0')
	return n * group * h.VLEN, group * h.VLEN, group > 0 && (n+1)*group <= 8
}
