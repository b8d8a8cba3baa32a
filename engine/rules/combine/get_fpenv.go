package combine

import (
	"cmp"
	"fmt"

	"foldstep/engine/dag"
	"foldstep/engine/rule"
)

var getFPEnv = &rule.Rule{
	ID:        "dag.get-fpenv",
	Models:    "DAGCombiner::visitGET_FPENV_MEM",
	Summary:   "Saves the floating-point environment straight to where it is copied.",
	Candidate: "every get_fpenv_mem",
	Effect:    "A get_fpenv_mem to the address of the store replaces the node and the store. The load and the stack slot go away.",
	Guards: []*rule.Guard{
		slotOneLoad, slotLoadPlain, slotLoadSameType, loadFollows, valueOneStore, copyStorePlain, copyStoreSameType, copyStoreFollows,
	},
}

var (
	slotOneLoad = &rule.Guard{ID: "slot-one-load", Kind: rule.Correctness,
		Needs: "Besides the node itself, the slot has one user, a load.",
		Why:   "Any other reader would find the slot unwritten."}
	slotLoadPlain = &rule.Guard{ID: "load-plain", Kind: rule.Correctness,
		Needs: "The load is not volatile, atomic or indexed.",
		Why:   "The load goes away, and what else it does would go with it."}
	slotLoadSameType = &rule.Guard{ID: "load-same-type", Kind: rule.Limitation,
		Needs: "The load has the type of the image.",
		Why:   "That is how LLVM sees that the whole image is read."}
	loadFollows = &rule.Guard{ID: "load-follows", Kind: rule.Correctness,
		Needs: "The load's chain reaches the node within two steps, past nothing but loads.",
		Why:   "Something in between might change the slot."}
	valueOneStore = &rule.Guard{ID: "value-one-store", Kind: rule.Correctness,
		Needs: "The loaded image has one use, in a store.",
		Why:   "Any other user would be left without a value."}
	copyStorePlain = &rule.Guard{ID: "store-plain", Kind: rule.Correctness,
		Needs: "The store is not volatile, atomic or indexed.",
		Why:   "The store becomes writes of whatever size and order the target likes."}
	copyStoreSameType = &rule.Guard{ID: "store-same-type", Kind: rule.Correctness,
		Needs: "The store has the type of the image.",
		Why:   "The whole image is written, over whatever follows a smaller object."}
	copyStoreFollows = &rule.Guard{ID: "store-follows", Kind: rule.Correctness,
		Needs: "The store's chain reaches the load within two steps, past nothing but loads.",
		Why:   "The write moves up to the intrinsic, above whatever stands in between."}
)

func (c *combiner) getFPEnv(try *rule.Attempt, get *dag.Node) {
	load, store := copyOut(try, get)
	unknownReason := cmp.Or(c.whyFPEnvUnknown(get), c.whyLoadUnknown(load))
	if store == nil {
		c.applyIfCertain(try, unknownReason, "", nil)
		return
	}
	effect := fmt.Sprintf("The environment is saved straight to %s, so %s and %s go away.",
		store.Address(), described{load}, described{store})
	c.applyIfCertain(try, unknownReason, effect, func() {
		c.noteGetDefects(try, get, load, store)
		direct := c.retarget(get, get.Operands[0], store)
		c.graph.Replace(store.Value(), direct)
		c.replace(get, direct)
	})
}

// copyOut checks the guards, and finds as much of the copy out of the slot as there is.
func copyOut(try *rule.Attempt, get *dag.Node) (load, store *dag.Node) {
	slot, users := slotOf(get)
	load = needOne(try, slotOneLoad, dag.Load, slot, users)
	if load == nil {
		return nil, nil
	}
	try.Require(slotLoadPlain, plainAccessFinding(load))
	try.Require(slotLoadSameType, sameType(load, get))
	try.Require(loadFollows, chainFinding(load, get))
	store = needOne(try, valueOneStore, dag.Store, "the image "+load.String(), usersBesides(load.Value().Uses(), nil))
	if store == nil {
		return load, nil
	}
	try.Require(copyStorePlain, plainAccessFinding(store))
	try.Require(copyStoreSameType, sameType(store, get))
	try.Require(copyStoreFollows, chainFinding(store, load))
	return load, store
}

func (c *combiner) noteGetDefects(try *rule.Attempt, get, load, store *dag.Node) {
	c.hasCycle = dependsOn(store.Address().Node, get)
	if c.hasCycle {
		try.Note(fmt.Sprintf("Defect of "+rule.Release+": the address %s is loaded after the intrinsic, so the fold makes a cycle "+
			"and the code is lost. Load the address before the call.", store.Address()))
		return
	}
	for _, passed := range loadsPassed(store, load) {
		switch alias(passed, store) {
		case mustOverlap:
			try.Note(fmt.Sprintf("Defect of "+rule.Release+": %s reads this address before the store, and now gets the new image instead of the old bytes.", described{passed}))
		case mayAlias, aliasUnknown:
			try.Note(fmt.Sprintf("Defect of "+rule.Release+": the write moves above %s, which gets the new image if it reads the same memory.", described{passed}))
		}
	}
}

// dependsOn looks for goal among the nearest of a node's predecessors.
func dependsOn(n, goal *dag.Node) bool {
	const maxSearched = 1024
	seen := map[*dag.Node]bool{n: true}
	for queue := []*dag.Node{n}; len(queue) > 0 && len(seen) < maxSearched && !seen[goal]; queue = queue[1:] {
		for _, operand := range queue[0].Operands {
			if !seen[operand.Node] {
				seen[operand.Node] = true
				queue = append(queue, operand.Node)
			}
		}
	}
	return seen[goal]
}
