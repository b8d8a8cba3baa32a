package compdb_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"pgregory.net/rapid"

	"foldstep/engine/seeded"
	"foldstep/loader/compdb"
)

func TestACommandAndItsArgumentsReadTheSame(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		words := append([]string{"cc"}, rapid.SliceOf(rapid.StringMatching(`-D[A-Z]=[a-z "'$;]{0,6}`)).Draw(t, "flags")...)
		text, _ := json.Marshal([]map[string]any{
			{"directory": "/b", "file": "../k.c", "command": shellquote.Join(words...)},
			{"directory": "/b", "file": "/k.c", "arguments": words},
		})
		db, err := compdb.Parse(compdb.FileName, string(text))
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range db.Entries {
			if entry.File != "/k.c" || !slices.Equal(entry.Command, words) {
				t.Errorf("got %+v", entry)
			}
		}
	})
}

func TestADamagedDatabaseNamesItsFault(t *testing.T) {
	for text, want := range map[string]string{
		`[{"file": "k.c",]`:                     "not JSON",
		`{"file": "k.c"}`:                       "not a list",
		`[{"file": "k.c"}]`:                     "entry 1",
		`[{"file": "k.c", "command": "cc 'x"}]`: "entry 1",
	} {
		if _, err := compdb.Parse(compdb.FileName, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestAFileFindsTheDatabaseOfItsBuild(t *testing.T) {
	root := t.TempDir()
	source, database := filepath.Join(root, "src", "k.c"), filepath.Join(root, "build", compdb.FileName)
	for _, path := range []string{source, database} {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := compdb.Nearby(source); got != database {
		t.Fatalf("got %q", got)
	}
	db, err := compdb.Parse(database, `[{"directory": ".", "file": "../src/k.c", "command": "cc"}, {"directory": ".", "file": "k.c", "command": "cc"}]`)
	if err != nil || len(db.For(source)) != 1 || len(db.Under(filepath.Dir(source))) != 1 {
		t.Errorf("got %+v, %v", db, err)
	}
}
