package recording

import (
	"bytes"
	"path/filepath"
	"strings"
)

// scrubber replaces the home folder with ~ in JSON text. Debug information and
// __FILE__ put it in the very code that is recorded.
func scrubber(home string) func([]byte) []byte {
	home = strings.TrimRight(home, `/\`)
	if len(home) <= len("C:") {
		return func(text []byte) []byte { return text }
	}
	spellings := []string{filepath.ToSlash(home), asIR(home)}
	if strings.Contains(home, `\`) {
		spellings = append(spellings, strings.ReplaceAll(home, `\`, `\\`), strings.ReplaceAll(home, `\`, `\\\\`))
	}
	return func(text []byte) []byte {
		for _, spelling := range spellings {
			text = replacePath(text, []byte(spelling))
		}
		return text
	}
}

// asIR spells a path as a string of IR does, within a string of JSON.
func asIR(path string) string {
	const hex = "0123456789ABCDEF"
	var spelt []byte
	for _, c := range []byte(path) {
		if c > '~' || c == '"' {
			spelt = append(spelt, '\\', '\\', hex[c>>4], hex[c&15])
		} else {
			spelt = append(spelt, c)
		}
	}
	return string(spelt)
}

// replacePath leaves a longer name alone: /home/alice is not in /home/al.
func replacePath(text, path []byte) []byte {
	parts := bytes.Split(text, path)
	if len(parts) == 1 {
		return text
	}
	scrubbed := bytes.Clone(parts[0])
	for _, rest := range parts[1:] {
		stand := []byte("~")
		if len(rest) > 0 && (rest[0]|0x20 >= 'a' && rest[0]|0x20 <= 'z' || strings.IndexByte("0123456789_-", rest[0]) >= 0) {
			stand = path
		}
		scrubbed = append(append(scrubbed, stand...), rest...)
	}
	return scrubbed
}
