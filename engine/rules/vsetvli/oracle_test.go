package vsetvli_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The oracle shares nothing with the rule. It runs assembly text forwards along every branch, with a
// new number for each value that it cannot compute, and notes what each vsetvli does to the state.

// An observed is a vsetvli, with its effects: "SEW 8 → 32", "AVL", or "unknown" if it is reached with no state.
type observed struct {
	text    string
	effects map[string]bool
}

type assembly struct {
	code    [][]string // mnemonic and operands
	labels  map[string]int
	tables  map[string][]string
	results map[int]*observed
	values  int
}

// observe lists the vsetvlis of each function of an assembly file, in order.
func observe(file string) map[string][]*observed {
	functions := map[string][]*observed{}
	tables := map[string][]string{}
	for _, table := range regexp.MustCompile(`(?m)^(\.LJTI\w+):\n((?:\t\.\w+\t\.LBB.*\n)+)`).FindAllStringSubmatch(file, -1) {
		tables[table[1]] = regexp.MustCompile(`\.LBB\w+`).FindAllString(table[2], -1)
	}
	for _, function := range regexp.MustCompile(`(?ms)^([\w.]+): +# @.*?^\.Lfunc_end`).FindAllStringSubmatch(file, -1) {
		a := &assembly{labels: map[string]int{}, tables: tables, results: map[int]*observed{}}
		for line := range strings.Lines(function[0]) {
			line, _, _ = strings.Cut(line, "#")
			switch words := strings.Fields(strings.ReplaceAll(line, ",", " ")); {
			case len(words) == 0:
			case strings.HasSuffix(words[0], ":"):
				a.labels[strings.TrimSuffix(words[0], ":")] = len(a.code)
			case words[0] == "vsetvli" || words[0] == "vsetivli":
				a.results[len(a.code)] = &observed{strings.Join(strings.Fields(line), " "), map[string]bool{}}
				functions[function[1]] = append(functions[function[1]], a.results[len(a.code)])
				fallthrough
			case words[0][0] != '.':
				a.code = append(a.code, words)
			}
		}
		if len(a.results) > 0 {
			a.explore()
		}
	}
	return functions
}

// A hart is the machine on one path.
type hart struct {
	pc        int
	registers map[string]string
	vtype     []string // e32 m1 ta ma; nil if not known
	avl, vl   string
	setters   [2]int // of vtype and of VL
	table     string // the last jump table named
}

func (a *assembly) explore() {
	const visits = 3 // for each pair of setters: enough to go round a loop with new values
	seen := map[[3]int]int{}
	for pending := []hart{{registers: map[string]string{}}}; len(pending) > 0; pending = pending[1:] {
		h := pending[0]
		key := [3]int{h.pc, h.setters[0], h.setters[1]}
		if seen[key]++; seen[key] > visits {
			continue
		}
		h.registers = maps.Clone(h.registers)
		for _, pc := range a.run(&h) {
			h.pc = pc
			pending = append(pending, h)
		}
	}
}

var (
	scalarStore = regexp.MustCompile(`^f?s[bhwd]$`)
	jumpTable   = regexp.MustCompile(`\.LJTI\w+`)
)

// run goes on to the next branch, and returns where that may lead.
func (a *assembly) run(h *hart) (next []int) {
	for ; h.pc < len(a.code); h.pc++ {
		words := a.code[h.pc]
		last := words[len(words)-1]
		if strings.Contains(last, ".LJTI") {
			h.table = jumpTable.FindString(last)
		}
		switch op := words[0]; {
		case op == "ret", op == "tail", op == "unimp":
			return nil
		case op == "j":
			return []int{a.labels[last]}
		case op == "jump":
			return []int{a.labels[words[1]]}
		case op == "jr":
			for _, label := range a.tables[h.table] {
				if pc, own := a.labels[label]; own {
					next = append(next, pc)
				}
			}
			return next
		case op[0] == 'b' && strings.HasPrefix(last, ".LBB"):
			return []int{h.pc + 1, a.labels[last]}
		case op == "call", op == "jalr":
			h.vtype, h.setters = nil, [2]int{}
			maps.DeleteFunc(h.registers, func(name, _ string) bool { return name[0] != 's' })
		case a.results[h.pc] != nil:
			a.set(h, words)
		case op == "li":
			h.registers[words[1]] = last
		case op == "mv":
			h.registers[words[1]] = a.read(h, last)
		case len(words) > 1 && !scalarStore.MatchString(op):
			delete(h.registers, words[1])
		}
	}
	return nil
}

func (a *assembly) read(h *hart, register string) string {
	if h.registers[register] == "" {
		h.registers[register] = a.newValue()
	}
	return h.registers[register]
}

func (a *assembly) newValue() string {
	a.values++
	return fmt.Sprint("#", a.values)
}

func (a *assembly) set(h *hart, words []string) {
	effects, vtype := a.results[h.pc].effects, words[3:]
	effects["unknown"] = effects["unknown"] || h.vtype == nil
	if h.vtype != nil {
		old := fields(h.vtype)
		for name, now := range fields(vtype) {
			effects[fmt.Sprintf("%s %s → %s", name, old[name], now)] = old[name] != now
		}
	}
	if words[1] != "zero" || words[2] != "zero" {
		avl := words[2]
		if words[0] == "vsetvli" && avl != "zero" {
			avl = a.read(h, avl)
		}
		effects["AVL"] = effects["AVL"] || h.vtype != nil && avl != h.avl && avl != h.vl
		h.avl, h.vl, h.setters[1] = avl, a.newValue(), h.pc+1
		h.registers[words[1]] = h.vl
	}
	h.vtype, h.setters[0] = vtype, h.pc+1
}

func fields(vtype []string) map[string]string {
	ratio, _ := strconv.Atoi(vtype[0][1:])
	if n, _ := strconv.Atoi(strings.TrimLeft(vtype[1], "mf")); vtype[1][1] == 'f' {
		ratio *= n
	} else {
		ratio /= n
	}
	return map[string]string{"SEW": vtype[0][1:], "LMUL": vtype[1], "ratio": strconv.Itoa(ratio), "tail": vtype[2], "mask": vtype[3]}
}

func sorted(set map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(set)), func(key string) bool { return !set[key] })
}
