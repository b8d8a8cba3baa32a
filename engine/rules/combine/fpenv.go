package combine

import (
	"fmt"
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// chainSteps is how far LLVM follows a chain for the fpenv folds.
const chainSteps = 2

// The type of x86's environment, and the one in which AVX copies it.
const (
	x86Environment         dag.Type = "i256"
	x86EnvironmentAsVector dag.Type = "v4i64"
)

// needOne requires that users is a single node with that opcode. It returns
// such a node, which a waiver lets the rule go on with, or nil if there is none.
func needOne(try *rule.Attempt, guard *rule.Guard, op dag.Op, what string, users []*dag.Node) *dag.Node {
	i := slices.IndexFunc(users, func(n *dag.Node) bool { return n.Op == op })
	switch {
	case slices.ContainsFunc(users, func(n *dag.Node) bool { return n.Op == dag.Missing }):
		try.Need(guard, rule.CannotTell("The text does not show what else uses %s.", what))
		return nil
	case len(users) == 0:
		try.Need(guard, rule.Fails("No %s uses %s, so there is no copy to remove.", op, what))
		return nil
	case i < 0:
		try.Need(guard, rule.Fails("No plain %s uses %s: it goes to %s.", op, what, describe(users)).At(linesOf(users)...))
		return nil
	case len(users) > 1:
		others := slices.Delete(slices.Clone(users), i, i+1)
		try.Require(guard, rule.Fails("Besides %s, %s also %s %s.",
			described{users[i]}, describe(others), plural(len(others), "uses", "use"), what).
			At(linesOf(others)...).At(users[i].At()))
	default:
		try.Require(guard, rule.Holds("Only %s uses %s.", described{users[0]}, what).At(users[0].At()))
	}
	return users[i]
}

// slotOf words an fpenv node's address, and lists its other users.
func slotOf(n *dag.Node) (what string, users []*dag.Node) {
	address := n.Address()
	what = "the address " + address.String()
	if address.Op() == dag.FrameIndex {
		what = "the slot " + address.String()
	}
	return what, usersBesides(address.Node.Uses(), n)
}

func plainAccessFinding(access *dag.Node) rule.Finding {
	m := access.Memory
	switch {
	case m.Volatile:
		return rule.Fails("%s is volatile, so it must happen exactly as written.", access).At(access.At()).
			Try("copy the image through a plain %s.", access.Op)
	case m.Atomic:
		return rule.Fails("%s is atomic, and the instructions that move the environment are not.", access).At(access.At())
	case m.Indexed:
		return rule.Fails("%s also updates its address.", access).At(access.At())
	}
	return rule.Holds("%s is a plain %s.", access, access.Op).At(access.At())
}

// sameType compares what an access moves with the image of an fpenv node.
func sameType(access, env *dag.Node) rule.Finding {
	moved, environment := access.Memory.Type, env.Memory.Type
	var finding rule.Finding
	switch {
	case moved == environment, environment == "" && moved == x86Environment:
		finding = rule.Holds("%s moves the whole image, an %s.", access, moved)
	case environment == "" && !moved.IsVector() && moved.IsInteger():
		finding = rule.CannotTell("%s moves an %s, and a dump does not show the memory type of %s.", access, moved, env)
	case moved == x86EnvironmentAsVector && env.Op == dag.GetFPEnv && access.Op == dag.Load:
		finding = rule.Fails("%s moves a %s, and the image is an integer. With AVX, x86 retypes the copy before LLVM comes to %s.",
			access, moved, env).
			Try("compile this function without AVX, or call fegetenv.")
	case environment == "":
		finding = rule.Fails("%s moves a %s, and the image is an integer.", access, moved)
	default:
		finding = rule.Fails("%s moves %s, and the image is %s.", access, moved, environment)
	}
	return finding.At(access.At())
}

// chainFinding asks whether a node's chain leads to an earlier node past nothing but loads.
func chainFinding(later, earlier *dag.Node) rule.Finding {
	path, stop := followChain(later.Operands[0], earlier.OutChain(), chainSteps)
	var finding rule.Finding
	switch {
	case stop == nil:
		return rule.Holds("Nothing that writes memory comes between %s and %s.", described{earlier}, described{later}).
			At(later.At(), earlier.At())
	case stop.Op == dag.Missing:
		finding = rule.CannotTell("The chain of %s leads to %s, which the text does not show.", later, stop.Name)
	case stop.UnknownReason != "":
		finding = rule.CannotTell("The chain of %s leads to %s, and %s.", later, stop, stop.UnknownReason)
	case stop == earlier.Operands[0].Node, stop.Op == dag.EntryToken:
		finding = rule.Fails("%s does not wait for %s.", later, described{earlier})
		if later.Op == dag.Store && isSlotAccess(earlier) {
			finding.Text += " LLVM chains a store past a load once it knows that they touch different memory, as it does for a global or an alloca."
			finding = finding.Try("save the environment through a pointer whose target LLVM cannot see, such as an argument.")
		}
	case isPassable(stop):
		finding = rule.Fails("LLVM follows the chain of %s for %d steps only, which end at %s, short of %s.",
			later, chainSteps, described{stop}, described{earlier})
	default:
		finding = rule.Fails("%s is ordered after %s, which may have side effects and comes after %s.",
			later, described{stop}, described{earlier}).
			Try("leave nothing with side effects between the intrinsic and the copy of its image.")
	}
	if path.Children != nil {
		finding = finding.Because(trace.Node{Text: fmt.Sprintf("%s waits for", later), At: later.At(), Children: []trace.Node{path}})
	}
	return finding.At(stop.At(), later.At(), earlier.At())
}

func isPassable(n *dag.Node) bool {
	return n.Op == dag.TokenFactor || n.Op == dag.Load && !n.Memory.Volatile && !n.Memory.Ordered
}

// followChain follows a chain towards a goal. If it does not get there, stop is the node at which it ends.
func followChain(chain, goal dag.Value, steps int) (path trace.Node, stop *dag.Node) {
	n := chain.Node
	path = trace.Node{Text: described{n}.String(), At: n.At()}
	if chain == goal {
		return path, nil
	}
	if steps == 0 || !isPassable(n) {
		return path, n
	}
	if n.Op == dag.TokenFactor && goal.UseCount() == 1 && slices.Contains(n.Operands, goal) {
		return path, nil
	}
	for _, operand := range chainsOf(n) {
		if rest, stop := followChain(operand, goal, steps-1); stop != nil {
			path.Text = path.Text + ", which waits for"
			path.Children = []trace.Node{rest}
			return path, stop
		}
	}
	return path, nil
}

// chainsOf lists the chains that a node waits for.
func chainsOf(n *dag.Node) []dag.Value {
	if n.Op == dag.TokenFactor {
		return n.Operands
	}
	if _, chained := n.InChain(); chained {
		return n.Operands[:1:1]
	}
	return nil
}

// loadsPassed lists the loads that a store waits for besides the one that it copies from.
func loadsPassed(store, load *dag.Node) (passed []*dag.Node) {
	seen := map[*dag.Node]bool{load: true}
	var walk func(n *dag.Node, steps int)
	walk = func(n *dag.Node, steps int) {
		if seen[n] || steps == 0 || !isPassable(n) {
			return
		}
		seen[n] = true
		if n.Op == dag.Load {
			passed = append(passed, n)
		}
		for _, chain := range chainsOf(n) {
			walk(chain.Node, steps-1)
		}
	}
	walk(store.Operands[0].Node, chainSteps)
	return passed
}

// retarget makes an fpenv node like env that goes to the address of an access.
func (c *combiner) retarget(env *dag.Node, chain dag.Value, access *dag.Node) dag.Value {
	memory := *access.Memory
	memory.Type = env.Memory.Type
	moved := c.graph.Get(dag.Shape{
		Op: env.Op, Types: env.Types, Operands: []dag.Value{chain, access.Address()},
		Details: "<" + memory.Operand + ">", Memory: &memory,
	})
	c.madeByRule[moved.Node] = true
	return moved
}
