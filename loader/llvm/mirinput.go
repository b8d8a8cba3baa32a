package llvm

import (
	"regexp"
	"slices"
	"strings"

	"foldstep/engine/lazy"
)

// endsInMIR reports whether the command stops short of assembly, as most tests of MIR do.
func (c *Command) endsInMIR() bool { return c.stop != "" || c.passList() != nil }

// passList gives the passes of -run-pass, in order.
func (c *Command) passList() (list []string) {
	for _, flag := range valuedFlags(c.flags, "run-pass") {
		_, names, _ := strings.Cut(flag, "=")
		list = append(list, strings.Split(names, ",")...)
	}
	return list
}

// stoppingAt is the command that ends at "-stop-before=PASS" or "-stop-after=PASS".
func (c *Command) stoppingAt(stop string) *Command {
	changed := *c
	list := c.passList()
	side, pass, _ := strings.Cut(stop, "=")
	if list == nil && (side == "-stop-after" || !slices.Contains(valuedFlags(c.flags, "start-before"), "-start-before="+pass)) {
		changed.stop = stop
		return &changed
	}
	// llc takes no -stop switch beside -run-pass, so the list is cut instead.
	end := slices.Index(list, pass)
	if side == "-stop-after" {
		end++
	}
	names := "none"
	if end > 0 {
		names = strings.Join(list[:end], ",")
	}
	changed.stop = ""
	changed.flags = append(withoutOptions(c.flags, "run-pass", "start-before"), "-run-pass="+names)
	return &changed
}

var (
	// Leaving a field out gives it this same value, but for the three that llc would then work out for itself.
	defaultField  = lazy.Regexp(`(?m)^ {0,2}(\w+): +(?:false|''|\[\])[ \t]*$`)
	computedField = []string{"noPhis", "isSSA", "noVRegs"}
	singlePoint   = lazy.Regexp(`(?m)^(  (?:save|restore)Point: +)('%bb\.\d+[^']*')`)
	carryUse      = lazy.Regexp(`\bt2(ADC|SBC)r[irs] .*`)
)

// readableMIR makes MIR that one release of llc printed fit for another to read. Lines keep their numbers.
func readableMIR(text []byte, release int) []byte {
	// Fields come and go between releases, and nearly all of them hold their default.
	text = defaultField().ReplaceAllFunc(text, func(line []byte) []byte {
		if name := defaultField().FindSubmatch(line)[1]; slices.Contains(computedField, string(name)) {
			return line
		}
		return nil
	})
	if release >= firstWithSeveralSavePoints {
		text = singlePoint().ReplaceAll(text, []byte("$1[ { point: $2 } ]"))
	}
	return carryUse().ReplaceAllFunc(text, withCarryOut)
}

const firstWithSeveralSavePoints = 22

// withCarryOut adds the operand of t2ADC and t2SBC that llc's reader demands and its printer leaves out.
func withCarryOut(line []byte) []byte {
	at := regexp.MustCompile(`, implicit (killed )?\$cpsr`).FindIndex(line)
	if at == nil || regexp.MustCompile(`implicit-def (dead )?\$cpsr`).Match(line) {
		return line
	}
	return slices.Concat(line[:at[0]], []byte(", implicit-def $cpsr"), line[at[0]:])
}
