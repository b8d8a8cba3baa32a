package target

import "slices"

// Class is a register class. It is shared, and never changed.
type Class struct {
	Name    string // as MIR prints it
	Bits    int    // of one register on the 64-bit machine; the minimum for a scalable one
	Members []Reg

	widest int
	within []int // the classes inside this one, itself included, largest first
}

// Contains reports whether r is a member.
func (c *Class) Contains(r Reg) bool { return slices.Contains(c.Members, r) }

func (t *Table) decodeClasses() []*Class {
	var classes []*Class
	for _, f := range t.records.all("class") {
		classes = append(classes, &Class{Name: f.text(), Bits: f.number(), widest: f.number(),
			within: numbers[int](f), Members: numbers[Reg](f)})
	}
	return classes
}

// Classes lists all register classes.
func (t *Table) Classes() []*Class {
	if t == nil {
		return nil
	}
	return t.classes()
}

// Class returns the class of that name, or nil.
func (t *Table) Class(name string) *Class {
	for _, c := range t.Classes() {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// CommonClass is the largest class within both, or nil.
func (t *Table) CommonClass(a, b *Class) *Class {
	if a == b {
		return a
	}
	if t == nil || a == nil || b == nil {
		return nil
	}
	for _, id := range a.within {
		if slices.Contains(b.within, id) {
			return t.classes()[id]
		}
	}
	return nil
}

// WidestLegal is the largest legal class around c.
func (t *Table) WidestLegal(c *Class) *Class {
	if t == nil || c == nil {
		return c
	}
	return t.classes()[c.widest]
}

// WithSubRegister is the largest class within c whose registers have the named
// part, and have it in the class part unless that is nil. It is nil if there is none.
func (t *Table) WithSubRegister(c *Class, index string, part *Class) *Class {
	if t == nil || c == nil {
		return nil
	}
	lacksPart := func(r Reg) bool {
		sub := t.SubRegister(r, index)
		return sub == 0 || part != nil && !part.Contains(sub)
	}
	for _, id := range c.within {
		if candidate := t.classes()[id]; !slices.ContainsFunc(candidate.Members, lacksPart) {
			return candidate
		}
	}
	return nil
}
