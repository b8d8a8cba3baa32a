package llvm

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/trace"
)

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
	r.banner = banner{}
	line = strings.TrimPrefix(line, "# ")
	if strings.HasPrefix(line, "*** IR Dump At Start") || strings.HasPrefix(line, "*** IR Dump Before") {
		r.banner.kind = before
		return
	}
	if title, deleted := strings.CutSuffix(strings.TrimPrefix(line, "*** IR Pass "), " invalidated ***"); deleted {
		// The pass deleted its loop, and with it LLVM's way to the function.
		if !strings.Contains(title, "PassManager") {
			r.postpone(r.name(banner{title: title, functions: r.announced.functions}))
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
		if b.argument == "" && !strings.HasSuffix(r.announced.argument, "Pass") && slices.Equal(b.functions, r.announced.functions) {
			b.argument = r.announced.argument
		}
	}
	if b.argument == sharedSelectorArgument && !strings.HasPrefix(b.title, "AMDGPU") {
		b.argument = sharedSelector
	}
	b.argument = cmp.Or(b.argument, passNameOf(b.title))
	b.remarks = r.remarks.take(b.functions)
	r.announced.argument = ""
	return b
}

// isAnnouncement holds for the line by which LLVM says that it is about to run a pass, or to skip it.
func isAnnouncement(line []byte) bool {
	return bytes.HasPrefix(line, []byte("OptDisable: ")) || bytes.HasPrefix(line, []byte("BISECT: "))
}

// readAnnouncement reads "OptDisable: running pass NAME on UNIT". A loop pass of the back end names no function, and is in the current one.
func readAnnouncement(line string, current []string) (pass banner, skipped bool) {
	_, text, _ := strings.Cut(line, "running pass ")
	if strings.HasPrefix(text, "(") { // the pass's number
		_, text, _ = strings.Cut(text, ") ")
	}
	at := strings.LastIndex(text, " on ")
	if at < 0 {
		return banner{}, false
	}
	pass = banner{title: text[:at], argument: text[:at]}
	pass.loop, pass.functions = readUnit(text[at+len(" on "):])
	if strings.HasSuffix(text, " on loop") {
		pass.functions = current
	}
	return pass, hasAnyPrefix(line, "OptDisable: NOT", "BISECT: NOT")
}

// enterPass takes in an announcement, which is the only sign of what function the back end is in.
func (r *logReader) enterPass(line string) {
	pass, skipped := readAnnouncement(line, r.announced.functions)
	if !slices.Equal(pass.functions, r.announced.functions) {
		r.remarks.printed = nil // they were about the function before
	}
	r.announced = pass
	if skipped {
		r.skipped[pass.argument] = true
		r.eachTimeline(pass, func(t *timeline) { t.skip(pass) })
	}
}
