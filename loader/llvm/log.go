package llvm

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// A logReader turns what LLVM prints about its passes into stages. The probe
// prints the same banners as LLVM's own switches do, and adds records that start with @.
type logReader struct {
	lines     *lineReader
	timelines map[string]*timeline // of the watched functions
	skipped   map[string]bool      // the passes that LLVM said it would not run

	banner    banner
	gate      banner // the last pass announced as running, which gives its short name
	lastShown string // the function of the last dump
	remarks   remarkQueue
	dump      *printout
	probe     probeReader
}

// A printout is a function being read.
type printout struct {
	timeline *timeline // nil if it is not watched
	code     *trace.Listing
	pending  []byte // the last line, which the next may continue
}

func newLogReader(p places, functions []string) *logReader {
	r := &logReader{lines: newLineReader(p), remarks: remarkQueue{reported: map[string][]trace.Remark{}}, timelines: map[string]*timeline{}, skipped: map[string]bool{}}
	for _, name := range functions {
		r.timelines[name] = &timeline{function: name, snapshots: map[string]string{}}
		r.timelines["\x01"+name] = r.timelines[name] // as IR spells a name that is given with asm("name")
	}
	if len(functions) == 1 {
		r.gate.functions = functions
	}
	r.probe = probeReader{places: p, timelines: r.timelines}
	return r
}

func (r *logReader) read(line []byte) {
	line = bytes.TrimSuffix(line, []byte("\r"))
	starts := func(prefix string) bool { return bytes.HasPrefix(line, []byte(prefix)) }
	switch {
	case r.dump != nil:
		r.readCode(line)
	case starts("@remark {"):
		r.remarks.report(line[len("@remark "):], r.lines.places)
	case r.probe.read(line):
	case starts("*** IR "), starts("; *** IR "), starts("# *** IR "):
		r.readBanner(string(line))
	case starts("define "):
		r.dump = &printout{timeline: r.timelines[DefinedName(string(line))], code: &trace.Listing{Form: trace.IR}}
		r.readCode(line)
	case starts("# Machine code for function "):
		name := strings.TrimPrefix(string(line), "# Machine code for function ")
		name = name[:max(0, strings.LastIndex(name, ": "))]
		r.dump = &printout{timeline: r.timelines[name], code: &trace.Listing{Form: trace.MIR}}
	case (starts("; Preheader:") || starts("; Loop:")) && r.banner.kind == after:
		r.postpone(r.banner) // an older release prints only the loop
		r.banner = banner{}
	case isGate(line):
		r.enterPass(string(line))
	case isPrintedRemark(line):
		r.remarks.printed = append(r.remarks.printed, string(line))
	}
}

func (r *logReader) readCode(raw []byte) {
	d := r.dump
	machineEnd := bytes.HasPrefix(raw, []byte("# End machine code"))
	switch {
	case d.timeline == nil:
	case d.code.Form == trace.IR && continuesStatement(raw):
		d.pending = append(append(d.pending, ' '), bytes.TrimLeft(raw, " ")...)
	default:
		r.flush(d)
		d.pending = append(d.pending, raw...)
	}
	if !machineEnd && (d.code.Form != trace.IR || string(raw) != "}") {
		return
	}
	r.dump = nil
	if d.timeline == nil {
		return
	}
	if !machineEnd {
		r.flush(d)
	}
	d.timeline.show(r.banner, d.code)
	r.lastShown = d.timeline.function
}

// continuesStatement holds for the later lines of a switch, an invoke or a landingpad.
func continuesStatement(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte("  ]")) || bytes.HasPrefix(raw, []byte("    ")) && !bytes.HasPrefix(raw, []byte("    #dbg_"))
}

func (r *logReader) flush(d *printout) {
	if line := r.lines.read(d.code.Form, d.pending); line != nil {
		d.code.Lines = append(d.code.Lines, line)
	}
	d.pending = d.pending[:0]
}

// A banner heads a dump, or stands in for one.
type banner struct {
	kind            bannerKind
	title, argument string
	loop            string
	functions       []string                  // none for a whole module, and where LLVM does not say
	remarks         map[string][]trace.Remark // by function
}

type bannerKind int

const (
	ignored bannerKind = iota
	before
	after
)

// readBanner reads "*** IR Dump After Title (argument) on unit ***" and its relatives.
func (r *logReader) readBanner(line string) {
	r.banner, line = banner{}, strings.TrimPrefix(line, "# ")
	if strings.HasPrefix(line, "*** IR Dump At Start") || strings.HasPrefix(line, "*** IR Dump Before") {
		r.banner.kind = before
		return
	}
	if title, deleted := strings.CutSuffix(strings.TrimPrefix(line, "*** IR Pass "), " invalidated ***"); deleted {
		// The pass deleted its loop, and with it LLVM's way to the function.
		if !strings.Contains(title, "PassManager") {
			r.postpone(r.name(banner{title: title, functions: r.gate.functions}))
		}
		return
	}
	text, isDump := strings.CutPrefix(line, "*** IR Dump After ")
	if !isDump {
		return
	}
	text, tail, _ := strings.Cut(text, " ***")
	text, unchanged := strings.CutSuffix(strings.TrimSuffix(text, " filtered out"), " omitted because no change")
	b := banner{kind: after, title: text}
	if loop, found := strings.CutPrefix(tail, " (loop: "); found {
		b.loop = strings.TrimSuffix(loop, ")")
	}
	if at := unitStart(text); at >= 0 {
		b.title = text[:at]
		b.loop, b.functions = readUnit(text[at+len(" on "):])
	}
	if at := strings.LastIndex(b.title, " ("); at > 0 && strings.HasSuffix(b.title, ")") {
		b.title, b.argument = b.title[:at], b.title[at+2:len(b.title)-1]
	}
	r.banner = r.name(b)
	if unchanged {
		r.eachTimeline(r.banner, func(t *timeline) { t.add(r.banner, t.code()) })
	}
}

// unitStart finds the " on " that ends a title, which may hold the word itself.
func unitStart(text string) int {
	if at := strings.LastIndex(text, ") on "); at >= 0 {
		return at + 1
	}
	if strings.HasSuffix(text, ")") && !strings.Contains(text, " on (") {
		return -1
	}
	return strings.LastIndex(text, " on ")
}

const unnamedLoop = "with no name"

// readUnit reads what a pass ran on: f, (f, g), function (f), [module] or loop %l in function f.
func readUnit(unit string) (loop string, functions []string) {
	if header, function, found := strings.Cut(strings.TrimPrefix(unit, "loop "), " in function "); found {
		if header == "%" || header == "%<unnamed loop>" {
			header = unnamedLoop
		}
		return header, []string{function}
	}
	if list, found := strings.CutPrefix(strings.TrimPrefix(unit, "function "), "("); found {
		return "", strings.Split(strings.TrimSuffix(list, ")"), ", ")
	}
	if unit == "[module]" || unit == "loop" {
		return "", nil
	}
	return "", []string{unit}
}

// Before LLVM 16 all targets' selectors went by one name, which would only puzzle.
const sharedSelector, sharedSelectorArgument = "isel", "amdgpu-isel"

// name completes a pass's banner, and hands it the remarks made since the last one.
func (r *logReader) name(b banner) banner {
	if !strings.Contains(b.title, " ") && strings.HasSuffix(b.title, "Pass") {
		b.title = strings.TrimSuffix(b.title, "Pass")
		if b.argument == "" && !strings.HasSuffix(r.gate.argument, "Pass") && slices.Equal(b.functions, r.gate.functions) {
			b.argument = r.gate.argument
		}
	}
	if b.argument == sharedSelectorArgument && !strings.HasPrefix(b.title, "AMDGPU") {
		b.argument = sharedSelector
	}
	b.argument = cmp.Or(b.argument, passNameOf(b.title))
	b.remarks = r.remarks.take(b.functions)
	r.gate.argument = ""
	return b
}

// isGate holds for the line by which LLVM announces that it runs a pass, or skips it.
func isGate(line []byte) bool {
	return bytes.HasPrefix(line, []byte("OptDisable: ")) || bytes.HasPrefix(line, []byte("BISECT: "))
}

// readGate reads "OptDisable: running pass NAME on UNIT". A loop pass of the back end names no function, and is in the current one.
func readGate(line string, current []string) (gate banner, skipped bool) {
	_, text, _ := strings.Cut(line, "running pass ")
	if strings.HasPrefix(text, "(") { // the pass's number
		_, text, _ = strings.Cut(text, ") ")
	}
	at := strings.LastIndex(text, " on ")
	if at < 0 {
		return banner{}, false
	}
	gate = banner{title: text[:at], argument: text[:at]}
	gate.loop, gate.functions = readUnit(text[at+len(" on "):])
	if strings.HasSuffix(text, " on loop") {
		gate.functions = current
	}
	return gate, hasAnyPrefix(line, "OptDisable: NOT", "BISECT: NOT")
}

// enterPass takes in a gate, which is the only sign of what function the back end is in.
func (r *logReader) enterPass(line string) {
	gate, skipped := readGate(line, r.gate.functions)
	if !slices.Equal(gate.functions, r.gate.functions) {
		r.remarks.printed = nil
	}
	r.gate = gate
	if skipped {
		r.skipped[gate.argument] = true
		r.eachTimeline(gate, func(t *timeline) { t.skip(gate) })
	}
}

// postpone lets a pass that has no dump of its own claim what the next pass is found to start from.
func (r *logReader) postpone(b banner) {
	if b.functions == nil {
		b.functions = []string{r.lastShown} // LLVM prints a loop only in a watched function, whose last dump was just above
	}
	r.eachTimeline(b, func(t *timeline) { t.unshown = append(t.unshown, b) })
}

func (r *logReader) eachTimeline(b banner, do func(*timeline)) {
	for _, name := range b.functions {
		if t := r.timelines[name]; t != nil {
			do(t)
		}
	}
}
