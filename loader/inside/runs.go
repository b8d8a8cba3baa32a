package inside

import (
	"strings"

	"foldstep/loader/inside/symbols"
)

// onBackEndFunction calls handle with each llvm::Function that the legacy pass manager begins on.
func (s *session) onBackEndFunction(handle func(function uint64) error) {
	s.onEntry("FPPassManager::runOnFunction", func(*function) error { return handle(s.RSI) })
}

// onLegacyPass calls handle at the start of each run of a pass of the legacy pass manager, until off is called.
func (s *session) onLegacyPass(pass string, handle func(main *function) error) (off func()) {
	var undo undoList
	wanted := map[uint64]bool{} // by pass object
	// Each pass manager asks for a pass's timer right before it runs the pass.
	undo.add(s.onEntry("getPassTimer", func(*function) error {
		object := s.RDI
		if _, known := wanted[object]; known {
			return nil
		}
		wanted[object] = s.objects.PassName(object) == pass
		if !wanted[object] {
			return nil
		}
		address := s.objects.VirtualFunction(object, "runOnMachineFunction", "runOnFunction", "runOnLoop")
		if main := s.library.functionAt(address - s.offset); main != nil && s.handlers[address] == nil {
			undo.add(s.on(address, func() error {
				if !wanted[s.RDI] { // another pass of the same class
					return nil
				}
				return handle(main)
			}))
		}
		return nil
	}))
	return undo.run
}

// onOptimiserPass calls handle at the start of each run of a pass of the new pass manager, with the
// llvm::Function that it runs on. The pass's class is found by its name, or by its title if that is known.
func (s *session) onOptimiserPass(pass, title string, handle func(main *function, irFunction uint64) error) {
	for _, unit := range []string{"3runERNS_8FunctionE", "3runERNS_4LoopE"} {
		for found := range s.library.Search(unit) {
			class, isRun := strings.CutSuffix(symbols.Name(found.Mangled), "::run")
			class = strings.TrimSuffix(class, "Pass")
			if !isRun || class != title && !strings.EqualFold(class, strings.ReplaceAll(pass, "-", "")) {
				continue
			}
			main := s.library.functionAt(found.Address)
			s.on(main.Address+s.offset, func() error {
				irFunction := s.RDX // after the result's address, and the pass
				if main.Parameters[0].Type == "Loop" {
					irFunction = s.objects.FunctionOfLoop(irFunction)
				}
				return handle(main, irFunction)
			})
		}
	}
}

// nameOf gives a function's symbol. IR marks one that was given with asm("name").
func (s *session) nameOf(function uint64) string {
	return strings.TrimPrefix(s.objects.Name(function), "\x01")
}

// A selectionState follows instruction selection from block to block, and from phase to phase.
type selectionState struct {
	graph int // from 1
	phase string
}

// combinerRuns are the names of the combiner's runs, by LLVM's CombineLevel.
var combinerRuns = [...]string{"combine1", "combine-lt", "combine-lv", "combine2"}

// followSelection keeps the state up to date until off is called, and calls onPhase before each change of it.
func (s *session) followSelection(state *selectionState, onPhase func(next string) error) (off func()) {
	*state = selectionState{}
	var undo undoList
	phase := func(pattern string, name func() string) {
		undo.add(s.onEntry(pattern, func(*function) error {
			next := name()
			err := onPhase(next)
			state.phase = next
			return err
		}))
	}
	undo.add(s.onEntry("SelectionDAG::init", func(*function) error {
		s.objects.BeginGraph(s.RDI)
		return nil
	}))
	phase("SelectionDAG::Combine", func() string {
		level := int(uint32(s.RSI)) % len(combinerRuns)
		if level == 0 {
			state.graph++
			s.objects.NextGraph()
		}
		return combinerRuns[level]
	})
	phase("SelectionDAG::LegalizeTypes", func() string {
		if state.phase == "legalize-vectors" { // which legalises the types of what it made
			return state.phase
		}
		return "legalize-types"
	})
	phase("SelectionDAG::LegalizeVectors", func() string { return "legalize-vectors" })
	phase("SelectionDAG::Legalize", func() string { return "legalize" })
	phase("SelectionDAGISel::DoInstructionSelection", func() string { return "select" })
	return undo.run
}
