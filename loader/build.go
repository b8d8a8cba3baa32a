package loader

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"foldstep/loader/compdb"
	"foldstep/loader/llvm"
	"foldstep/loader/problem"
)

// ReadBuild reads the compile_commands.json of a build, which is named by its folder or by that file.
func ReadBuild(ctx context.Context, build string) (*compdb.Database, error) {
	path := compdb.Locate(build)
	if _, err := os.Stat(path); err != nil {
		return nil, problem.New("there is no %s", path).
			Suggest("CMake writes it under -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and Meson always. For make, run: bear -- make")
	}
	text, err := ReadText(ctx, path)
	if err != nil {
		return nil, err
	}
	return compdb.Parse(path, text)
}

// ReadText reads a file of text, however it was saved.
func ReadText(ctx context.Context, path string) (string, error) {
	data, err := read(ctx, path, os.Stdin)
	if err != nil {
		return "", err
	}
	text, err := decode(data)
	return strings.TrimPrefix(text, "\uFEFF"), err
}

// addBuildFlags gives a request for C or C++ the flags that its build has for it.
//
// A build that the user names is trusted like typed flags, and takes the place of a RUN line. One that
// is only found nearby came with the file, so it is sifted like a RUN line, and gives way to one.
func (input *Input) addBuildFlags(ctx context.Context, request *llvm.Request, hasRunLine bool, options Options) error {
	if options.Build == nil {
		if !hasRunLine {
			input.addNearbyFlags(ctx, request, options)
		}
		return nil
	}
	entries := options.Build.For(request.Path)
	if len(entries) == 0 {
		return problem.New("%s has no command for %s", options.Build.Path, request.Path).
			Suggest("For a header, name a file that includes it. Without -p, give the flags after --.")
	}
	if len(entries) > 1 {
		input.Notes = append(input.Notes, fmt.Sprintf("the build compiles it %d times, and the first command is used", len(entries)))
	}
	compiler, _, words := llvm.SplitCommand(entries[0].Command)
	request.Settings, request.Label = options.Settings, ""
	request.Dir, request.ClangFlags = entries[0].Directory, words
	switch {
	case llvm.NamesCompiler(options.ToolFlags):
	case compiler == "":
		input.Notes = append(input.Notes, "what is shown is the work of clang with the build's flags, not that of "+entries[0].Command[0])
	default:
		request.UserFlags = append([]string{compiler}, options.ToolFlags...)
	}
	return nil
}

func (input *Input) addNearbyFlags(ctx context.Context, request *llvm.Request, options Options) {
	path := compdb.Nearby(request.Path)
	if path == "" || llvm.NamesCompiler(options.ToolFlags) {
		return
	}
	db, err := ReadBuild(ctx, path)
	if err != nil {
		input.Notes = append(input.Notes, llvm.Shortest(path)+" cannot be read, so its flags are not used; -p says why")
		return
	}
	entries := db.For(request.Path)
	if len(entries) == 0 {
		return
	}
	_, implied, words := llvm.SplitCommand(entries[0].Command)
	preprocessor, others := cutPreprocessorFlags(words, entries[0].Directory)
	if llvm.NamesTarget(options.ToolFlags) || options.Settings.Triple != "" {
		// The user has a target of their own in mind, which the build's may contradict.
		request.ClangFlags = preprocessor
		if preprocessor != nil {
			input.Notes = append(input.Notes, "include paths and macros are from "+llvm.Shortest(path)+"; -p takes all its flags")
		}
		return
	}
	sifted := flags{}
	sifted.Tool = "clang"
	sifted.add(slices.DeleteFunc(others, onlyReports), allowed)
	request.ClangFlags = slices.Concat(implied, preprocessor, sifted.clang)
	note := "the flags are from " + llvm.Shortest(path)
	if len(sifted.dropped) > 0 {
		note += ", without " + strings.Join(sifted.dropped, " ") + ", which -p would allow"
	}
	input.Notes = append(input.Notes, note)
}

// onlyReports holds for the flags that ask for warnings or a list of dependencies, and so leave the code alone.
func onlyReports(flag string) bool {
	isWarning := strings.HasPrefix(flag, "-W") && !strings.HasPrefix(flag, "-Wp,")
	return isWarning || strings.HasPrefix(flag, "-M") || strings.HasPrefix(flag, "-pedantic") || strings.Contains(flag, "diagnostics")
}

// cutPreprocessorFlags takes the include paths and macros out of a command that runs in dir. Each becomes one word that holds in any folder.
func cutPreprocessorFlags(words []string, dir string) (preprocessor, others []string) {
	prefixes := []string{"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "--sysroot=", "--sysroot"}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		i := slices.IndexFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
		switch {
		case word == "-nostdinc" || word == "-nostdlibinc" || word == "-nostdinc++":
			preprocessor = append(preprocessor, word)
			continue
		case strings.HasPrefix(word, "-X") && len(words) > 0: // it passes the next word on, whatever that looks like
			others = append(others, word+"="+words[0])
			words = words[1:]
			continue
		case strings.HasPrefix(word, "@"): // a response file may hold anything
			others = append(others, "-"+word)
			continue
		case i < 0:
			others = append(others, word)
			continue
		}
		prefix, value := prefixes[i], word[len(prefixes[i]):]
		if value == "" && len(words) > 0 {
			value, words = words[0], words[1:]
		}
		if value == "" {
			continue
		}
		if prefix != "-D" && prefix != "-U" {
			value = compdb.Resolve(dir, value)
		}
		if prefix == "--sysroot" {
			prefix += "="
		}
		preprocessor = append(preprocessor, prefix+value)
	}
	return preprocessor, others
}
