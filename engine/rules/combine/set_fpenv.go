package combine

import (
	"cmp"
	"fmt"

	"foldstep/engine/dag"
	"foldstep/engine/rule"
)

var setFPEnv = &rule.Rule{
	ID:        "dag.set-fpenv",
	Models:    "DAGCombiner::visitSET_FPENV_MEM",
	Summary:   "Restores the floating-point environment straight from where it was copied.",
	Candidate: "every set_fpenv_mem",
	Effect: "A set_fpenv_mem from the address of the load replaces the node, at the load's place in the chain. " +
		"The store and the stack slot go away, and so does the load unless its value has other users.",
	Guards: []*rule.Guard{
		slotOneStore, slotStorePlain, slotStoreSameType, setFollows, valueIsLoad, copyLoadPlain, copyLoadSameType, slotStoreFollows,
	},
}

var (
	slotOneStore = &rule.Guard{ID: "slot-one-store", Kind: rule.Correctness,
		Needs: "Besides the node itself, the slot has one user, a store.",
		Why:   "Part of the image might come from elsewhere."}
	slotStorePlain = &rule.Guard{ID: "store-plain", Kind: rule.Correctness,
		Needs: "The store is not volatile, atomic or indexed.",
		Why:   "The store goes away, and what else it does would go with it."}
	slotStoreSameType = &rule.Guard{ID: "store-same-type", Kind: rule.Correctness,
		Needs: "The store has the type of the image.",
		Why:   "A smaller store would supply only a part of the image."}
	setFollows = &rule.Guard{ID: "set-follows", Kind: rule.Correctness,
		Needs: "The node's chain reaches the store within two steps, past nothing but loads.",
		Why:   "Something in between might change the slot."}
	valueIsLoad = &rule.Guard{ID: "value-is-load", Kind: rule.Limitation,
		Needs: "The stored image comes straight from a load.",
		Why:   "There would be no other address to restore it from."}
	copyLoadPlain = &rule.Guard{ID: "load-plain", Kind: rule.Correctness,
		Needs: "The load is not volatile, atomic or indexed.",
		Why:   "Its memory is read in pieces of whatever size and order the target likes."}
	copyLoadSameType = &rule.Guard{ID: "load-same-type", Kind: rule.Correctness,
		Needs: "The load has the type of the image.",
		Why:   "The whole image is read, with whatever follows a smaller object."}
	slotStoreFollows = &rule.Guard{ID: "store-follows", Kind: rule.Correctness,
		Needs: "The store's chain reaches the load within two steps, past nothing but loads.",
		Why:   "The environment would change at the load, above whatever stands in between."}
)

func (c *combiner) setFPEnv(try *rule.Attempt, set *dag.Node) {
	store, load := copyIn(try, set)
	unknownReason := cmp.Or(c.whyFPEnvUnknown(set), c.whyLoadUnknown(load), c.whyStoreUnknown(store))
	if load == nil {
		c.applyIfCertain(try, unknownReason, "", nil)
		return
	}
	effect := fmt.Sprintf("The environment is restored straight from %s, so %s to the slot goes away.", load.Address(), described{store})
	c.applyIfCertain(try, unknownReason, effect, func() {
		if passed := loadsPassed(store, load); len(passed) > 0 {
			try.Note(fmt.Sprintf("Defect of "+rule.Release+": %s %s out of the chain, so a later store to the same memory may be scheduled first.",
				describe(passed), plural(len(passed), "drops", "drop")))
		}
		c.replace(set, c.retarget(set, load.Operands[0], load))
	})
}

// copyIn checks the guards, and finds as much of the copy into the slot as there is.
func copyIn(try *rule.Attempt, set *dag.Node) (store, load *dag.Node) {
	slot, users := slotOf(set)
	store = needOne(try, slotOneStore, dag.Store, slot, users)
	if store == nil {
		return nil, nil
	}
	try.Require(slotStorePlain, plainAccessFinding(store))
	try.Require(slotStoreSameType, sameType(store, set))
	try.Require(setFollows, chainFinding(set, store))
	environment := store.Operands[1]
	if !try.Need(valueIsLoad, isLoadFinding(environment)) {
		return store, nil
	}
	load = environment.Node
	try.Require(copyLoadPlain, plainAccessFinding(load))
	try.Require(copyLoadSameType, sameType(load, set))
	try.Require(slotStoreFollows, chainFinding(store, load))
	return store, load
}

func isLoadFinding(environment dag.Value) rule.Finding {
	switch n := environment.Node; n.Op {
	case dag.Load:
		return rule.Holds("The image comes from %s.", described{n}).At(n.At())
	case dag.Missing:
		return rule.CannotTell("The text does not show where the image %s comes from.", environment)
	}
	return rule.Fails("The image is %s and no plain load, so it has no address but the slot's.", described{environment.Node}).
		At(environment.Node.At())
}
