package llvm

import (
	"bytes"
	"fmt"
	"strings"
)

// withLineTable gives each instruction of an IR text its own line as its debug
// location, so that it can be followed as a line of C is. Lines keep their
// numbers. A text that has debug information is left as it is.
func withLineTable(path string, text []byte, places Places) []byte {
	if hasDebugInfo(text) {
		return text
	}
	emission := "NoDebug"
	if places == LineTables {
		emission = "LineTablesOnly"
	}
	const file, unit, signature, version, firstFree = 900_000_000, 900_000_001, 900_000_002, 900_000_003, 900_000_004
	var out, nodes strings.Builder
	lines := strings.Split(string(text), "\n")
	scope, start, depth := 0, 0, 0
	inHeader := false
	for i, line := range lines {
		code, nesting := codeOf(line)
		node := firstFree + i
		inHeader = inHeader || scope == 0 && strings.HasPrefix(strings.TrimSpace(code), "define ")
		switch bare := strings.TrimSpace(code); {
		case inHeader && strings.HasSuffix(bare, "{"):
			scope, inHeader = node, false
			line = fmt.Sprintf("%s !dbg !%d {", strings.TrimSuffix(code, "{"), node)
			fmt.Fprintf(&nodes, "!%d = distinct !DISubprogram(name: \"f\", file: !%d, line: %d, type: !%d, spFlags: DISPFlagDefinition, unit: !%d)\n",
				node, file, i+1, signature, unit)
		case scope == 0, bare == "", strings.HasSuffix(bare, ":"), strings.HasPrefix(bare, "uselistorder"):
		case bare == "}" && depth == 0:
			scope = 0
		default:
			if start == 0 {
				start = i + 1
			}
			depth += nesting
			if depth == 0 && !strings.HasSuffix(bare, ",") && !continues(lines[i+1:]) {
				fmt.Fprintf(&nodes, "!%d = !DILocation(line: %d, column: 1, scope: !%d)\n", node, start, scope)
				line = fmt.Sprintf("%s, !dbg !%d", code, node)
				start = 0
			}
		}
		out.WriteString(line + "\n")
	}
	fmt.Fprintf(&out, `!llvm.dbg.cu = !{!%[2]d}
!llvm.module.flags = !{!%[4]d}
!%[1]d = !DIFile(filename: "%[5]s", directory: "")
!%[2]d = distinct !DICompileUnit(language: DW_LANG_C, file: !%[1]d, isOptimized: true, emissionKind: %[7]s)
!%[3]d = !DISubroutineType(types: !{})
!%[4]d = !{i32 2, !"Debug Info Version", i32 3}
%[6]s`, file, unit, signature, version, strings.NewReplacer(`\`, `\5C`, `"`, `\22`).Replace(path), nodes.String(), emission)
	return []byte(out.String())
}

func hasDebugInfo(ir []byte) bool {
	return bytes.Contains(ir, []byte("!dbg ")) || bytes.Contains(ir, []byte("Debug Info Version"))
}

// codeOf is a line without its comment, and how many more brackets it opens than it closes.
func codeOf(line string) (code string, nesting int) {
	quoted := false
	for i, c := range line {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ';':
			return strings.TrimRight(line[:i], " \t"), nesting
		case strings.ContainsRune("([{<", c):
			nesting++
		case strings.ContainsRune(")]}>", c):
			nesting--
		}
	}
	return strings.TrimRight(line, " \t\r"), nesting
}

// continues reports whether the next line is the rest of an invoke or a landingpad.
func continues(next []string) bool {
	return len(next) > 0 && !strings.Contains(next[0], ":") &&
		hasAnyPrefix(strings.TrimSpace(next[0])+" ", "to ", "unwind ", "cleanup ", "catch ", "filter ")
}
