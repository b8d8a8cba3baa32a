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
	locations map[string]run.Location
	clobbers  sync.Map // a call's mask to the cells that it does not keep
}

func (h Hart) registers() *registerFile {
	at := map[string]run.Location{}
	for _, name := range []string{fflags, frm, vl, vlenb, vtype, vxrm, vxsat} {
		at[name] = run.Whole(h.XLEN, name)
	}
	for n := range 32 {
		x, f := "$x"+strconv.Itoa(n), "$f"+strconv.Itoa(n)
		at[x] = run.Whole(h.XLEN, x)
		for suffix, width := range map[string]int{"_h": 16, "_f": 32, "_d": 64} {
			at[f+suffix] = run.Location{Cells: []string{f + "_d"}, CellBits: 64, Size: width, Alone: true}
		}
	}
	for _, r := range target.For(target.RISCV).Registers() {
		if cells := vectorCells(r.Name); cells != nil {
			at["$"+r.Name] = run.Whole(h.VLEN, cells...)
		}
	}
	return &registerFile{locations: at}
}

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

func (r *registerFile) locate(name string) (run.Location, bool) {
	at, known := r.locations[name]
	return at, known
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
		kept = append(kept, r.locations["$"+table.RegName(reg)].Cells...)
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
