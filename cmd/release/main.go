// Release builds foldstep's archives: a static binary for each platform, with
// its completions, man page and manual. Run it from the top of the repository:
//
//	go run ./cmd/release -version 1.0.0
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
)

func main() {
	version := flag.String("version", "dev", "the release's number")
	out := flag.String("out", "dist", "the folder for the archives")
	platforms := flag.String("platforms", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64", "what to build for")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*version, *out, strings.Split(*platforms, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, platforms []string) error {
	stage, err := os.MkdirTemp("", "foldstep-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	common, err := commonFiles(version)
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		name := fmt.Sprintf("foldstep-%s-%s-%s", version, system, arch)
		folder := filepath.Join(stage, name)
		if err := assemble(filepath.Join(folder, name), common, version, system, arch); err != nil {
			return err
		}
		extension, archive, err := pack(os.DirFS(folder), system)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name+extension), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name+extension)
		fmt.Println(filepath.Join(out, name+extension))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// commonFiles is what every archive holds besides the binary, by path.
func commonFiles(version string) (map[string][]byte, error) {
	files := map[string][]byte{}
	manual, _ := filepath.Glob("docs/*")
	for _, path := range append(manual, "README.md", "CHANGELOG.md", "LICENSE", "NOTICE") {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[filepath.ToSlash(path)] = content
	}
	_, commands, _ := strings.Cut(string(files["docs/commands.md"]), "# Commands\n")
	title := fmt.Sprintf("foldstep 1 \"\" %q\n===\n\n# NAME\n\nfoldstep - step through the decisions of LLVM's back end\n", "foldstep "+version)
	files["man/foldstep.1"] = md2man.Render([]byte(title + commands))
	for shell, name := range map[string]string{"bash": "foldstep.bash", "zsh": "_foldstep", "fish": "foldstep.fish", "powershell": "foldstep.ps1"} {
		script, err := goTool(nil, "run", "./cmd/foldstep", "completion", shell)
		if err != nil {
			return nil, err
		}
		files["completions/"+name] = script
	}
	return files, nil
}

func assemble(folder string, files map[string][]byte, version, system, arch string) error {
	for path, content := range files {
		path = filepath.Join(folder, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	_, err := goTool([]string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch},
		"build", "-trimpath", "-ldflags", "-s -w -X main.release="+version, "-o", folder, "./cmd/foldstep")
	return err
}

func goTool(env []string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	return cmd.Output()
}
