package llvm

import (
	"bytes"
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
	announced banner // the last pass announced as running, which gives its short name
	lastShown string // the function of the last dump
	remarks   remarkQueue
	dump      *openDump
	probe     probeReader
}

// An openDump is a function being read.
type openDump struct {
	timeline *timeline // nil if it is not watched
	code     *trace.Listing
	pending  []byte // the last line, which the next may continue
}

func newLogReader(p places, functions []string) *logReader {
	r := &logReader{lines: newLineReader(p), timelines: map[string]*timeline{}, skipped: map[string]bool{}}
	r.remarks.reported = map[string][]trace.Remark{}
	for _, name := range functions {
		r.timelines[name] = &timeline{function: name, snapshots: map[string]string{}}
		r.timelines["\x01"+name] = r.timelines[name] // as IR spells a name that is given with asm("name")
	}
	if len(functions) == 1 {
		r.announced.functions = functions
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
		r.dump = &openDump{timeline: r.timelines[DefinedName(string(line))], code: &trace.Listing{Form: trace.IR}}
		r.readCode(line)
	case starts("# Machine code for function "):
		name := strings.TrimPrefix(string(line), "# Machine code for function ")
		name = name[:max(0, strings.LastIndex(name, ": "))]
		r.dump = &openDump{timeline: r.timelines[name], code: &trace.Listing{Form: trace.MIR}}
	case (starts("; Preheader:") || starts("; Loop:")) && r.banner.kind == after:
		r.postpone(r.banner) // an older release prints only the loop
		r.banner = banner{}
	case isAnnouncement(line):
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

func (r *logReader) flush(d *openDump) {
	if line := r.lines.read(d.code.Form, d.pending); line != nil {
		d.code.Lines = append(d.code.Lines, line)
	}
	d.pending = d.pending[:0]
}

// postpone is for a pass that has no dump of its own. If the next dump shows a change, it is put down to this pass.
func (r *logReader) postpone(b banner) {
	if b.functions == nil {
		b.functions = []string{r.lastShown} // LLVM prints a loop only in a watched function, whose last dump was just above
	}
	r.eachTimeline(b, func(t *timeline) { t.undumped = append(t.undumped, b) })
}

func (r *logReader) eachTimeline(b banner, do func(*timeline)) {
	for _, name := range b.functions {
		if t := r.timelines[name]; t != nil {
			do(t)
		}
	}
}
