package themes

import (
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"go.yaml.in/yaml/v3"

	"foldstep/loader/problem"
)

// Names lists the built-in palettes.
var Names = []string{"dark", "light", "mono", "high-contrast", "colour-blind"}

//go:embed palettes
var builtIn embed.FS

// Palette gives each role its look.
type Palette struct {
	Name  string
	ASCII bool // draw with ASCII only
	looks map[Role]lipgloss.Style
}

// Load reads a built-in palette by its name, or a user's theme file by its path.
func Load(name string) (Palette, error) {
	text, err := readPalette(name)
	if err != nil {
		return Palette{}, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil || len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return Palette{}, problem.New("%s is not a theme file", name).Suggest(`Each line reads like this one: bad: "bold #ff5f5f"`)
	}
	p := Palette{Name: name, looks: map[Role]lipgloss.Style{}}
	base := Names[0]
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		if fault := p.set(pair[0].Value, pair[1].Value, &base); fault != nil {
			fault.File, fault.Line, fault.Column = name, pair[0].Line, pair[0].Column
			return Palette{}, fault
		}
	}
	if slices.Contains(Names, name) {
		return p, nil
	}
	inherited, err := Load(base)
	maps.Copy(inherited.looks, p.looks)
	p.looks = inherited.looks
	return p, err
}

func readPalette(name string) ([]byte, error) {
	if slices.Contains(Names, name) {
		return builtIn.ReadFile("palettes/" + name + ".yaml")
	}
	const largest = 64 << 10
	switch info, err := os.Stat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, problem.New("there is no theme or file called %s", name).
			Suggest("The themes are %s.", strings.Join(Names, ", ")).DidYouMean(name, Names)
	case err == nil && (!info.Mode().IsRegular() || info.Size() > largest):
		return nil, problem.New("%s is not a theme file", name).Suggest("A theme is a text file of at most 64 kB.")
	}
	return os.ReadFile(name)
}

// set takes one line of a theme file.
func (p *Palette) set(key, value string, base *string) (fault *problem.Problem) {
	switch {
	case key == "base" && slices.Contains(Names, value):
		*base = value
	case key == "base":
		return problem.New("%s is not a built-in theme", value).Suggest("They are %s.", strings.Join(Names, ", "))
	case key == "ascii":
		ascii, err := strconv.ParseBool(value)
		p.ASCII = ascii
		if err != nil {
			return problem.New("ascii is true or false, not %q", value)
		}
	case slices.Contains(Roles, Role(key)):
		p.looks[Role(key)], fault = parseLook(value)
	default:
		known := []string{"base", "ascii"}
		for _, role := range Roles {
			known = append(known, string(role))
		}
		return problem.New("there is no role called %s", key).DidYouMean(key, known)
	}
	return fault
}

var attributes = map[string]func(lipgloss.Style, bool) lipgloss.Style{
	"bold": lipgloss.Style.Bold, "faint": lipgloss.Style.Faint, "italic": lipgloss.Style.Italic,
	"underline": lipgloss.Style.Underline, "reverse": lipgloss.Style.Reverse,
}

// parseLook reads words such as "bold #ff5f5f bg:236".
func parseLook(text string) (lipgloss.Style, *problem.Problem) {
	style := lipgloss.NewStyle()
	if text == "" {
		return style, problem.New("the role has no look").Suggest(`Put a colour in quotes, as # starts a comment; or write plain.`)
	}
	for word := range strings.FieldsSeq(text) {
		colour, behind := strings.CutPrefix(word, "bg:")
		switch {
		case word == "plain":
		case attributes[word] != nil:
			style = attributes[word](style, true)
		case !isColour(colour):
			return style, problem.New("%s is not a colour or an attribute", word).
				Suggest("Use #rrggbb or 0 to 255, either after bg:, or bold, faint, italic, underline, reverse or plain.")
		case behind:
			style = style.Background(lipgloss.Color(colour))
		default:
			style = style.Foreground(lipgloss.Color(colour))
		}
	}
	return style, nil
}

func isColour(word string) bool {
	if hex, ok := strings.CutPrefix(word, "#"); ok {
		_, err := strconv.ParseUint(hex, 16, 24)
		return err == nil && len(hex) == len("rrggbb")
	}
	_, err := strconv.ParseUint(word, 10, 8)
	return err == nil
}
