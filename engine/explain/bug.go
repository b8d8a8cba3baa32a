package explain

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"foldstep/engine/bug"
	"foldstep/engine/source"
	"foldstep/engine/words"
)

// Document is a text to be pasted elsewhere, with files that have to arrive unchanged.
type Document struct {
	Title string
	Parts []Part
}

// Part is a section of a Document.
type Part struct {
	Heading  string // may be empty
	Entries  []Entry
	Verbatim []Verbatim
}

// Verbatim is a file or a command. Its language is as Markdown names it.
type Verbatim struct{ Language, Text string }

// Language is Markdown's name for what a file holds.
func Language(file string) string {
	switch extension := strings.ToLower(path.Ext(file)); extension {
	case ".ll":
		return "llvm"
	case ".mir":
		return "yaml"
	case ".rs":
		return "rust"
	case ".c", ".h", ".i":
		return "c"
	case "":
		return "text"
	}
	return "cpp"
}

// CommandLine is a compilation as it is typed.
func CommandLine(r source.Reproducer) string {
	line := slices.Concat([]string{r.Tool}, r.Flags)
	if r.Tool != "llc" {
		line = append(line, "-S")
	}
	return shellquote.Join(append(line, r.Name)...)
}

// BugReport words a report for LLVM's maintainers. Tools names the programs that made it, with their versions.
func BugReport(r *bug.Report, tools []string) Document {
	title, finding := wordFinding(r)
	found := Part{
		Entries:  []Entry{{Text: "Found with " + words.List(tools) + ", in this compilation:"}},
		Verbatim: []Verbatim{{"sh", CommandLine(r.Original)}},
	}
	return Document{Title: title, Parts: slices.Concat([]Part{found}, finding, []Part{testPart(r), releasesPart(r)})}
}

func wordFinding(r *bug.Report) (title string, parts []Part) {
	function := Name(r.Claim.Function)
	switch r.Claim.Kind {
	case bug.Crash:
		where := "LLVM stops"
		if r.Crash.Pass != "" {
			where += " in " + r.Crash.Pass
		}
		if function != "" {
			where += ", on " + function
		}
		log := strings.Join(append([]string{r.Crash.Message}, r.Crash.Log[min(1, len(r.Crash.Log)):]...), "\n")
		part := Part{Heading: "The crash", Entries: []Entry{{Text: where + ":"}}, Verbatim: []Verbatim{{"text", log}}}
		return words.Join(" in ", "Crash", r.Crash.Pass) + ": " + r.Claim.Signature, []Part{part}
	case bug.Miscompile:
		return wordMiscompile(r, function)
	}
	entries := slices.DeleteFunc(Causes(r.Missed, Report, false).Entries, func(e Entry) bool { return e.Kind == Quiet && e.Depth == 0 })
	return "Missed optimisation: " + missedTitle(r, function), []Part{{Heading: "The cause", Entries: entries}}
}

func wordMiscompile(r *bug.Report, function string) (title string, parts []Part) {
	checked := r.Miscompile
	f := New(checked.Trace, nil)
	f.Checked = checked.Rewrites
	title = fmt.Sprintf("%s miscompiles %s for %s", r.Claim.Pass, function, checked.Target)
	entries := f.Findings(checked.Findings)
	for _, rewrite := range checked.Rewrites {
		if r.Claim.Input == nil && bug.IsRealFault(checked, rewrite) {
			entries = slices.Concat(f.CheckResult(rewrite.Step), CodeLines(f.Timeline.Excerpt(rewrite.Step), f.Timeline.Form(rewrite.Step), mostRows), entries)
			break
		}
	}
	method := Entry{Text: "foldstep ran the code before and after in its own interpreters, and not on hardware."}
	return title, []Part{{Heading: "The step at fault", Entries: append(entries, Entry{}, method)}}
}

func missedTitle(r *bug.Report, function string) string {
	switch goal := r.Claim.Goal; {
	case goal.OfLoop():
		return fmt.Sprintf("a loop of %s is not %s", function, goal.Pattern)
	case goal.Unwanted:
		return fmt.Sprintf("%s has a needless %s", function, goal.Pattern)
	default:
		return fmt.Sprintf("%s does not use %s", function, goal.Pattern)
	}
}

// longestTest is the most lines of a test that are printed. An issue on GitHub holds 65,536 characters.
const longestTest = 1000

func testPart(r *bug.Report) Part {
	part := Part{Heading: "The input, as a lit test"}
	state := "It expects the code as it is now, and FileCheck passes it."
	switch {
	case r.Claim.Kind == bug.Crash:
		state = "It fails for as long as LLVM crashes."
	case r.Test.Unconfirmed != nil:
		state = fmt.Sprintf("It expects the code as it is now, but that is not confirmed: %v.", r.Test.Unconfirmed)
	}
	if lines := strings.Count(r.Test.Text, "\n"); lines > longestTest {
		state = fmt.Sprintf("With %d lines it is too long to print here.", lines)
	} else {
		part.Verbatim = []Verbatim{{Language(r.Reproducer.Name), r.Test.Text}}
	}
	part.Entries = []Entry{{Text: wordReduction(r.Reduction) + " " + state}}
	return part
}

func wordReduction(r bug.Reduction) string {
	switch r.Outcome {
	case bug.Reduced:
		return "llvm-reduce has reduced it while the finding held."
	case bug.PartlyReduced:
		return "llvm-reduce has reduced it while the finding held, but did not finish."
	case bug.OnlyOriginal:
		return "It is the original file, since no IR on its own shows the finding."
	case bug.NothingToKeep:
		return "It is not reduced, since without a cause nothing says which part matters."
	case bug.ReducerFailed:
		return fmt.Sprintf("It is not reduced: %v.", r.Failure)
	}
	return "It is not reduced."
}

func releasesPart(r *bug.Report) Part {
	part := Part{Heading: "Releases"}
	for _, release := range r.Releases {
		e := Entry{Sign: Yes, Text: "is not affected"}
		switch {
		case release.Unknown != nil:
			why, _, _ := strings.Cut(release.Unknown.Error(), "\n")
			e = Entry{Sign: Unsure, Text: "cannot be told: " + strings.TrimSuffix(why, ".")}
		case release.Affected:
			e = Entry{Sign: No, Text: "is affected"}
		}
		if release.OnOriginal {
			e.Text += ", going by the original file"
		}
		e.Text = "LLVM " + release.Version + " " + e.Text + "."
		part.Entries = append(part.Entries, e)
	}
	return part
}
