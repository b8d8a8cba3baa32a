// Package arm runs Thumb-2, VFP and MVE code as the Armv8.1-M manual describes
// it, and LLVM's pseudo instructions as what they stand for.
//
// Its cells are $r0 to $r12, $sp, $lr, $pc, $q0 to $q7, $cpsr (the four bits
// NZCV), $vpr (the sixteen bits of P0, one for each byte of a vector) and $fpscr.
// An MVE instruction's Layout gives the lanes that tail predication leaves it
// as VL, and its VPT predicate as Mask. A loop goes round at the Step whose
// Taken is its header.
package arm

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

const (
	wordBits    = 32
	vectorBits  = 128
	vectorBytes = vectorBits / 8
)

// New returns the machine.
func New() *run.Target {
	return &run.Target{
		PointerBits: wordBits, StackPointer: "$sp", ReturnAddress: "$lr", Sticky: []string{"$fpscr"},
		Execute: execute, Physical: physical, ClassBits: classBits, SubRegister: subRegister, Clobbered: clobbered,
		CopyClears: isPredicate, // it is a vmrs
		Wired:      map[string]machine.Vector{"$zr": machine.Values(wordBits, 0)},
	}
}

var locations = sync.OnceValue(func() map[string]run.Location {
	all := map[string]run.Location{"$cpsr": run.Whole(4, "$cpsr"), "$vpr": run.Whole(vectorBytes, "$vpr")}
	for _, name := range expand("$r{0,1,2,3,4,5,6,7,8,9,10,11,12} $sp $lr $pc $zr $fpscr") {
		all[name] = run.Whole(wordBits, name)
	}
	all["$fpscr_nzcv"] = all["$fpscr"].Part(fpscrNZCV, 4)
	all["$fpscr_rm"] = all["$fpscr"].Part(fpscrMode, 2)
	file := run.Whole(vectorBits, expand("$q{0,1,2,3,4,5,6,7}")...)
	for prefix, size := range map[string]int{"$s": 32, "$d": 64, "$q": vectorBits} {
		for n := range file.Size / size {
			all[prefix+strconv.Itoa(n)] = file.Part(n*size, size)
		}
	}
	for letter, size := range map[string]int{"d": 64, "q": vectorBits} { // groups such as $q0_q1 and $d3_d4_d5
		for first := range file.Size / size {
			name := "$" + letter + strconv.Itoa(first)
			for n := first + 1; n < min(first+4, file.Size/size); n++ {
				name += "_" + letter + strconv.Itoa(n)
				all[name] = file.Part(first*size, (n-first+1)*size)
			}
		}
	}
	return all
})

func physical(name string) (run.Location, bool) {
	at, known := locations()[name]
	return at, known
}

func isPredicate(r *mir.Register) bool { return r != nil && (r.Name == "$vpr" || r.Class == "vccr") }

func classBits(name string) int {
	if name == "vccr" {
		return vectorBytes
	}
	if class := target.For(target.ARM).Class(name); class != nil {
		return class.Bits
	}
	return 0
}

var subRegisterBits = map[string]int{"gsub": 32, "ssub": 32, "dsub": 64, "qsub": vectorBits, "qqsub": 2 * vectorBits}

func subRegister(index string) (low, size int, known bool) {
	kind, number, _ := strings.Cut(index, "_")
	n, err := strconv.ParseUint(number, 10, 4)
	size = subRegisterBits[kind]
	return int(n) * size, size, err == nil && size > 0
}

// clobbered takes a mask that it does not know for that of the standard calling convention.
func clobbered(mask string) []string {
	table := target.For(target.ARM)
	kept, known := table.Preserved(mask)
	if !known {
		kept, _ = table.Preserved("csr_aapcs")
	}
	return slices.DeleteFunc(expand("$r{0,1,2,3,4,5,6,7,8,9,10,11,12} $q{0,1,2,3,4,5,6,7} $cpsr $vpr"), func(name string) bool {
		r, _ := table.Reg(name[1:])
		return slices.Contains(kept, r)
	})
}
