package gates

import (
	"fmt"

	"foldstep/engine/trace"
)

// FinalCode titles the panel that lists the loops which a source loop ends as.
const FinalCode = "In the final code"

// parts is that panel, if any loop is left.
func (c *course) parts() []trace.Node {
	panel := trace.Node{Text: FinalCode}
	for _, l := range append([]*loop{c.main}, c.companions...) {
		if l == nil {
			continue
		}
		name, final := l.header.Name, c.selected(l)
		if final != nil {
			name = final.header.Name
		}
		panel.Children = append(panel.Children, trace.Node{Text: fmt.Sprintf("%s %s: %s", c.role(l), name, c.formOf(final))})
	}
	if panel.Children == nil {
		return nil
	}
	return []trace.Node{panel}
}

func (c *course) role(l *loop) string {
	switch {
	case l == c.main && c.isOuter():
		return "outer loop"
	case l == c.main && l.hasVectors():
		return "vector loop"
	case l == c.main:
		return "scalar loop"
	case isUnrollRemainder(l):
		return "remainder of unrolling"
	case c.widened.laneMask() != nil:
		return "scalar fallback"
	}
	return "scalar remainder"
}

// besides finishes an outcome with the scalar loop that the vectoriser leaves beside its own.
func (c *course) besides() string {
	for _, l := range c.companions {
		if c.widened != nil && !isUnrollRemainder(l) {
			return fmt.Sprintf("; its %s is a %s", c.role(l), c.formOf(c.selected(l)))
		}
	}
	return ""
}
