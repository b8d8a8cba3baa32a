package recording

import (
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

type diskDocument struct {
	Name     string       `json:"name,omitzero"`
	Form     trace.Form   `json:"form,omitzero"`
	Text     string       `json:"text,omitzero"`
	Settings diskSettings `json:"settings,omitzero"`
}

type diskSettings struct {
	Tool     string   `json:"tool,omitzero"`
	Pass     string   `json:"pass,omitzero"`
	Triple   string   `json:"triple,omitzero"`
	CPU      string   `json:"cpu,omitzero"`
	Features []string `json:"features,omitzero"`
	OptLevel string   `json:"optLevel,omitzero"`
	Flags    []string `json:"flags,omitzero"`
}

func packDocument(d *source.Document) diskDocument {
	return diskDocument{Name: d.Name, Form: d.Form, Text: d.Text, Settings: diskSettings(d.Settings)}
}

func (d diskDocument) unpack() *source.Document {
	return &source.Document{Name: d.Name, Form: d.Form, Text: d.Text, Settings: target.Settings(d.Settings)}
}
