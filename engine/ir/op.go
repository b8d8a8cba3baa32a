package ir

import "strings"

// Op is an instruction's opcode, as LLVM spells it. One that is not listed here
// is opaque: its operands are the local values that its text names.
type Op string

// The opcodes that have a structure. Operands stand in the order of the text.
const (
	Add  Op = "add"
	Sub  Op = "sub"
	Mul  Op = "mul"
	UDiv Op = "udiv"
	SDiv Op = "sdiv"
	URem Op = "urem"
	SRem Op = "srem"
	Shl  Op = "shl"
	LShr Op = "lshr"
	AShr Op = "ashr"
	And  Op = "and"
	Or   Op = "or"
	Xor  Op = "xor"
	FAdd Op = "fadd"
	FSub Op = "fsub"
	FMul Op = "fmul"
	FDiv Op = "fdiv"
	FRem Op = "frem"
	FNeg Op = "fneg"

	Trunc         Op = "trunc"
	ZExt          Op = "zext"
	SExt          Op = "sext"
	FPTrunc       Op = "fptrunc"
	FPExt         Op = "fpext"
	FPToUI        Op = "fptoui"
	FPToSI        Op = "fptosi"
	UIToFP        Op = "uitofp"
	SIToFP        Op = "sitofp"
	PtrToInt      Op = "ptrtoint"
	PtrToAddr     Op = "ptrtoaddr"
	IntToPtr      Op = "inttoptr"
	BitCast       Op = "bitcast"
	AddrSpaceCast Op = "addrspacecast"

	ICmp           Op = "icmp" // with Predicate
	FCmp           Op = "fcmp"
	Select         Op = "select"
	Freeze         Op = "freeze"
	Phi            Op = "phi" // operand i comes from block i
	ExtractElement Op = "extractelement"
	InsertElement  Op = "insertelement"
	ShuffleVector  Op = "shufflevector" // the mask is operand 2
	ExtractValue   Op = "extractvalue"  // with Indices
	InsertValue    Op = "insertvalue"

	Alloca        Op = "alloca" // of Elem; the count, if given, is operand 0
	Load          Op = "load"
	Store         Op = "store"         // the value, then the address
	GetElementPtr Op = "getelementptr" // over Elem
	AtomicRMW     Op = "atomicrmw"     // the operation is Predicate
	CmpXchg       Op = "cmpxchg"
	Fence         Op = "fence"
	VAArg         Op = "va_arg"
	LandingPad    Op = "landingpad"

	Call        Op = "call" // the operands are the arguments
	Invoke      Op = "invoke"
	CallBr      Op = "callbr"
	Ret         Op = "ret"
	Br          Op = "br"     // blocks: if true, if false
	Switch      Op = "switch" // operand i, from 1, is the case of block i; block 0 is the default
	IndirectBr  Op = "indirectbr"
	Resume      Op = "resume"
	Unreachable Op = "unreachable"

	// DebugRecord is a line such as #dbg_value, which is no instruction.
	DebugRecord Op = "#dbg"
)

// IsBinary reports whether the opcode takes two operands of its result's type.
func (op Op) IsBinary() bool {
	switch op {
	case Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor, FAdd, FSub, FMul, FDiv, FRem:
		return true
	}
	return false
}

// IsCast reports whether the opcode converts one operand to another type.
func (op Op) IsCast() bool {
	switch op {
	case Trunc, ZExt, SExt, FPTrunc, FPExt, FPToUI, FPToSI, UIToFP, SIToFP,
		PtrToInt, PtrToAddr, IntToPtr, BitCast, AddrSpaceCast:
		return true
	}
	return false
}

// IsDivision reports whether the opcode is undefined for a divisor of zero.
func (op Op) IsDivision() bool { return op == UDiv || op == SDiv || op == URem || op == SRem }

// IsTerminator reports whether the opcode ends a block.
func (op Op) IsTerminator() bool {
	switch op {
	case Ret, Br, Switch, IndirectBr, Invoke, CallBr, Resume, Unreachable, "catchswitch", "catchret", "cleanupret":
		return true
	}
	return false
}

// Flags is a set of the words that qualify an opcode.
type Flags uint32

// The flags.
const (
	NUW Flags = 1 << iota
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	InBounds
	NUSW
	Reassoc
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn
	Volatile
	Atomic
	Weak
	Tail
	MustTail
	NoTail

	Fast = Reassoc | NNaN | NInf | NSZ | ARcp | Contract | AFn
	// PoisonFlags promise something, and give poison where it is not so.
	PoisonFlags = NUW | NSW | Exact | Disjoint | NNeg | SameSign | InBounds | NUSW | NNaN | NInf
)

var flagNames = [...]string{
	"nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw", "reassoc", "nnan", "ninf",
	"nsz", "arcp", "contract", "afn", "volatile", "atomic", "weak", "tail", "musttail", "notail",
}

// FlagNamed returns the flags that a word stands for, or 0.
func FlagNamed(word string) Flags {
	if word == "fast" {
		return Fast
	}
	for i, name := range flagNames {
		if name == word {
			return 1 << i
		}
	}
	return 0
}

// Has reports whether any of the given flags is set.
func (f Flags) Has(some Flags) bool { return f&some != 0 }

func (f Flags) String() string {
	var words []string
	for i, name := range flagNames {
		if f.Has(1 << i) {
			words = append(words, name)
		}
	}
	return strings.Join(words, " ")
}
