// Package objects reads LLVM's objects out of a stopped process: nodes, instructions,
// types and options. Where it can, it has LLVM print them, which depends on no layout.
package objects

import (
	"encoding/binary"
	"slices"
	"strings"

	"foldstep/engine/inside"
	"foldstep/engine/trace"
	"foldstep/loader/inside/ptrace"
	"foldstep/loader/inside/symbols"
)

// The functions of LLVM that the reader calls, by the start of their mangled names.
const (
	valueName        = "LLVMGetValueName2"
	isInstruction    = "LLVMIsAInstruction"
	instructionPlace = "LLVMInstructionGetDebugLoc"
	moduleOf         = "LLVMGetGlobalParent"
	firstBlockOf     = "LLVMGetFirstBasicBlock"
	functionOfBlock  = "LLVMGetBasicBlockParent"
	newSlots         = "_ZN4llvm17ModuleSlotTrackerC1EPKNS_6Module"
	numberFunction   = "_ZN4llvm17ModuleSlotTracker19incorporateFunctionE"
	localSlot        = "_ZN4llvm17ModuleSlotTracker12getLocalSlotE"
	printValue       = "_ZNK4llvm5Value5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerE"
	printOperand     = "_ZNK4llvm5Value14printAsOperandERNS_11raw_ostreamEbRNS_17ModuleSlotTrackerE"
	printType        = "_ZNK4llvm4Type5printERNS_11raw_ostreamE"
	opcodeName       = "_ZN4llvm11Instruction13getOpcodeNameEj"
	printPlace       = "_ZNK4llvm8DebugLoc5printERNS_11raw_ostreamE"
	printInstruction = "_ZNK4llvm12MachineInstr5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerE"
	printRegister    = "_ZNK4llvm14MachineOperand5printERNS_11raw_ostreamEPKNS_18TargetRegisterInfoE"
	printDetails     = "_ZNK4llvm6SDNode13print_detailsE"
	operationName    = "_ZNK4llvm6SDNode16getOperationNameB5cxx11E"
	valueTypeName    = "_ZNK4llvm3EVT12getEVTStringB5cxx11E"
	insertNode       = "_ZN4llvm12SelectionDAG10InsertNodeE"
	passRegistry     = "_ZN4llvm12PassRegistry15getPassRegistryEv"
	passInfo         = "_ZNK4llvm12PassRegistry11getPassInfoEPKv"
)

// Library is what readers need to know of a build of LLVM. It may be shared.
type Library struct {
	*symbols.Library
	functions    map[string]uint64
	streamVtable uint64
}

// NewLibrary looks for the functions that print LLVM's objects. What one that is missing would print stays unread.
func NewLibrary(l *symbols.Library) *Library {
	library := &Library{Library: l, functions: l.Starting(
		valueName, isInstruction, instructionPlace, moduleOf, firstBlockOf, functionOfBlock, newSlots, numberFunction, localSlot,
		printValue, printOperand, printType, opcodeName, printPlace, printInstruction, printRegister,
		printDetails, operationName, valueTypeName, insertNode, passRegistry, passInfo)}
	for address, name := range l.Vtables() {
		if name == "_ZTVN4llvm19raw_svector_ostreamE" {
			library.streamVtable = address
		}
	}
	return library
}

// CanTellFunctionsApart reports whether the reader can find a function's name, without which it is of no use.
func (l *Library) CanTellFunctionsApart() bool { return l.functions[valueName] != 0 }

// Reader reads the objects that belong to one function at a time.
type Reader struct {
	process *ptrace.Process
	library *Library
	offset  uint64 // from the library's addresses to the process's
	release int
	origin  func(location string) trace.Origin

	scratch uint64 // memory for the arguments and results of calls

	function, context uint64 // the llvm::Function, and its LLVMContext
	slots             bool   // the slot tracker is set up for the function
	machineFunction   uint64
	graphReader

	origins map[uint64]trace.Origin // by DILocation
	values  map[valueKey]inside.Value
}

// The parts of the scratch memory.
const (
	scratchArgument = 0
	scratchResult   = 256
	scratchSlots    = 512
	scratchListener = 1024
	scratchStream   = 2048
	scratchText     = scratchStream + 64
	longestText     = 1 << 16
)

// NewReader reads from a process that has the library mapped at an offset. release is LLVM's major
// version, and origin makes sense of a debug location as LLVM prints it.
func NewReader(p *ptrace.Process, l *Library, offset uint64, release int, origin func(string) trace.Origin) (*Reader, error) {
	scratch, err := p.Allocate(0, scratchText+2*longestText, ptrace.Data)
	return &Reader{
		process: p, library: l, offset: offset, release: release, origin: origin, scratch: scratch,
		origins: map[uint64]trace.Origin{}, values: map[valueKey]inside.Value{},
		graphReader: graphReader{operations: map[int32]string{}, types: map[[2]uint64]string{}, details: map[detailsKey]string{}},
	}, err
}

// Begin makes an llvm::Function the one whose objects are read.
func (r *Reader) Begin(function uint64) {
	r.function, r.context = function, r.contextOf(function)
	r.slots, r.machineFunction = false, 0
	r.Forget()
}

// Forget drops what was read of instructions, which LLVM may have changed since.
func (r *Reader) Forget() { clear(r.values) }

// call gives 0 if the library lacks the function, or it crashes.
func (r *Reader) call(name string, arguments ...uint64) uint64 {
	result, _ := r.try(name, arguments...)
	return result
}

func (r *Reader) try(name string, arguments ...uint64) (result uint64, ok bool) {
	function := r.library.functions[name]
	if function == 0 {
		return 0, false
	}
	result, err := r.process.Call(function+r.offset, arguments...)
	if err != nil {
		return 0, false
	}
	return result, true
}

// printed calls a method that prints its object to a stream, and gives the text.
// The stream is a raw_svector_ostream, whose vector has its storage right behind it.
func (r *Reader) printed(method string, object uint64, arguments ...uint64) string {
	const firstMethod, vectorHeader = 16, 24
	if r.library.streamVtable == 0 {
		return ""
	}
	stream, vector := r.scratch+scratchStream, r.scratch+scratchText
	r.process.WriteWords(stream, r.library.streamVtable+r.offset+firstMethod, 0, 0, 0, 0, 0, vector, vector, vector+vectorHeader, 0, longestText)
	if _, ok := r.try(method, slices.Concat([]uint64{object, stream}, arguments)...); !ok {
		return ""
	}
	return r.textAt(vector)
}

// returnedString calls a method that returns a std::string.
func (r *Reader) returnedString(method string, arguments ...uint64) string {
	result := r.scratch + scratchResult
	if _, ok := r.try(method, slices.Concat([]uint64{result}, arguments)...); !ok {
		return ""
	}
	return r.textAt(result)
}

// textAt reads a pointer and a length, which is how a StringRef, a SmallString and a std::string begin.
func (r *Reader) textAt(address uint64) string {
	return r.text(r.process.Word(address), r.process.Word(address+8))
}

func (r *Reader) text(address, length uint64) string {
	if length > longestText {
		return ""
	}
	text := make([]byte, length)
	if !r.process.Read(address, text) {
		return ""
	}
	return string(text)
}

func (r *Reader) uint32At(address uint64) uint32 {
	var field [4]byte
	r.process.Read(address, field[:])
	return binary.LittleEndian.Uint32(field[:])
}

// originOf reads a DILocation.
func (r *Reader) originOf(location uint64) trace.Origin {
	origin, known := r.origins[location]
	if !known && location != 0 {
		r.process.WriteWords(r.scratch+scratchArgument, location)
		origin = r.origin(r.printed(printPlace, r.scratch+scratchArgument))
		r.origins[location] = origin
	}
	return origin
}

// VirtualFunction finds, among an object's virtual functions, the first of the given names that it has.
func (r *Reader) VirtualFunction(object uint64, names ...string) uint64 {
	const mostSlots = 64
	vtable := r.process.Word(object)
	slots := map[string]uint64{}
	for slot := range uint64(mostSlots) {
		address := r.process.Word(vtable + 8*slot)
		f, found := r.library.FunctionAt(address - r.offset)
		if !found {
			break
		}
		slots[inside.Unqualified(symbols.Name(f.Mangled))] = address
	}
	for _, name := range names {
		if slots[name] != 0 {
			return slots[name]
		}
	}
	return 0
}

// PassName is the name on the command line of a pass of the legacy pass manager.
func (r *Reader) PassName(pass uint64) string {
	const id, argument = 16, 16
	info := r.call(passInfo, r.call(passRegistry), r.process.Word(pass+id))
	return r.textAt(info + argument)
}

// oneLine makes printed text fit a line of a terminal.
func oneLine(text string) string {
	return trace.Printable(strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " "))
}
