package report

import (
	"fmt"
	"io"
	"strings"

	"foldstep/engine/explain"
)

// WriteDocument writes a document in Markdown, and returns the page, on which more may follow.
func WriteDocument(w io.Writer, doc explain.Document) Page {
	page := newMarkdownPage(w)
	if doc.Title != "" {
		page.block(false)
		fmt.Fprintln(page, "#", inert(doc.Title))
	}
	for _, part := range doc.Parts {
		if part.Heading != "" {
			page.Heading(1, part.Heading)
		}
		Write(page, part.Entries)
		for _, verbatim := range part.Verbatim {
			page.fenced(verbatim.Language, strings.Split(strings.TrimRight(verbatim.Text, "\n"), "\n"))
		}
	}
	return page
}
