package recording

// A table numbers shared things from 1, so that each is written once. nil is 0.
type table[T any] struct {
	items   []*T
	numbers map[*T]int
}

func (t *table[T]) number(item *T) int {
	if item != nil && t.numbers[item] == 0 {
		if t.numbers == nil {
			t.numbers = map[*T]int{}
		}
		t.items = append(t.items, item)
		t.numbers[item] = len(t.items)
	}
	return t.numbers[item]
}

// numbered is the inverse of number. ok is false if there is no such item.
func numbered[T any](items []*T, number int) (item *T, ok bool) {
	if number < 1 || number > len(items) {
		return nil, number == 0
	}
	return items[number-1], items[number-1] != nil
}

// each converts every item of a slice. A nil slice stays nil.
func each[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// eachValue is each for a map.
func eachValue[Key comparable, From, To any](items map[Key]From, convert func(From) To) map[Key]To {
	if items == nil {
		return nil
	}
	converted := make(map[Key]To, len(items))
	for key, item := range items {
		converted[key] = convert(item)
	}
	return converted
}
