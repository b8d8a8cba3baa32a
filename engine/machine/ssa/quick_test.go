package ssa

import (
	"math/rand/v2"
	"strings"
	"testing"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// Quick must give what the general definition gives, and must give up wherever that is poison.
func TestQuickAgreesWithTheGeneralDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := strings.Fields("add sub mul and or xor shl lshr ashr trunc zext sext icmp")
	predicates := strings.Fields("eq ne ult ule ugt uge slt sle sgt sge")
	widths := []int{1, 3, 8, 16, 32, 33, 64}
	answered := map[string]bool{}
	for range 50_000 {
		width := widths[random.IntN(len(widths))]
		operand := func() Value {
			bits := []uint64{random.Uint64(), random.Uint64N(70), -random.Uint64N(4), integer.MinSigned(width) - random.Uint64N(2)}
			return Value{Int(width), machine.Values(width, bits[random.IntN(len(bits))])}
		}
		op := Operation{
			Name: names[random.IntN(len(names))], Predicate: predicates[random.IntN(len(predicates))],
			Flags: ir.Flags(random.Uint32()&random.Uint32()) & ir.PoisonFlags, Result: Int(width), Operands: []Value{operand(), operand()},
		}
		switch op.Name {
		case "icmp":
			op.Result = Int(1)
		case "trunc":
			op.Result = Int(1 + random.IntN(width))
		case "zext", "sext":
			op.Result = Int(width + random.IntN(65-width))
		}
		semantics := laneOperations()[op.Name]
		op.Operands = op.Operands[:semantics.operands]
		l := &lane{Operation: op, core: &Core{}}
		quick, done := l.quickly()
		general := semantics.apply(l).Lane()
		if done == l.broken || done && quick != general {
			t.Fatalf("%+v: the quick way gives %v (done: %v), and the general one %v (poison: %v)", op, quick, done, general, l.broken)
		}
		answered[op.Name] = answered[op.Name] || done
	}
	if len(answered) != len(names) {
		t.Errorf("only %v were tried", answered)
	}
}
