// Package compdb reads compile_commands.json, in which a build system lists how it compiles each file.
package compdb

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"

	"foldstep/loader/problem"
)

// FileName is the name that build systems give the database.
const FileName = "compile_commands.json"

// Database is the compilations of one build.
type Database struct {
	Path    string
	Entries []Entry
}

// Entry is one compilation.
type Entry struct {
	File      string   // absolute
	Directory string   // absolute; the command runs there
	Command   []string // with the compiler first
}

// Locate gives the path of a build's database. The build is named by its folder, or by the database itself.
func Locate(build string) string {
	if info, err := os.Stat(build); err == nil && info.IsDir() {
		return filepath.Join(build, FileName)
	}
	return build
}

// Parse reads the text of the database at path.
func Parse(path, text string) (*Database, error) {
	var written []struct {
		Directory, File, Command string
		Arguments                []string
	}
	if err := json.Unmarshal([]byte(text), &written); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, problem.At(path, text, max(0, int(syntax.Offset)-1), "this is not JSON: %v", err)
		}
		return nil, problem.New("%s is not a list of compile commands", path).Suggest(`Each has "directory", "file", and "command" or "arguments".`)
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	db := &Database{Path: path}
	for i, w := range written {
		entry := Entry{Directory: Resolve(folder, w.Directory), Command: w.Arguments}
		entry.File = Resolve(entry.Directory, w.File)
		if entry.Command == nil {
			entry.Command, err = split(w.Command)
		}
		if err != nil || w.File == "" || len(entry.Command) == 0 {
			return nil, problem.New("entry %d of %s has no file, or no command that can be read", i+1, path)
		}
		db.Entries = append(db.Entries, entry)
	}
	return db, nil
}

func split(command string) ([]string, error) {
	if runtime.GOOS == "windows" { // there a backslash escapes only a quote
		command = strings.NewReplacer(`\"`, `\"`, `\`, `\\`).Replace(command)
	}
	return shellquote.Split(command)
}

// Resolve makes a path absolute that is written from a folder.
func Resolve(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// For lists the compilations of a file, under whatever path or link it is named.
func (db *Database) For(path string) (entries []Entry) {
	wanted, err := os.Stat(path)
	if err != nil {
		return nil
	}
	resolved, _ := filepath.EvalSymlinks(path)
	for _, entry := range db.Entries {
		if name := filepath.Base(entry.File); name != filepath.Base(path) && name != filepath.Base(resolved) {
			continue
		}
		if info, err := os.Stat(entry.File); err == nil && os.SameFile(info, wanted) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Nearby finds the database that an editor would use for a file: in the file's folder or one
// above, or in a folder called build there. It is empty if there is none.
func Nearby(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return ""
	}
	for folder := filepath.Dir(absolute); ; folder = filepath.Dir(folder) {
		for _, candidate := range []string{filepath.Join(folder, FileName), filepath.Join(folder, "build", FileName)} {
			if info, err := os.Stat(candidate); err == nil && info.Mode()&fs.ModeType == 0 {
				return candidate
			}
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
}

// Under lists the compilations of the files in a folder and below it.
func (db *Database) Under(folder string) (entries []Entry) {
	wanted, err := os.Stat(folder)
	if err != nil {
		return nil
	}
	for _, entry := range db.Entries {
		for above := entry.File; above != filepath.Dir(above); above = filepath.Dir(above) {
			if info, err := os.Stat(filepath.Dir(above)); err == nil && os.SameFile(info, wanted) {
				entries = append(entries, entry)
				break
			}
		}
	}
	return entries
}

// Only is the database with just one of its compilations.
func (db *Database) Only(entry Entry) *Database {
	return &Database{Path: db.Path, Entries: []Entry{entry}}
}
