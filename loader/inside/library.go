package inside

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"foldstep/engine/inside"
	"foldstep/loader/inside/objects"
	"foldstep/loader/inside/ptrace"
	"foldstep/loader/inside/symbols"
	"foldstep/loader/inside/x86"
)

// A library is a build of LLVM, with what has been worked out about its code. All runs share it.
type library struct {
	*objects.Library
	folds func() []hookable

	mutex     sync.Mutex
	functions map[uint64]*function // by address
	found     map[string][]*function
}

// A function is one of the library's. Its addresses are the library's own.
type function struct {
	symbols.Function
	*objects.Callee
	role  inside.Role
	sites func() []x86.Site
}

// libraries are those opened so far, by path. Reading one takes as long as a small compilation.
var libraries = struct {
	sync.Mutex
	byPath map[string]*library
}{byPath: map[string]*library{}}

// llvmIn picks, from a process's files, the one that has LLVM's code: libLLVM, or else the program itself.
func llvmIn(files []ptrace.File) (ptrace.File, error) {
	named := func(prefix string) int {
		return slices.IndexFunc(files, func(f ptrace.File) bool { return strings.HasPrefix(filepath.Base(f.Path), prefix) })
	}
	if named("libLLVMCore") >= 0 {
		return ptrace.File{}, inside.Unavailable("this build is split into many libraries (BUILD_SHARED_LIBS)")
	}
	if len(files) == 0 {
		return ptrace.File{}, inside.Unavailable("the system does not say what files the compiler has loaded")
	}
	return files[max(0, named("libLLVM"))], nil
}

func openLibrary(ctx context.Context, path, tool string, c Compilation) (*library, error) {
	libraries.Lock()
	defer libraries.Unlock()
	if l := libraries.byPath[path]; l != nil {
		return l, nil
	}
	names, err := symbols.Open(path)
	if err != nil {
		return nil, inside.Unavailable(err.Error())
	}
	err = names.Recover(ctx, archivesOf(tool), c.Cache, func() { c.Progress("Finding the names of LLVM's functions, once…") })
	if err != nil {
		return nil, err
	}
	l := &library{Library: objects.NewLibrary(names), functions: map[uint64]*function{}, found: map[string][]*function{}}
	if !l.CanTellFunctionsApart() {
		return nil, inside.Unavailable(path + " has no names of LLVM's functions in it")
	}
	l.folds = sync.OnceValue(l.findFolds)
	libraries.byPath[path] = l
	return l, nil
}

// archivesOf lists the static libraries that are installed with a tool.
func archivesOf(tool string) []string {
	archives, _ := filepath.Glob(filepath.Join(filepath.Dir(tool), "..", "lib*", "libLLVM*.a"))
	return archives
}

// functionAt gives the function that starts at an address, or nil.
func (l *library) functionAt(address uint64) *function {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	f, known := l.functions[address]
	if known {
		return f
	}
	if found, ok := l.FunctionAt(address); ok && found.Address == address && !found.IsFragment() {
		f = &function{Function: found, Callee: objects.NewCallee(found.Symbol)}
		f.role = inside.RoleOf(f.Name)
		f.sites = sync.OnceValue(func() []x86.Site { return x86.Sites(l.Code(found), address) })
	}
	l.functions[address] = f
	return f
}

// find gives the functions whose names fit a pattern, such as "MachineLICM*::Hoist".
func (l *library) find(pattern string) []*function {
	l.mutex.Lock()
	found, known := l.found[pattern]
	l.mutex.Unlock()
	if known {
		return found
	}
	parts := strings.FieldsFunc(pattern, func(r rune) bool { return r == '*' || r == ':' })
	longest := slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
	for f := range l.Search(longest) {
		holdsAll := !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(f.Mangled, part) })
		if holdsAll && !strings.Contains(f.Mangled, ".part.") && inside.Matches(symbols.Name(f.Mangled), pattern) {
			found = append(found, l.functionAt(f.Address))
		}
	}
	if len(found) == 0 && pattern == inside.CombineFunction {
		found = l.findUnnamedCombine()
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.found[pattern] = found
	return found
}

// findUnnamedCombine recognises DAGCombiner::combine in a stripped library. It is
// the one callee of SelectionDAG::Combine that looks for a node with its operands swapped.
func (l *library) findUnnamedCombine() []*function {
	var found []*function
	for _, run := range l.find("SelectionDAG::Combine") {
		for _, callee := range l.callees(run) {
			looksForTwin := func(f *function) bool { return f.Name == "SelectionDAG::getNodeIfExists" }
			if callee.Name == "" && !slices.Contains(found, callee) && slices.ContainsFunc(l.callees(callee), looksForTwin) {
				found = append(found, callee)
			}
		}
	}
	if len(found) != 1 {
		return nil
	}
	named := *found[0]
	named.Mangled = "_ZN12_GLOBAL__N_111DAGCombiner7combineEPN4llvm6SDNodeE"
	named.Callee, named.role = objects.NewCallee(named.Symbol), inside.Followed
	return []*function{&named}
}

func (l *library) callees(f *function) (callees []*function) {
	for _, site := range f.sites() {
		if callee := l.functionAt(site.Target); callee != nil && site.Kind != x86.Load {
			callees = append(callees, callee)
		}
	}
	return callees
}
