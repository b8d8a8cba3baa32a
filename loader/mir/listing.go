package mir

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/mir"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/ll"
)

// IR is the module that is embedded in the file.
func (m *Module) IR() *ll.Module { return m.ir }

// Has reports whether the file has a function.
func (m *Module) Has(function string) bool { return m.byName[function] != nil }

// ReadListing reads a function as LLVM dumps it after a pass, with its frame, constants and jump tables.
// A dump leaves out the types of constants, so they are taken from the same function at the end of its compilation.
func ReadListing(code *trace.Listing, final *mir.Function) (*mir.Function, error) {
	var text strings.Builder
	text.WriteString(dumpStart + final.Name + ":\n")
	body := slices.IndexFunc(code.Lines, func(line *trace.Line) bool { return isLabel(line.Text) })
	for _, line := range code.Lines[max(body, 0):] {
		text.WriteString(line.Text + "\n")
	}
	text.WriteString(dumpEnd + "\n")
	m, err := Open(&source.Document{Name: final.Name, Form: trace.MIR, Text: text.String(), Settings: target.Settings{Triple: final.Subtarget.Triple}})
	if err != nil {
		return nil, err
	}
	f, err := m.Parse(m.entries[0].name)
	if err != nil {
		return nil, err
	}
	f.Subtarget = final.Subtarget
	f.Generated = true
	readPreamble(f, code.Lines[:max(body, 0)], final)
	return f, nil
}

var (
	frameObject = lazy.Regexp(`^fi#(-?\d+): (id=\d+ )?(?:size=(\d+))?.*?(?:\[SP([+-]\d+)?\])?$`)
	poolEntry   = lazy.Regexp(`^cp#(\d+): (.*), align=\d+$`)
	jumpTable   = lazy.Regexp(`^%jump-table\.(\d+):(.*)$`)
)

func readPreamble(f *mir.Function, lines []*trace.Line, final *mir.Function) {
	f.Frame.Objects, f.Frame.Fixed = map[int]mir.StackObject{}, map[int]mir.StackObject{}
	f.Constants, f.JumpTables = map[int]mir.Constant{}, map[int][]*mir.Block{}
	number := func(text string) int {
		n, _ := strconv.Atoi(text)
		return n
	}
	for _, line := range lines {
		text := strings.TrimSpace(line.Text)
		if parts := frameObject().FindStringSubmatch(text); parts != nil {
			object := mir.StackObject{Size: int64(number(parts[3])), Offset: int64(number(parts[4])), Scalable: parts[2] != ""}
			addFrameObject(f, number(parts[1]), object)
		}
		if parts := poolEntry().FindStringSubmatch(text); parts != nil {
			f.Constants[number(parts[1])] = typedConstant(final, number(parts[1]), parts[2])
		}
		if parts := jumpTable().FindStringSubmatch(text); parts != nil {
			f.JumpTables[number(parts[1])] = blocksNamed(f, strings.Fields(parts[2]))
		}
	}
}

// addFrameObject takes the objects in the order of a dump, in which the first with a negative index is %fixed-stack.0.
func addFrameObject(f *mir.Function, index int, object mir.StackObject) {
	if index >= 0 {
		f.Frame.Objects[index] = object
		return
	}
	if f.Subtarget.Arch() == target.X86 { // a dump counts from the return address
		object.Offset -= int64(f.Subtarget.PointerBits() / 8)
	}
	f.Frame.Fixed[len(f.Frame.Fixed)] = object
}

// typedConstant finds the entry of the final pool that has a value, under the same number if it can.
func typedConstant(final *mir.Function, id int, value string) mir.Constant {
	hasValue := func(c mir.Constant) bool { return c.Value == value || strings.HasSuffix(c.Value, " "+value) }
	if hasValue(final.Constants[id]) {
		return final.Constants[id]
	}
	for other := range len(final.Constants) {
		if hasValue(final.Constants[other]) {
			return final.Constants[other]
		}
	}
	return mir.Constant{Value: value}
}

func blocksNamed(f *mir.Function, names []string) (blocks []*mir.Block) {
	for _, name := range names {
		if i := slices.IndexFunc(f.Blocks, func(b *mir.Block) bool { return b.String() == name }); i >= 0 {
			blocks = append(blocks, f.Blocks[i])
		}
	}
	return blocks
}
