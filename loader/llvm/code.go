package llvm

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unique"

	"foldstep/engine/trace"
)

// A lineReader reads the lines of dumps. Most recur in dump after dump, and are read and kept once.
type lineReader struct {
	places
	byRaw   map[string]*trace.Line
	byValue map[lineValue]*trace.Line
}

type lineValue struct {
	text   string
	origin trace.Origin
}

func newLineReader(p places) *lineReader {
	return &lineReader{p, map[string]*trace.Line{}, map[lineValue]*trace.Line{}}
}

// read is nil for a line that is not worth showing.
func (r *lineReader) read(form trace.Form, raw []byte) *trace.Line {
	const mostRemembered = 1 << 16
	line, known := r.byRaw[string(raw)]
	if known {
		return line
	}
	if len(r.byRaw) == mostRemembered {
		clear(r.byRaw)
	}
	key, tidy := string(raw), tidyIR
	if form == trace.MIR {
		tidy = tidyMIR
	}
	if text, location := tidy(key); text != "" {
		value := lineValue{text, r.origin(location)}
		line = r.byValue[value]
		if line == nil {
			value.text, value.origin.File = strings.Clone(text), unique.Make(value.origin.File).Value()
			line = &trace.Line{Text: value.text, Origin: value.origin}
			line.Opcode, line.Defines = opcodeAndResults(form, value.text)
			r.byValue[value] = line
		}
	}
	r.byRaw[key] = line
	return line
}

// tidyIR separates a line from its location, and drops the numbers that differ from dump to dump.
func tidyIR(line string) (text, location string) {
	switch {
	case strings.HasPrefix(line, "    #dbg_"), strings.Contains(line, "@llvm.dbg."):
		return "", ""
	case strings.HasPrefix(line, "define "):
		parameters := strings.LastIndexByte(line, ')') + 1
		line, _, _ = strings.Cut(line, " !dbg ")
		if group := strings.LastIndex(line, " #"); group > 0 && (group >= parameters || strings.Contains(line, " personality ")) {
			line = line[:group] + strings.TrimLeft(line[group+2:], digits)
		}
		return strings.TrimSuffix(line, " {") + " {", ""
	case !strings.HasPrefix(line, " "):
		label, _, _ := strings.Cut(line, "  ;")
		label, _, _ = strings.Cut(label, " ; preds")
		return strings.TrimSpace(label), ""
	}
	if at := strings.Index(line, ", !dbg !"); at >= 0 {
		var rest string
		rest, location, _ = strings.Cut(line[at:], " ; ")
		line = line[:at] + rest
	}
	if call, group, found := strings.Cut(line, ") #"); found {
		line = call + ")" + strings.TrimLeft(group, digits)
	}
	if call, scope, found := strings.Cut(line, "(metadata !"); found {
		line = call + "(metadata !" + strings.TrimLeft(scope, digits)
	}
	return withoutAttachments(line), location
}

// tidyMIR is tidyIR for machine code.
func tidyMIR(line string) (text, location string) {
	bare := strings.TrimLeft(line, " ")
	if hasAnyPrefix(bare, "DBG_", "; predecessors", "Function Live Ins", "save", "restore") {
		return "", ""
	}
	if strings.HasPrefix(bare, "successors:") {
		if _, readable, found := strings.Cut(bare, "; "); found { // at -O0 there are no probabilities to make readable
			return "  successors: " + readable, ""
		}
		return "  " + bare, ""
	}
	if code, rest, found := strings.Cut(line, " debug-location !"); found {
		rest, location, _ = strings.Cut(afterLocation(rest), "; ")
		line = strings.TrimSuffix(strings.TrimRight(code, " "), ",") + rest
		location, found = strings.CutSuffix(location, " {")
		if found {
			line += " {"
		}
	}
	return strings.TrimRight(withoutAttachments(line), " "), location
}

const digits = "0123456789"

// explanatoryMetadata lists the metadata whose mere presence may explain a decision.
var explanatoryMetadata = []string{"range", "nonnull", "noundef", "unpredictable", "invariant.load", "nontemporal", "prof"}

// withoutAttachments drops each ", !name !12", or only its number if it may explain a decision.
func withoutAttachments(text string) string {
	kept := ""
	for {
		before, attachment, found := strings.Cut(text, ", !")
		name, number, numbered := strings.Cut(attachment, " !")
		if !found || !numbered {
			return kept + text
		}
		kept, text = kept+before, strings.TrimLeft(number, digits)
		switch {
		case strings.ContainsAny(name, " ,") || text == number:
			kept, text = kept+", !", attachment
		case slices.Contains(explanatoryMetadata, name):
			kept += ", !" + name
		}
	}
}

// opcodeAndResults finds an instruction's opcode and results.
func opcodeAndResults(form trace.Form, text string) (opcode string, defines []string) {
	if !strings.HasPrefix(text, "  ") {
		return "", nil
	}
	text = strings.TrimLeft(text, " ")
	if results, rest, found := strings.Cut(text, " = "); found && (form == trace.IR && text[0] == '%' || form == trace.MIR && !strings.Contains(results, "INLINEASM")) {
		text = rest
		for word := range strings.FieldsSeq(results) {
			if word[0] == '%' || word[0] == '$' {
				name, _, _ := strings.Cut(strings.TrimSuffix(word, ","), ":")
				defines = append(defines, name)
			}
		}
	}
	for word := range strings.FieldsSeq(text) {
		switch {
		case !unicode.IsLetter(rune(word[0])) || strings.HasSuffix(word, ":"):
			return "", nil
		case form == trace.IR && !slices.Contains([]string{"tail", "musttail", "notail"}, word),
			form == trace.MIR && strings.ToLower(word) != word:
			return strings.TrimSuffix(word, ","), defines
		}
	}
	return "", nil
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// DefinedName is the name in a line that starts with "define".
func DefinedName(line string) string {
	_, name, _ := strings.Cut(line, " @")
	return unquoted(name[:nameLength(name)])
}

// nameLength measures the name that text starts with, after its sigil.
func nameLength(text string) int {
	if rest, quoted := strings.CutPrefix(text, `"`); quoted {
		return min(len(text), strings.IndexByte(rest, '"')+2)
	}
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-$._", r)
	}))
}

// unquoted undoes LLVM's quotes and its \5C escapes.
func unquoted(name string) string {
	if !strings.HasPrefix(name, `"`) {
		return name
	}
	if plain, err := strconv.Unquote(strings.NewReplacer(`\\`, `\\`, `\`, `\x`).Replace(name)); err == nil {
		return plain
	}
	return strings.Trim(name, `"`)
}
