package whole

import (
	"cmp"
	"strings"
	"sync"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/abi"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/target"
)

// A routine is a function of the C library or of the compiler's runtime that is run rather than compared,
// because LLVM turns calls of it into instructions, and instructions into calls of it.
type routine struct {
	// params and result have a letter for each type: see typeOf.
	params, result string
	allocates      bool // only the optimiser rewrites it, so in the back end it is an event
	run            func(routineCall) ssa.Value
}

type routineCall struct {
	*world
	m      *ireval.Machine
	x      []ssa.Value
	result ssa.Type
	flags  ir.Flags
}

// The functions whose calls LLVM may turn into calls of others, or remove, and that are no routines here.
var (
	outputFunctions    = strings.Fields("printf iprintf puts putchar fprintf fiprintf fputs fputc putc fwrite vprintf vfprintf")
	rewrittenFunctions = append(strings.Fields(`sprintf siprintf snprintf strcat strncat strncpy stpncpy strlcpy strlcat strrchr strstr strpbrk
		strspn strcspn strtol strtoul strtoll strtoull strtod strtof atoi atol atoll strdup strndup strnlen wcslen memccpy mempcpy memrchr bcopy bzero
		isdigit isascii toascii ffs ffsl ffsll fls aligned_alloc __memcpy_chk __memmove_chk __memset_chk __strcpy_chk __sprintf_chk __snprintf_chk`),
		outputFunctions...)
)

func (r *routine) signature(name string, caller *ir.Function) abi.Signature {
	typeOf := func(letter rune) abi.Param {
		t := map[rune]*ir.Type{
			'v': ir.Void, 'p': ir.Ptr, 'z': ir.IntType(caller.Layout.PointerBits), 'i': ir.I32, 'l': ir.I64, 'q': ir.IntType(128),
			'h': ir.Half, 'f': ir.Float, 'd': ir.Double,
			'I': ir.StructType([]*ir.Type{ir.I32, ir.I32}, false), 'L': ir.StructType([]*ir.Type{ir.I64, ir.I64}, false),
		}[letter]
		if caller.Subtarget.Arch() == target.RISCV {
			return abi.Param{Type: t, Attributes: ir.Attributes{"signext": ""}}
		}
		return abi.Param{Type: t}
	}
	s := abi.Signature{Result: typeOf(rune(r.result[0]))}
	if strings.HasPrefix(name, "__aeabi_") {
		s.Attributes = ir.Attributes{"arm_aapcscc": ""}
	}
	for _, letter := range r.params {
		s.Params = append(s.Params, typeOf(letter))
	}
	return s
}

type library map[string]*routine

// add takes names with spaces between them, and a signature such as "pz:i".
func (l library) add(names, signature string, run func(routineCall) ssa.Value) {
	params, result, _ := strings.Cut(signature, ":")
	for name := range strings.FieldsSeq(names) {
		l[name] = &routine{params: params, result: result, run: run}
	}
}

var routines = sync.OnceValue(func() library {
	l := library{}
	l.addAllocation()
	for _, r := range l {
		r.allocates = true
	}
	l.addMemory()
	l.addMath()
	l.addIntegerRuntime()
	l.addFloatRuntime()
	return l
})

// operation is a routine that does what an instruction or intrinsic does.
func operation(name string) func(routineCall) ssa.Value {
	return func(c routineCall) ssa.Value {
		return c.apply(ssa.Operation{Name: name, Result: c.result, Operands: c.x})
	}
}

func (c routineCall) apply(op ssa.Operation) ssa.Value {
	op.Flags = c.flags
	v, covered := c.m.Apply(op)
	if !covered {
		return c.m.Decline(op.Name, op.Result)
	}
	return v
}

// bits is an argument that the routine cannot go on without.
func (c routineCall) bits(i int) uint64 {
	c.m.Need(c.x[i].Lane(), "an argument of a library function")
	return c.x[i].Lane().Bits
}

func (l library) addAllocation() {
	l.add("malloc _Znwm _Znam _Znwj _Znaj", "z:p", func(c routineCall) ssa.Value { return c.pointer(c.newHeapBlock(c.bits(0))) })
	l.add("calloc", "zz:p", func(c routineCall) ssa.Value {
		size := min(c.bits(0), heapBlockSize) * min(c.bits(1), heapBlockSize)
		block := c.pointer(c.newHeapBlock(size))
		c.m.Transfer("memset", []ssa.Value{block, ssa.Int(8).Small(0), ssa.Int(64).Small(int(size))})
		return block
	})
	l.add("realloc", "pz:p", func(c routineCall) ssa.Value {
		block := c.pointer(c.newHeapBlock(c.bits(1)))
		if old := c.objectAt(c.bits(0)); old != nil && c.halt == nil {
			c.m.Transfer("memmove", []ssa.Value{block, c.x[0], ssa.Int(64).Small(int(min(c.bits(1), old.end-c.bits(0))))})
		}
		c.free()
		return block
	})
	l.add("free _ZdlPv _ZdaPv", "p:v", routineCall.free)
	l.add("_ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj", "pz:v", routineCall.free)
}

// free makes stores to a block dead. The regions are the case's, so only the run that draws it marks them.
func (c routineCall) free() ssa.Value {
	switch o := c.objectAt(c.bits(0)); {
	case c.bits(0) == 0:
	case o != nil && (o.kind == heapObject && !o.freed || o.kind == regionObject):
		o.freed = o.freed || o.kind == heapObject || c.drawer != nil
	case c.drawer != nil:
		c.m.Violate("it frees %s, which is no block of the heap", c.Place(c.bits(0)))
	}
	return ssa.Value{}
}

func (l library) addMemory() {
	transfer := func(name string, order ...int) func(routineCall) ssa.Value {
		return func(c routineCall) ssa.Value {
			operands := append(c.x[:len(c.x):len(c.x)], ssa.Int(8).Small(0))
			c.m.Transfer(name, []ssa.Value{operands[order[0]], operands[order[1]], operands[order[2]]})
			return c.x[0]
		}
	}
	l.add("memcpy", "ppz:p", transfer("memcpy", 0, 1, 2))
	l.add("memmove", "ppz:p", transfer("memmove", 0, 1, 2))
	l.add("memset", "piz:p", transfer("memset", 0, 1, 2))
	for _, alignment := range []string{"", "4", "8"} {
		l.add("__aeabi_memcpy"+alignment, "ppz:v", transfer("memcpy", 0, 1, 2))
		l.add("__aeabi_memmove"+alignment, "ppz:v", transfer("memmove", 0, 1, 2))
		l.add("__aeabi_memset"+alignment, "pzi:v", transfer("memset", 0, 2, 1))
		l.add("__aeabi_memclr"+alignment, "pz:v", transfer("memset", 0, 2, 1))
	}
	l.add("memcmp bcmp", "ppz:i", func(c routineCall) ssa.Value { return c.compare(c.bits(2), false) })
	l.add("strncmp", "ppz:i", func(c routineCall) ssa.Value { return c.compare(c.bits(2), true) })
	l.add("strcmp", "pp:i", func(c routineCall) ssa.Value { return c.compare(longestString, true) })
	l.add("strlen", "p:z", func(c routineCall) ssa.Value { return c.result.Small(int(c.length(c.bits(0)))) })
	l.add("memchr", "piz:p", func(c routineCall) ssa.Value { return c.find(c.bits(2)) })
	l.add("strchr", "pi:p", func(c routineCall) ssa.Value { return c.find(c.length(c.bits(0)) + 1) })
	l.add("strcpy", "pp:p", func(c routineCall) ssa.Value { return c.pointer(c.copyString() - c.length(c.bits(0))) })
	l.add("stpcpy", "pp:p", func(c routineCall) ssa.Value { return c.pointer(c.copyString()) })
}

const longestString = 1 << 12

// byteAt is false if the run cannot go on.
func (c routineCall) byteAt(address uint64, index uint64) (value uint64, ok bool) {
	c.m.Steps++
	if index >= longestString {
		c.stop(machine.Haltf(machine.OutOfSteps, "a library function reads more than %d bytes", longestString))
	}
	lane := c.m.Load(ssa.Int(8), machine.Of(address+index)).Lane()
	c.m.Need(lane, "a byte that a library function reads")
	c.stop(c.m.Halted())
	return lane.Bits, c.halt == nil
}

// compare reads on past a difference unless it is of strings, since the code that replaces a call may.
func (c routineCall) compare(length uint64, isString bool) ssa.Value {
	order := 0
	for i := range length {
		if order != 0 { // the rest must be there, but may be undefined
			c.m.Load(ssa.Int(8), machine.Of(c.bits(0)+i))
			c.m.Load(ssa.Int(8), machine.Of(c.bits(1)+i))
			c.stop(c.m.Halted())
			if c.halt != nil || i >= longestString {
				break
			}
			continue
		}
		a, _ := c.byteAt(c.bits(0), i)
		b, ok := c.byteAt(c.bits(1), i)
		order = cmp.Or(order, cmp.Compare(a, b))
		if !ok || isString && (order != 0 || a == 0) {
			break
		}
	}
	if c.choosesOtherwise {
		order *= 77
	}
	return c.result.Small(order)
}

func (c routineCall) length(address uint64) (n uint64) {
	for {
		if b, ok := c.byteAt(address, n); !ok || b == 0 {
			return n
		}
		n++
	}
}

func (c routineCall) find(length uint64) ssa.Value {
	for i := range length {
		if b, ok := c.byteAt(c.bits(0), i); !ok || b == c.bits(1)&0xff {
			return c.pointer(c.bits(0) + i)
		}
	}
	return c.pointer(0)
}

// copyString returns the address of the copy's last byte.
func (c routineCall) copyString() uint64 {
	length := c.length(c.bits(1))
	c.m.Transfer("memcpy", []ssa.Value{c.x[0], c.x[1], ssa.Int(64).Small(int(length) + 1)})
	return c.bits(0) + length
}
