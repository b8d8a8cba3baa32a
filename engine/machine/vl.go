package machine

// GrantVL is the vl that a RISC-V core gives for an AVL. Between one and two times VLMAX the specification
// allows any from half the AVL, rounded up, to VLMAX. Most cores give the greatest; least asks for the other end.
func GrantVL(avl, vlmax uint64, least bool) uint64 {
	if least && vlmax < avl && avl < 2*vlmax {
		return (avl + 1) / 2
	}
	return min(avl, vlmax)
}
