package symbols

import "slices"

// A matcher names the functions of a stripped library after those of the object files that it was linked from.
type matcher struct {
	code     [][]byte       // of each function of the library, by address
	bySize   map[int][]int  // indexes into code
	exported map[string]int // likewise
}

// A claim says that the library's function with that index has that name.
type claim struct {
	function int
	name     string
}

// Shorter functions are too often alike for a lone match to prove anything.
const shortestDistinct = 32

// match places the functions of one object file. One that is exported, or whose code is
// like no other, is placed at once. The linker keeps their order, which places those between.
func (m *matcher) match(object []unlinked) (claims []claim) {
	lastAt, lastPlace := -1, -1
	for at := range object {
		f := &object[at]
		place, found := m.placeAlone(f)
		if !found {
			continue
		}
		claims = append(claims, claim{place, f.name})
		switch {
		case f.weak: // the copy that was kept may be another object's
			continue
		case lastAt < 0:
			claims = append(claims, m.adjoining(object[:at], place, -1)...)
		case lastPlace < place:
			claims = append(claims, m.between(object[lastAt+1:at], lastPlace+1, place)...)
		}
		lastAt, lastPlace = at, place
	}
	if lastAt >= 0 {
		claims = append(claims, m.adjoining(object[lastAt+1:], lastPlace, +1)...)
	}
	return claims
}

func (m *matcher) placeAlone(f *unlinked) (place int, found bool) {
	if place, exported := m.exported[f.name]; exported {
		return place, f.matches(m.code[place])
	}
	if len(f.code) < shortestDistinct {
		return 0, false
	}
	for _, candidate := range m.bySize[len(f.code)] {
		if f.matches(m.code[candidate]) {
			if found {
				return 0, false
			}
			place, found = candidate, true
		}
	}
	return place, found
}

// mayBe reports whether the function can be the library's at that place.
func (m *matcher) mayBe(f *unlinked, place int) bool {
	known, exported := m.exported[f.name]
	return (!exported || known == place) && f.matches(m.code[place])
}

// between names the library's functions from first up to end, which are some of the candidates, in order.
// A name is certain if taking each as early as possible and as late as possible give the same.
func (m *matcher) between(candidates []unlinked, first, end int) (claims []claim) {
	if end-first > len(candidates) {
		return nil
	}
	var earliest []int
	for i := range candidates {
		if place := first + len(earliest); place < end && m.mayBe(&candidates[i], place) {
			earliest = append(earliest, i)
		}
	}
	if len(earliest) < end-first {
		return nil
	}
	place := end - 1
	for i := range slices.Backward(candidates) {
		if place >= first && m.mayBe(&candidates[i], place) {
			if earliest[place-first] == i {
				claims = append(claims, claim{place, candidates[i].name})
			}
			place--
		}
	}
	return claims
}

// adjoining names the functions on one side of a placed one, where no other bounds them. It goes
// on as long as each next function of the library can be only one of the remaining candidates.
func (m *matcher) adjoining(candidates []unlinked, placed, direction int) (claims []claim) {
	candidates = slices.Clone(candidates)
	if direction < 0 {
		slices.Reverse(candidates)
	}
	for place := placed + direction; 0 <= place && place < len(m.code); place += direction {
		fits := func(f unlinked) bool { return m.mayBe(&f, place) }
		i := slices.IndexFunc(candidates, fits)
		if i < 0 || slices.ContainsFunc(candidates[i+1:], fits) {
			break
		}
		// A short function may be a dropped one's double in the neighbouring object.
		if len(candidates[i].code) >= shortestDistinct {
			claims = append(claims, claim{place, candidates[i].name})
		}
		candidates = candidates[i+1:]
	}
	return claims
}

// undisputed gives the name of each function that was claimed under one name only.
func undisputed(claims []claim) map[int]string {
	names, disputed := map[int]string{}, map[int]bool{}
	for _, c := range claims {
		if other, named := names[c.function]; named && other != c.name && Name(other) != Name(c.name) {
			disputed[c.function] = true
		}
		names[c.function] = c.name
	}
	for function := range disputed {
		delete(names, function)
	}
	return names
}
