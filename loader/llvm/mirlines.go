package llvm

import (
	"cmp"
	"strconv"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/lazy"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// placeInFile gives the instructions of a test of MIR the lines of the file
// that they are written on, since such a file has no debug locations. A pass's
// result inherits the line of the instruction that read the same before the
// pass, or else of the one that defined the same register, or stood in its place.
func (b *builder) placeInFile(stages []source.Stage) {
	written := b.writtenBody()
	var printed, placed *trace.Listing // the stage before: as LLVM printed it, and as it is shown
	var names registerNames
	for _, stage := range stages {
		code := stage.Observed.Code
		if code == nil || code.Form != trace.MIR {
			return
		}
		switch {
		case printed == nil:
			byOpcode := func(line *trace.Line) string { return line.Opcode }
			names = pairRegisters(inheritOrigins(code, written, byOpcode), written)
			placed = inheritOrigins(names.apply(code), written, byOpcode)
		case code != printed:
			placed = inheritOrigins(names.apply(code), placed, func(line *trace.Line) string { return line.Text })
		}
		printed, stage.Observed.Code = code, placed
	}
}

// registerNames undoes how llc numbers the virtual registers anew as it reads them.
type registerNames struct {
	written map[string]string // by llc's name; empty if llc kept all the numbers
	unused  int               // a number above any in the file
}

var numberedRegister = lazy.Regexp(`%\d+\b`)

func pairRegisters(printed, written *trace.Listing) registerNames {
	names := registerNames{written: map[string]string{}}
	results := map[int][]string{} // by line of the file
	for _, line := range written.Lines {
		results[line.Origin.Line] = numberedRegister().FindAllString(strings.Join(line.Defines, " "), -1)
	}
	renumbered := false
	for _, line := range printed.Lines {
		own := results[line.Origin.Line]
		for i, name := range numberedRegister().FindAllString(strings.Join(line.Defines, " "), len(own)) {
			names.written[name] = own[i]
			names.unused = max(names.unused, atoi(own[i][1:])+1)
			renumbered = renumbered || name != own[i]
		}
	}
	if !renumbered {
		return registerNames{}
	}
	return names
}

func (names registerNames) apply(code *trace.Listing) *trace.Listing {
	if len(names.written) == 0 {
		return code
	}
	rename := func(name string) string {
		return cmp.Or(names.written[name], "%"+strconv.Itoa(names.unused+atoi(name[1:])))
	}
	renamed := &trace.Listing{Form: code.Form}
	for _, line := range code.Lines {
		text := numberedRegister().ReplaceAllStringFunc(line.Text, rename)
		opcode, defines := opcodeAndResults(code.Form, text)
		renamed.Lines = append(renamed.Lines, &trace.Line{Text: text, Opcode: opcode, Defines: defines})
	}
	return renamed
}

// writtenBody is the function's instructions as the file has them.
func (b *builder) writtenBody() *trace.Listing {
	body := &trace.Listing{Form: trace.MIR}
	lines := linesOf(b.request.Text)
	for _, f := range b.functions {
		inBody := false
		for number := max(1, f.FirstLine); f.Name == b.function && number <= min(f.LastLine, len(lines)); number++ {
			text := lines[number-1]
			if opcode, defines := opcodeAndResults(trace.MIR, text); inBody && opcode != "" && !strings.HasPrefix(strings.TrimSpace(text), ";") {
				body.Lines = append(body.Lines, &trace.Line{Opcode: opcode, Defines: defines, Origin: trace.Origin{File: b.request.Path, Line: number}})
			}
			inBody = inBody || strings.HasPrefix(text, "body:")
		}
	}
	return body
}

// inheritOrigins copies a listing, with the origins of the earlier one's lines that have the same key.
func inheritOrigins(code, earlier *trace.Listing, key func(*trace.Line) string) *trace.Listing {
	keys := func(listing *trace.Listing) (keys []string) {
		for _, line := range listing.Lines {
			keys = append(keys, key(line))
		}
		return keys
	}
	origins := make([]trace.Origin, len(code.Lines))
	hunks := dump.Align(keys(earlier), keys(code), func(i, j int) { origins[j] = earlier.Lines[i].Origin })
	known := map[string]trace.Origin{} // by the key of a line that has gone, and by its first result
	for _, hunk := range hunks {
		for _, line := range earlier.Lines[hunk.Start:hunk.End] {
			known[key(line)] = line.Origin
			if len(line.Defines) > 0 && line.Defines[0][0] == '%' {
				known[line.Defines[0]] = line.Origin
			}
		}
	}
	for _, hunk := range hunks {
		for j := hunk.ReplStart; j < hunk.ReplEnd; j++ {
			line := code.Lines[j]
			origin, found := known[key(line)]
			if !found && len(line.Defines) > 0 {
				origin, found = known[line.Defines[0]]
			}
			if !found && hunk.End-hunk.Start == hunk.ReplEnd-hunk.ReplStart {
				origin = earlier.Lines[hunk.Start+j-hunk.ReplStart].Origin
			}
			origins[j] = origin
		}
	}
	placed := &trace.Listing{Form: code.Form}
	for j, line := range code.Lines {
		line = new(*line)
		if line.Opcode != "" {
			line.Origin = origins[j]
		}
		placed.Lines = append(placed.Lines, line)
	}
	return placed
}
