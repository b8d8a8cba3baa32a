package themes

import (
	"cmp"
	"strings"
)

// Default names the theme that the environment asks for. The terminal itself
// is not asked, because one that does not answer would hold up the start.
func Default(getenv func(string) string) string {
	background := getenv("COLORFGBG")
	background = background[strings.LastIndexByte(background, ';')+1:]
	switch {
	case getenv("NO_COLOR") != "":
		return "mono"
	case getenv("FOLDSTEP_THEME") != "":
		return getenv("FOLDSTEP_THEME")
	case background == "7" || background == "15":
		return "light"
	}
	return "dark"
}

// WantsASCII reports whether the locale names a character set other than UTF-8.
func WantsASCII(getenv func(string) string) bool {
	locale := strings.ToLower(cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG")))
	_, charset, named := strings.Cut(locale, ".")
	return named && !strings.HasPrefix(charset, "utf")
}
