package poison

import (
	"slices"
	"strings"

	"foldstep/engine/dag"
)

// A class says when an opcode yields undef or poison from well-defined operands, flags aside.
type class uint8

const (
	unlisted      class = iota // LLVM assumes the worst
	constant                   // a constant or the like: well defined, though not in the table
	neverPoison                // never
	targetShuffle              // never, and the target follows single lanes through it
	shift                      // if the amount is too large
	indexed                    // if the index is out of range
	zeroUndefined              // if the operand is zero
	comparison                 // if it compares floats and leaves NaN open
	laneMover                  // in the lanes that it leaves open
)

func classOf(op dag.Op) class {
	switch op {
	case dag.Constant, dag.ConstantFP, dag.FrameIndex, dag.ValueType,
		"TargetConstant", "TargetConstantFP", "OpaqueConstant", "OpaqueTargetConstant", "TargetFrameIndex",
		"X86ISD::Wrapper", "X86ISD::WrapperRIP", "X86ISD::GlobalBaseReg":
		return constant
	case dag.Freeze, "and", "or", "xor", "add", "sub", "mul", "select", "vselect",
		"rotl", "rotr", "fshl", "fshr", "bswap", "bitreverse", "ctpop", "parity", "ctlz", "cttz", "ctls", "abs",
		"smin", "smax", "umin", "umax", "scmp", "ucmp", "saddsat", "uaddsat", "ssubsat", "usubsat",
		"mulhs", "mulhu", "abds", "abdu", "avgfloors", "avgflooru", "avgceils", "avgceilu",
		"saddo", "uaddo", "ssubo", "usubo", "smulo", "umulo", "addc", "subc", "adde", "sube",
		"saddo_carry", "uaddo_carry", "ssubo_carry", "usubo_carry",
		"truncate", "zero_extend", "sign_extend", "sign_extend_inreg", "bitcast",
		"sign_extend_vector_inreg", "zero_extend_vector_inreg", "fp_to_sint_sat", "fp_to_uint_sat", "fp_extend",
		"build_pair", dag.BuildVector, "splat_vector", "concat_vectors", "insert_subvector", "extract_subvector", "vector_compress",
		"fneg", "fabs", "fadd", "fsub", "fmul", "fdiv", "frem", "fcopysign", "fma", "fmad", "fmuladd":
		return neverPoison
	case "shl", "srl", "sra":
		return shift
	case "insert_vector_elt", "extract_vector_elt":
		return indexed
	case "ctlz_zero_undef", "cttz_zero_undef":
		return zeroUndefined
	case "setcc", "select_cc":
		return comparison
	case dag.Shuffle, "scalar_to_vector":
		return laneMover
	}
	return targetClassOf(op)
}

func targetClassOf(op dag.Op) class {
	switch op {
	case "RISCVISD::SLLW", "RISCVISD::SRLW", "RISCVISD::SRAW", "RISCVISD::ROLW", "RISCVISD::RORW", "RISCVISD::SELECT_CC",
		"ARMISD::VORRIMM", "ARMISD::VBICIMM",
		"AArch64ISD::MOVI", "AArch64ISD::MOVIedit", "AArch64ISD::MOVImsl", "AArch64ISD::MOVIshift", "AArch64ISD::MVNImsl",
		"AArch64ISD::MVNIshift", "AArch64ISD::VASHR", "AArch64ISD::VLSHR", "AArch64ISD::VSHL":
		return neverPoison
	}
	if name, ok := strings.CutPrefix(string(op), "llvm.x86."); ok &&
		(strings.Contains(name, ".pmadd") || strings.Contains(name, ".vpermi2var.")) {
		return neverPoison
	}
	name, ok := strings.CutPrefix(string(op), "X86ISD::")
	if !ok {
		return unlisted
	}
	switch name {
	case "FAND", "FOR", "FXOR", "FANDN", "ANDNP", "VPTERNLOG", "VSHLI", "VSRLI", "VSRAI", "CMPP", "PCMPEQ", "PCMPGT", "MOVMSK",
		"BLENDV", "PINSRB", "PINSRW", "PEXTRB", "PEXTRW", "VPMADDUBSW", "VPMADDWD",
		"GF2P8AFFINEINVQB", "GF2P8AFFINEQB", "GF2P8MULB":
		return neverPoison
	case "BLENDI", "PACKSS", "PACKUS", "INSERTPS", "PSHUFB", "PSHUFD", "PSHUFLW", "PSHUFHW", "SHUFP", "UNPCKL", "UNPCKH",
		"VZEXT_MOVL", "VPERMILPV", "VPERMILPI", "VPERMV", "VPERMV3", "VPERMI", "VBROADCAST":
		return targetShuffle
	}
	return unlisted
}

// isOfUnknownTarget holds for a node of a target whose table is not modelled.
func isOfUnknownTarget(op dag.Op) bool {
	family, _, found := strings.Cut(string(op), "ISD::")
	return found && !slices.Contains([]string{"X86", "RISCV", "ARM", "AArch64"}, family)
}

// addedByFreezeMoreOpcodes holds for what the change freeze-more-opcodes put in the table.
func addedByFreezeMoreOpcodes(op dag.Op) bool {
	switch op {
	case "saddsat", "uaddsat", "ssubsat", "usubsat", "mulhs", "mulhu", "smin", "smax", "umin", "umax", "select_cc", "srl", "sra":
		return true
	}
	return false
}

// laneByLane holds for the opcodes through which LLVM follows single lanes.
func laneByLane(op dag.Op) bool {
	switch op {
	case "and", "or", "xor", "add", "sub", "mul", "saddsat", "uaddsat", "ssubsat", "usubsat", "smin", "smax", "umin", "umax",
		"bswap", "ctpop", "bitreverse", "zero_extend", "sign_extend", "truncate", "vselect":
		return true
	}
	return false
}
