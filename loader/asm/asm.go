// Package asm reads the blocks of LLVM's verbose assembly, with what its comments say of loops and spills.
package asm

import (
	"strconv"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/loops"
)

// Function is one function of an assembly file.
type Function struct {
	Name   string
	Blocks []*loops.Block
}

var (
	blockLabel = lazy.Regexp(`^[.$]?L?(?:\.\.)?(BB\d+_\d+):`)
	inLoop     = lazy.Regexp(`^in Loop: Header=(BB\d+_\d+) Depth=(\d+)`)
	loopHeader = lazy.Regexp(`^=>\s*This (?:Inner )?Loop Header: Depth=(\d+)`)
	stackUse   = lazy.Regexp(`(?:-byte|-size) (?:Folded )?(Spill|Reload)\b`)
	location   = lazy.Regexp(`^(.*?):(\d+):(\d+)(?: @\[|$)`)
)

// reader keeps its place in the text.
type reader struct {
	functions []Function
	marker    string // what starts a comment on this target
	block     *loops.Block
	place     loops.Place
	setting   string
	rename    func(string) string
}

// Read lists the functions of a text, in order. The name of each source file is passed through rename.
func Read(text string, rename func(file string) string) []Function {
	r := reader{rename: rename}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if r.marker != "" {
			r.readLine(line)
		} else if before, name, found := strings.Cut(line, " -- Begin function "); found {
			r.begin(name, before)
		}
	}
	return r.functions
}

func (r *reader) begin(name, before string) {
	words := strings.Fields(before)
	if len(words) == 0 {
		return
	}
	r.functions = append(r.functions, Function{Name: name})
	r.marker, r.block, r.place, r.setting = words[len(words)-1], nil, loops.Place{}, ""
}

func (r *reader) readLine(line string) {
	code, comment := r.cutComment(line)
	mnemonic, operands := code, ""
	if space := strings.IndexAny(code, " \t"); space >= 0 {
		mnemonic, operands = code[:space], strings.TrimSpace(code[space:])
	}
	switch {
	case comment == "-- End function":
		r.marker = ""
		return
	case code == "" && strings.HasPrefix(comment, "%bb."):
		number, rest, _ := strings.Cut(strings.TrimPrefix(comment, "%bb."), ":")
		r.startBlock("BB" + strconv.Itoa(len(r.functions)-1) + "_" + number)
		_, comment = r.cutComment(strings.TrimSpace(rest))
	case strings.HasSuffix(mnemonic, ":"):
		if label := blockLabel().FindStringSubmatch(code); label != nil {
			r.startBlock(label[1])
		}
	case mnemonic == ".loc", mnemonic == ".cv_loc":
		r.place = r.readPlace(comment)
		return
	case code != "" && code[0] != '.' && code[0] != '#' && !strings.HasPrefix(code, r.marker) && r.block != nil:
		r.addInstruction(mnemonic, operands)
	}
	if comment != "" && r.block != nil {
		r.readComment(comment)
	}
}

// cutComment splits a line at the marker. On Arm "#" starts an immediate and "@" a comment, so only a marker between spaces counts.
func (r *reader) cutComment(line string) (code, comment string) {
	if rest, found := strings.CutPrefix(line, r.marker+" "); found {
		return "", strings.TrimSpace(rest)
	}
	code, comment, _ = strings.Cut(line, " "+r.marker+" ")
	return strings.TrimSpace(code), strings.TrimSpace(comment)
}

func (r *reader) startBlock(label string) {
	r.block = &loops.Block{Label: label}
	f := &r.functions[len(r.functions)-1]
	f.Blocks = append(f.Blocks, r.block)
}

func (r *reader) addInstruction(mnemonic, operands string) {
	if mnemonic == "vsetvli" || mnemonic == "vsetivli" {
		r.setting = operands
	}
	r.block.Instructions = append(r.block.Instructions, loops.Instruction{Mnemonic: mnemonic, Operands: operands, Place: r.place, Setting: r.setting})
}

// readComment takes a comment for the last instruction, or for the block if that has none yet. A comment may go on over several lines.
func (r *reader) readComment(comment string) {
	b := r.block
	if len(b.Instructions) > 0 {
		if use := stackUse().FindStringSubmatch(comment); use != nil {
			last := &b.Instructions[len(b.Instructions)-1]
			last.Spill = last.Spill || use[1] == "Spill"
			last.Reload = last.Reload || use[1] == "Reload"
		}
		return
	}
	if name, found := strings.CutPrefix(comment, "%"); found {
		b.IRName = strings.Trim(name, `"`)
	} else if loop := inLoop().FindStringSubmatch(comment); loop != nil {
		b.Header = loop[1]
		b.Depth, _ = strconv.Atoi(loop[2])
	} else if loop := loopHeader().FindStringSubmatch(comment); loop != nil {
		b.Header = b.Label
		b.Depth, _ = strconv.Atoi(loop[1])
	}
}

// readPlace reads the innermost place of "x.h:3:7 @[ a.c:9:2 ]".
func (r *reader) readPlace(comment string) loops.Place {
	fields := location().FindStringSubmatch(comment)
	if fields == nil {
		return loops.Place{}
	}
	line, _ := strconv.Atoi(fields[2])
	column, _ := strconv.Atoi(fields[3])
	return loops.Place{File: r.rename(fields[1]), Line: line, Column: column}
}
