package mir

import "strings"

// IRLabel reads the name of a block's IR block from its heading: "bb.2.vector.body:" or "bb.2 (%ir-block.9, align 4):".
func IRLabel(heading string) string {
	_, name, numbered := strings.Cut(heading, "%ir-block.")
	if !numbered {
		name = strings.TrimPrefix(strings.TrimLeft(strings.TrimPrefix(heading, "bb."), "0123456789"), ".")
	}
	end, _ := Scan(name, " ,):")
	return name[:end]
}
