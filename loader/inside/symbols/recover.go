package symbols

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Recover adds the names that a stripped library lacks, from the static archives of its build. They
// are kept in the folder cache, unless that is empty; working is called if they are not there yet.
// It must be called before the library is shared.
func (l *Library) Recover(ctx context.Context, archives []string, cache string, working func()) error {
	if l.Names != ExportedOnly || len(archives) == 0 {
		return nil
	}
	kept := filepath.Join(cache, l.cacheName(archives))
	list, err := os.ReadFile(kept)
	if err != nil || cache == "" {
		working()
		list, err = l.matchArchives(ctx, archives)
		if err != nil {
			return err
		}
		if cache != "" {
			keep(kept, list)
		}
	}
	for line := range strings.Lines(string(list)) {
		digits, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if address, err := strconv.ParseUint(digits, 16, 64); err == nil {
			l.symbols = append(l.symbols, Symbol{Address: address, Mangled: name, Local: hasInternalLinkage(name)})
			l.Names = Archives
		}
	}
	l.sortSymbols()
	return nil
}

// cacheName changes with the library's build id, and when an archive is added or replaced.
func (l *Library) cacheName(archives []string) string {
	const format = 1
	sum := sha256.New()
	if note := l.file.Section(".note.gnu.build-id"); note != nil {
		id, _ := note.Data()
		sum.Write(id)
	} else {
		archives = append([]string{l.Path}, archives...)
	}
	for _, path := range archives {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(sum, info.Name(), info.Size(), info.ModTime().Unix())
		}
	}
	return fmt.Sprintf("names-%d-%x", format, sum.Sum(nil)[:12])
}

// keep writes a file whole or not at all. It only saves work, so failure is no error.
func keep(path string, content []byte) {
	file, err := os.CreateTemp(filepath.Dir(path), "unfinished-")
	if err != nil {
		return
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if cmp.Or(err, file.Close()) == nil {
		_ = os.Rename(file.Name(), path)
	}
}

// matchArchives lists the functions that it could name, a line each: the address in hexadecimal, and the name.
func (l *Library) matchArchives(ctx context.Context, archives []string) ([]byte, error) {
	m, err := l.newMatcher()
	if err != nil {
		return nil, err
	}
	claims := make([][]claim, len(archives))
	var group errgroup.Group
	group.SetLimit(min(runtime.NumCPU(), 8)) // each holds an archive in memory
	for i, path := range archives {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			archive, _ := os.ReadFile(path) // one that cannot be read only names nothing
			for object := range members(archive) {
				claims[i] = append(claims[i], m.match(readObject(object))...)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	names := undisputed(slices.Concat(claims...))
	for _, function := range m.exported {
		delete(names, function)
	}
	var list bytes.Buffer
	for _, function := range slices.Sorted(maps.Keys(names)) {
		fmt.Fprintf(&list, "%x %s\n", l.extents[function].address, names[function])
	}
	return list.Bytes(), nil
}

func (l *Library) newMatcher() (*matcher, error) {
	text, err := l.text.Data()
	if err != nil {
		return nil, err
	}
	m := &matcher{code: make([][]byte, len(l.extents)), bySize: map[int][]int{}, exported: map[string]int{}}
	for i, e := range l.extents {
		if start := e.address - l.text.Addr; start < uint64(len(text)) && e.size <= uint64(len(text))-start {
			m.code[i] = text[start:][:e.size]
			m.bySize[int(e.size)] = append(m.bySize[int(e.size)], i)
		}
	}
	for _, s := range l.symbols {
		i := sort.Search(len(l.extents), func(i int) bool { return l.extents[i].address >= s.Address })
		if i < len(l.extents) && l.extents[i].address == s.Address {
			m.exported[s.Mangled] = i
		}
	}
	return m, nil
}
