package debugger

import (
	"path"
	"slices"
	"strings"
)

// local says "line 12" for each "kernel.c:12" of the user's own file, which the header names already.
func (v *view) local(text string) string {
	if v.file == "" {
		return text
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		if line, own := strings.CutPrefix(word, path.Base(v.file)+":"); own && line != "" && '0' <= line[0] && line[0] <= '9' {
			words[i] = "line " + line
		}
	}
	return strings.Join(words, " ")
}

// localPage is local for all of a page but its title and its code.
func (v *view) localPage(page Page) Page {
	if v == nil || v.file == "" {
		return page
	}
	page.Entries, page.Footer = slices.Clone(page.Entries), v.local(page.Footer)
	for i, e := range page.Entries {
		if e.Kind == Excerpt {
			continue
		}
		e.Text, e.Aside = v.local(e.Text), v.local(e.Aside)
		if e.Kind == Prose && strings.HasPrefix(e.Text, "line ") {
			e.Text = capital(e.Text)
		}
		page.Entries[i] = e
	}
	return page
}
