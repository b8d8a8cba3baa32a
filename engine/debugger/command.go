package debugger

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/words"
)

// Command is a row of the one table from which come the keys, the command
// line, its completions, the help and the reference.
type Command struct {
	Name      string
	Aliases   []string
	Arguments string // as the help shows them
	Keys      []string
	// BackKeys run the command backwards, as "rev" does on the command line.
	BackKeys []string
	Help     string
	// Asks is set if a key only starts the command line, for the user to finish.
	Asks bool

	// Overrides is set if the command shares its keys with another, and has them whenever it is available.
	Overrides bool

	brief      string // for the status bar, if not the name
	reversible bool   // without having BackKeys
	// immediate is set for what is no move: it runs at once, and is not recorded.
	immediate bool
	needs     func(*Debugger) error // says why the command is unavailable now
	// useful says whether the status bar is to offer the key now, beyond those that usefulNow lists. It may be nil.
	useful func(*Debugger) bool
	names  func(*Debugger) []string // for completion
	run    func(*Debugger, call) error
}

// Group is a heading of the table.
type Group struct {
	Title    string
	Commands []*Command
}

// The directions in which a command runs.
const (
	forwards  = 1
	backwards = -1
)

const reverse = "rev"

// A call is a command line, parsed.
type call struct {
	command   *Command // nil for an empty line
	direction int
	argument  string
}

func (c call) String() string {
	if c.direction == backwards {
		return words.Join(" ", reverse, c.command.Name, c.argument)
	}
	return words.Join(" ", c.command.Name, c.argument)
}

func (c call) usage() error {
	return fmt.Errorf("it is written: %s", words.Join(" ", c.command.Name, c.command.Arguments))
}

// number reads an argument that counts from 1.
func (c call) number(byDefault int) (int, error) {
	if c.argument == "" {
		return byDefault, nil
	}
	n, err := strconv.Atoi(c.argument)
	if err != nil || n < 1 {
		return 0, c.usage()
	}
	return min(n, far), nil
}

func (c *Command) goesBackwards() bool { return c.reversible || len(c.BackKeys) > 0 }

func commands() (all []*Command) {
	for _, group := range Table() {
		all = append(all, group.Commands...)
	}
	return all
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.Name)
	}
	return names
}

func findCommand(name string) *Command {
	for _, c := range commands() {
		if c.Name == name || slices.Contains(c.Aliases, name) {
			return c
		}
	}
	return nil
}

func firstWord(line string) (word, rest string) {
	word, rest, _ = strings.Cut(strings.TrimSpace(line), " ")
	return word, strings.TrimSpace(rest)
}

func parseCall(line string, closest func(string, []string) (string, bool)) (call, error) {
	c := call{direction: forwards}
	name, rest := firstWord(line)
	if name == "" {
		return c, nil
	}
	if name == reverse && rest != "" {
		c.direction = backwards
		name, rest = firstWord(rest)
	}
	if _, err := strconv.Atoi(name); err == nil {
		name, rest = "goto", name
	}
	c.command, c.argument = findCommand(name), rest
	switch {
	case c.command == nil:
		return c, unknownName("command", name, commandNames(), closest)
	case c.direction == backwards && !c.command.goesBackwards():
		return c, fmt.Errorf("there is no way to run %s backwards", c.command.Name)
	case rest != "" && c.command.Arguments == "":
		return c, fmt.Errorf("nothing may follow %s", c.command.Name)
	}
	return c, nil
}

func (c call) runOn(d *Debugger) error {
	if err := c.command.unavailable(d); err != nil {
		return err
	}
	return c.command.run(d, c)
}

// unavailable says why the command cannot be run now, or is nil.
func (c *Command) unavailable(d *Debugger) error {
	if c.needs == nil {
		return nil
	}
	return c.needs(d)
}

// Bound gives the command line that a key stands for, and whether the user is to finish it.
func (d *Debugger) Bound(key string) (line string, asks bool) {
	for _, command := range commands() {
		c := call{command: command, direction: forwards}
		switch {
		case slices.Contains(command.BackKeys, key):
			c.direction = backwards
		case !slices.Contains(command.Keys, key):
			continue
		}
		available := command.unavailable(d) == nil
		switch {
		case command.Overrides && available:
			return c.String(), command.Asks
		case !command.Overrides:
			// A command that is unavailable says why when it is run. It may be available once the work in hand is done.
			line = c.String()
			asks = command.Asks && (available || d.work.awaited != nil)
		}
	}
	return line, asks
}

// need makes the test for a command that is only available at times.
func need(available func(*Debugger) bool, otherwise string) func(*Debugger) error {
	return func(d *Debugger) error {
		if available(d) {
			return nil
		}
		return errors.New(otherwise)
	}
}
