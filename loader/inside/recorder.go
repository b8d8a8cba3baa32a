package inside

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/inside"
	"foldstep/loader/inside/ptrace"
	"foldstep/loader/inside/symbols"
	"foldstep/loader/inside/x86"
)

// A hookable is a function that may be a fold, and whose start can be overwritten with a jump.
type hookable struct {
	address  uint64
	name     string
	prologue x86.Prologue
}

// findFolds lists the functions that work on nodes or instructions, and are neither questions nor helpers.
func (l *library) findFolds() (folds []hookable) {
	const shortest = 48 // bytes; no fold is shorter
	seen := map[uint64]bool{}
	for _, sign := range []string{"6SDNode", "7SDValue", "InstCombiner", "IRBuilder", "13SimplifyQuery", "13VectorCombine"} {
		for f := range l.Search(sign) {
			if seen[f.Address] || f.Size < shortest || strings.HasPrefix(f.Mangled, "_ZZ") || strings.Contains(f.Mangled, "PatternMatch") {
				continue
			}
			seen[f.Address] = true
			name := symbols.Name(f.Mangled)
			if !inside.MayFold(name) || name == inside.CombineFunction {
				continue
			}
			if prologue := x86.PrologueOf(l.Code(f)); prologue != nil {
				folds = append(folds, hookable{f.Address, name, prologue})
			}
		}
	}
	return folds
}

// A recorder notes which folds succeed, with code that runs within the process. Nearly all fail,
// and a stop for each would make a compilation many times slower. The process stops
// only when a root, a function that a pass calls for each node or instruction, succeeds.
//
// Each fold's start jumps to a stub. Within a root, the stub keeps the return address on a
// stack of frames, and has the fold return to code that logs its result unless that is zero.
type recorder struct {
	*session
	hooks []hook
	data  uint64
	// succeeded is an instruction that runs when a root returns something other than zero.
	succeeded uint64
	leave     uint64
}

type hook struct {
	hookable
	folder *inside.Folder // nil unless it is a root
	start  uint64         // an instruction that runs before the function, with the arguments in place
}

// The layout of a recorder's data.
const (
	dataTop       = 0  // of the stack of frames
	dataLogEnd    = 8  // where the next entry goes
	dataArguments = 16 // the first three of the root
	dataFrames    = 64
	dataLog       = dataFrames + 256*recordSize
	dataEnd       = dataLog + 32768*recordSize

	// A frame is the hook, the return address, and the log's end at the time.
	// An entry is the hook, the return address, the result and the frame's address.
	recordSize = 32
)

// combiner stands for the DAG combiner among the folders.
var combiner = &inside.Folder{Function: inside.CombineFunction}

// record hooks the library's folds. combines may be nil.
func (s *session) record(combines *counter) (*recorder, error) {
	const commonSize, stubSize = 512, 64
	r := &recorder{session: s}
	roots := map[uint64]*inside.Folder{}
	for i := range inside.Folders {
		for _, f := range s.library.find(inside.Folders[i].Function) {
			roots[f.Address] = &inside.Folders[i]
		}
	}
	for _, f := range s.library.folds() {
		r.hooks = append(r.hooks, hook{hookable: f, folder: roots[f.address]})
	}
	if combines != nil {
		r.hooks = append(r.hooks, hook{hookable: hookable{address: combines.function.Address, name: inside.CombineFunction}, folder: combiner})
	}
	code, err := s.allocateNear(uint64(commonSize+stubSize*len(r.hooks)), ptrace.Code)
	if err != nil {
		return nil, err
	}
	r.data, err = s.allocateNear(dataEnd, ptrace.Data)
	if err != nil {
		return nil, err
	}
	s.WriteWords(r.data+dataTop, r.data+dataFrames)

	a := &x86.Assembler{Start: code}
	r.assembleLeave(a)
	enter := a.Here()
	r.assembleEnter(a)
	for i := range r.hooks {
		h := &r.hooks[i]
		id := uint32(i) << 1
		if h.folder != nil {
			id |= 1
		}
		h.start = a.Here()
		a.Emit(0x90)          // nop
		a.EmitWith(id, 0x68)  // push id
		a.EmitTo(enter, 0xe8) // call enter
		if h.folder == combiner {
			a.Jump(combines.code)
		} else {
			a.Resume(h.prologue, h.address+s.offset)
		}
		s.redirect(h.address+s.offset, h.start)
	}
	s.Write(code, a.Code)
	return r, nil
}

// assembleEnter writes what a stub calls. Like assembleLeave it keeps every register, since
// the caller of a static function may rely on those that the function is known to leave alone.
func (r *recorder) assembleEnter(a *x86.Assembler) {
	const id, returnAddress = 24, 32 // on the stack
	leave := func() {
		a.Emit(0x59, 0x58)       // pop rcx; pop rax
		a.Emit(0xc2, 0x08, 0x00) // ret 8
	}
	a.Emit(0x50, 0x51)                            // push rax; push rcx
	a.EmitTo(r.data+dataTop, 0x48, 0x8b, 0x05)    // mov rax, [top]
	a.EmitTo(r.data+dataFrames, 0x48, 0x8d, 0x0d) // lea rcx, [frames]
	a.Emit(0x48, 0x39, 0xc8)                      // cmp rax, rcx
	a.SkipIf(x86.NotEqual, func() {
		a.Emit(0xf6, 0x44, 0x24, id, 0x01) // test byte [rsp+id], 1: is it a root?
		a.SkipIf(x86.NotEqual, leave)
		a.EmitTo(r.data+dataArguments, 0x48, 0x89, 0x3d)    // mov [arguments], rdi
		a.EmitTo(r.data+dataArguments+8, 0x48, 0x89, 0x35)  // mov [arguments+8], rsi
		a.EmitTo(r.data+dataArguments+16, 0x48, 0x89, 0x15) // mov [arguments+16], rdx
		a.EmitTo(r.data+dataLog, 0x48, 0x8d, 0x0d)          // lea rcx, [log]
		a.EmitTo(r.data+dataLogEnd, 0x48, 0x89, 0x0d)       // mov [logEnd], rcx
	})
	a.EmitTo(r.data+dataLog, 0x48, 0x8d, 0x0d) // lea rcx, [log]: where the frames end
	a.Emit(0x48, 0x39, 0xc8)                   // cmp rax, rcx
	a.SkipIf(x86.NotBelow, func() {
		a.Emit(0xff, 0x74, 0x24, id, 0x8f, 0x00)               // push [rsp+id]; pop [rax]
		a.Emit(0xff, 0x74, 0x24, returnAddress, 0x8f, 0x40, 8) // push [rsp+returnAddress]; pop [rax+8]
		a.EmitTo(r.data+dataLogEnd, 0xff, 0x35)                // push [logEnd]
		a.Emit(0x8f, 0x40, 16)                                 // pop [rax+16]
		a.Emit(0x48, 0x83, 0xc0, recordSize)                   // add rax, recordSize
		a.EmitTo(r.data+dataTop, 0x48, 0x89, 0x05)             // mov [top], rax
		a.EmitTo(r.leave, 0x48, 0x8d, 0x0d)                    // lea rcx, [leave]
		a.Emit(0x48, 0x89, 0x4c, 0x24, returnAddress)          // mov [rsp+returnAddress], rcx
	})
	leave()
}

// assembleLeave writes what a hooked function returns to.
func (r *recorder) assembleLeave(a *x86.Assembler) {
	r.leave = a.Here()
	leave := func() {
		a.EmitTo(r.data+dataLogEnd, 0x48, 0x89, 0x15) // mov [logEnd], rdx
		a.Emit(0x5e, 0x5a, 0x59, 0xc3)                // pop rsi; pop rdx; pop rcx; ret
	}
	a.Emit(0x50, 0x51, 0x52, 0x56)                // push rax, as room for the return address; push rcx; push rdx; push rsi
	a.EmitTo(r.data+dataTop, 0x48, 0x8b, 0x0d)    // mov rcx, [top]
	a.Emit(0x48, 0x83, 0xe9, recordSize)          // sub rcx, recordSize
	a.EmitTo(r.data+dataTop, 0x48, 0x89, 0x0d)    // mov [top], rcx
	a.Emit(0x48, 0x8b, 0x51, 8)                   // mov rdx, [rcx+8]
	a.Emit(0x48, 0x89, 0x54, 0x24, 24)            // mov [rsp+24], rdx
	a.Emit(0x48, 0x8b, 0x51, 16)                  // mov rdx, [rcx+16]: a failure drops what was logged within it
	a.Emit(0x48, 0x85, 0xc0)                      // test rax, rax
	a.SkipIf(x86.NotEqual, leave)                 // for zero
	a.EmitTo(r.data+dataLogEnd, 0x48, 0x8b, 0x15) // mov rdx, [logEnd]
	a.EmitTo(r.data+dataEnd, 0x48, 0x8d, 0x35)    // lea rsi, [end]
	a.Emit(0x48, 0x39, 0xf2)                      // cmp rdx, rsi
	a.SkipIf(x86.Below, leave)                    // the log is full, and the root stays unnamed
	a.Emit(0xff, 0x31, 0x8f, 0x02)                // push [rcx]; pop [rdx]
	a.Emit(0xff, 0x71, 8, 0x8f, 0x42, 8)          // push [rcx+8]; pop [rdx+8]
	a.Emit(0x48, 0x89, 0x42, 16)                  // mov [rdx+16], rax
	a.Emit(0x48, 0x89, 0x4a, 24)                  // mov [rdx+24], rcx
	a.Emit(0x48, 0x83, 0xc2, recordSize)          // add rdx, recordSize
	a.EmitTo(r.data+dataFrames, 0x48, 0x8d, 0x35) // lea rsi, [frames]
	a.Emit(0x48, 0x39, 0xf1)                      // cmp rcx, rsi
	a.SkipIf(x86.NotEqual, func() {
		r.succeeded = a.Here()
		a.Emit(0x90) // nop
	})
	leave()
}

// withinRoot reports whether a root is running.
func (r *recorder) withinRoot() bool { return r.Word(r.data+dataTop) != r.data+dataFrames }

// A success is a root that has returned, with the folds that succeeded within it.
type success struct {
	*inside.Call
	folder    *inside.Folder
	arguments [6]uint64 // the first three
	result    uint64
}

// lastSuccess reads the log, in a process that stands at succeeded. Objects are known only by their addresses.
func (r *recorder) lastSuccess() success {
	entry := r.RDX - recordSize
	s := success{folder: r.hooks[r.Word(entry)>>1].folder, result: r.Word(entry + 16)}
	for i := range uint64(3) {
		s.arguments[i] = r.Word(r.data + dataArguments + 8*i)
	}
	s.Call, _ = r.readCall(entry, x86.Word)
	return s
}

// readCall reads an entry and those of the calls within it, which come before it. It gives the entry before all those.
func (r *recorder) readCall(entry uint64, outer x86.Use) (call *inside.Call, previous uint64) {
	use, result, frame := outer, r.Word(entry+16), r.Word(entry+24)
	if returnAddress := r.Word(entry + 8); returnAddress != r.leave { // which it is after a call in tail position
		use = r.useAt(returnAddress, outer)
	}
	call = &inside.Call{Function: r.hooks[r.Word(entry)>>1].name}
	switch {
	case use == x86.Word:
		call.Answer = byAddress(result)
	case use != x86.Unused && uint8(result) <= 1:
		call.Answer = inside.Value{Kind: inside.Truth, Number: int64(uint8(result))}
	}
	previous = entry - recordSize
	for previous >= r.data+dataLog && r.Word(previous+24) > frame {
		var nested *inside.Call
		byHelper := r.isInHelper(r.Word(previous + 8))
		nested, previous = r.readCall(previous, use)
		if !byHelper {
			call.Calls = append(call.Calls, nested)
		}
	}
	slices.Reverse(call.Calls)
	return call, previous
}

// isInHelper reports whether an address is in a function that makes a part of a fold's result.
// What such a function folds on its way, as getNode does with constants, is not the fold.
func (r *recorder) isInHelper(address uint64) bool {
	holder, _ := r.library.FunctionAt(address - r.offset)
	f := r.library.functionAt(holder.Address)
	return f != nil && f.role != inside.Transparent && !inside.MayFold(f.Name)
}

func byAddress(address uint64) inside.Value {
	return inside.Value{Kind: inside.Something, Text: strconv.FormatUint(address, 16)}
}
