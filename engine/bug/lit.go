package bug

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"foldstep/engine/lazy"
	"foldstep/engine/source"
)

// Test is the reproducer as a test for lit, LLVM's test runner. For a crash it fails until that is
// mended. Otherwise it expects the code as it is now, as the tests do that LLVM takes in before a fix.
type Test struct {
	Text string
	// Unconfirmed says why FileCheck has not passed it. It is nil if it has, and for a crash.
	Unconfirmed error
}

func (m maker) writeTest(ctx context.Context) error {
	r := m.report
	command := r.Reproducer
	comment := commentSigns[path.Ext(command.Name)]
	if comment == "" {
		comment = "//"
	}
	body := strings.TrimSpace(directive().ReplaceAllString(command.Text, "")) + "\n"
	if r.Claim.Kind == Crash {
		r.Test.Text = fmt.Sprintf("%s RUN: %s\n\n%s", comment, runLine(command, "/dev/null"), body)
		return nil
	}
	command, output, err := m.simplestCommand(ctx)
	if err != nil {
		return err
	}
	lines := []string{"RUN: " + runLine(command, "-") + " | FileCheck %s", "FIXME: " + r.fixme()}
	lines = append(lines, checks(functionIn(output, r.Claim.Function))...)
	r.Test.Text = comment + " " + strings.Join(lines, "\n"+comment+" ") + "\n\n" + body
	r.Test.Unconfirmed = m.FileCheck(ctx, r.Test.Text, output)
	return nil
}

var commentSigns = map[string]string{".ll": ";", ".mir": "#"}

// directive matches the comments of a user's file that lit or FileCheck would act on.
var directive = lazy.Regexp(`(?m)[ \t]*(;|#|//)\s*(RUN|CHECK[\w-]*|XFAIL|REQUIRES|UNSUPPORTED):.*$`)

// simplestCommand is the command that the test runs, and its output. For a pass of the optimiser
// that is opt, if that makes the same IR as clang: with that pass alone, or else with all.
func (m maker) simplestCommand(ctx context.Context) (source.Reproducer, string, error) {
	r := m.report
	command := r.Reproducer
	inOptimiser := command.Tool == "clang" && command.Reducible && r.Claim.Kind == Miscompile
	if inOptimiser {
		command.Flags = append(slices.Clone(command.Flags), "-emit-llvm")
	}
	output, crash, err := m.Compile(ctx, command)
	if crash != nil {
		err = &source.Failure{Cause: "LLVM fails on the reduced input: " + crash.Message}
	}
	if err != nil || !inOptimiser {
		return command, output, err
	}
	for _, passes := range []string{r.Claim.Pass, "default<" + optimisationLevel(command.Flags) + ">"} {
		opt := command
		opt.Tool, opt.Flags = "opt", []string{"-passes=" + passes}
		if theirs, _, err := m.Compile(ctx, opt); err == nil && sameInstructions(theirs, output, r.Claim.Function) {
			return opt, theirs, nil
		}
	}
	return command, output, nil
}

func optimisationLevel(flags []string) string {
	level := "O0"
	for _, flag := range flags {
		if strings.HasPrefix(flag, "-O") {
			level = flag[1:]
		}
	}
	return level
}

// sameInstructions holds if two modules give a function the same body, whatever its values are called.
func sameInstructions(a, b, function string) bool {
	plain := func(module string) string {
		lines := functionIn(module, function)
		return localName().ReplaceAllString(strings.Join(lines[min(1, len(lines)):], "\n"), "")
	}
	return plain(a) != "" && plain(a) == plain(b)
}

var localName = lazy.Regexp(`(?m)%[\w.]+|^[\w.]+:\n|tail `)

func runLine(r source.Reproducer, output string) string {
	flags := r.Flags
	if r.Tool != "llc" {
		flags = append(slices.Clone(flags), "-S")
	}
	quoted := strings.ReplaceAll(shellquote.Join(flags...), "%", "%%")
	return strings.Join(strings.Fields(r.Tool+" "+quoted), " ") + " %s -o " + output
}

// functionIn gives the lines of a function in assembly or IR: its first, its labels and its instructions.
func functionIn(output, function string) (lines []string) {
	for line := range strings.Lines(output) {
		line = strings.Join(strings.Fields(trailingComment().ReplaceAllString(line, "")), " ")
		isDefinition := strings.HasPrefix(line, "define ") && (strings.Contains(line, "@"+function+"(") || strings.Contains(line, `@"`+function+`"(`))
		switch {
		case lines == nil && isDefinition:
			lines = append(lines, line[strings.IndexByte(line, '@'):strings.IndexByte(line, '@')+len(function)+2])
		case lines == nil:
			if label := strings.Trim(line, `":`); strings.HasSuffix(line, ":") && (label == function || label == "_"+function) {
				lines = append(lines, line)
			}
		case line == "}" || hasAnyPrefix(line, ".Lfunc_end", "Lfunc_end", ".cfi_endproc", ".seh_endproc"):
			return lines
		case line == "", line[0] == '.' && !strings.HasPrefix(line, ".LBB"):
		default:
			lines = append(lines, line)
		}
	}
	return lines
}

// trailingComment matches a comment of any target's assembly or of IR. On ARM # starts a number, and in IR @ a name.
var trailingComment = lazy.Regexp(`(^|\s)(#|##|@|//|;)(\s.*)?\s*$`)

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// checks has a directive for each line. They are plain CHECKs, since comments and directives lie between.
func checks(lines []string) (directives []string) {
	for i, line := range lines {
		name := "CHECK"
		if i == 0 {
			name = "CHECK-LABEL"
		}
		if strings.Contains(line, "{{") || strings.Contains(line, "[[") {
			name += "{LITERAL}"
		}
		directives = append(directives, name+": "+line)
	}
	return directives
}
