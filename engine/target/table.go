package target

import (
	_ "embed"
	"sync"
)

//go:generate go run ./gen

var (
	//go:embed tables/riscv.tsv
	riscvRecords string
	//go:embed tables/arm.tsv
	armRecords string
	//go:embed tables/x86.tsv
	x86Records string

	tables = map[Arch]*Table{RISCV: newTable(RISCV, riscvRecords), ARM: newTable(ARM, armRecords), X86: newTable(X86, x86Records)}
)

// Table is the facts about one family, each decoded when it is first asked for.
// It is safe for concurrent use. A nil Table knows nothing.
type Table struct {
	Arch Arch

	records   records
	opcodes   sync.Map // name to *Opcode
	masks     sync.Map // name to []Reg
	registers func() *registerFile
	relatives func() []relatives
	classes   func() []*Class // in LLVM's order: a class comes before those within it
	features  func() map[string][]string
}

// For returns the family's table, or nil for Other.
func For(arch Arch) *Table { return tables[arch] }

func newTable(arch Arch, text string) *Table {
	t := &Table{Arch: arch, records: records(text)}
	t.registers = sync.OnceValue(t.decodeRegisters)
	t.relatives = sync.OnceValue(t.decodeRelatives)
	t.classes = sync.OnceValue(t.decodeClasses)
	t.features = sync.OnceValue(t.decodeFeatures)
	return t
}

func (t *Table) keys(kind string) []string {
	if t == nil {
		return nil
	}
	var keys []string
	for key := range t.records.all(kind) {
		keys = append(keys, key)
	}
	return keys
}
