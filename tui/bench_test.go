package tui

import (
	"strings"
	"testing"

	"foldstep/engine/debugger"
	"foldstep/engine/debugger/debuggertest"
)

// BenchmarkKeyPress times a key, the work that it starts and the frame after it,
// in a trace of a million steps on 100,000 lines.
func BenchmarkKeyPress(b *testing.B) {
	src := debuggertest.Source{debuggertest.Long("long", 1_000_000, 20)}
	for _, c := range []struct{ name, setup, keys string }{
		{"forwards", "", "n"},
		{"backwards", "", "p"},
		{"next change", "", "]"},
		{"previous change", "", "["},
		{"into and out", "", "s o"},
		{"to the end and the start", "", "G g"},
		{"continue", "break rejected", "c"},
		{"continue backwards", "break rejected", "C"},
		{"continue to a watched value", "watch %50010;watch %49990", "c C"},
		{"continue from end to end", "watch %0;watch %99998", "c C"},
	} {
		b.Run(c.name, func(b *testing.B) {
			d := drive(b, src, debugger.Options{})
			d.resize(160, 50)
			for command := range strings.SplitSeq("goto 500002;"+c.setup, ";") {
				d.debugger.Do(command)
			}
			keys := strings.Fields(c.keys)
			for b.Loop() {
				for _, key := range keys {
					d.keys(key)
					d.View()
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*len(keys)), "ms/key")
		})
	}
}
