package source

// Batcher is a Source that is faster if it knows beforehand which functions will be asked for.
type Batcher interface {
	Expect(functions []Function)
}

// Expect tells a source that these functions are about to be asked for, in this order, and returns them.
func Expect(src Source, functions []Function) []Function {
	if batcher, ok := src.(Batcher); ok {
		batcher.Expect(functions)
	}
	return functions
}
