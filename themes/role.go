// Package themes decides how text looks: palettes by role, and the lexers that
// give the parts of a line of code their roles.
package themes

// Role is what a piece of text is for. A theme file uses the same names.
type Role string

// The roles of the interface.
const (
	Text        Role = ""
	Quiet       Role = "quiet"
	Title       Role = "title"
	Border      Role = "border"
	Focus       Role = "focus"
	Key         Role = "key"
	Selection   Role = "selection"
	Good        Role = "good"
	Bad         Role = "bad"
	Unsure      Role = "unsure"
	Alarm       Role = "alarm"
	Hint        Role = "hint"
	Mark        Role = "mark"
	Margin      Role = "margin"
	Added       Role = "added"
	Removed     Role = "removed"
	AddedWord   Role = "added-word"
	RemovedWord Role = "removed-word"
)

// The roles of code.
const (
	Comment  Role = "comment"
	Keyword  Role = "keyword"
	Opcode   Role = "opcode"
	Value    Role = "value"
	Register Role = "register"
	Type     Role = "type"
	Literal  Role = "literal"
	Label    Role = "label"
)

// Roles lists those that a theme can set.
var Roles = []Role{
	Quiet, Title, Border, Focus, Key, Selection, Good, Bad, Unsure, Alarm, Hint, Mark, Margin,
	Added, Removed, AddedWord, RemovedWord, Comment, Keyword, Opcode, Value, Register, Type, Literal, Label,
}

// Span is a run of text with one look.
type Span struct {
	Text   string
	Role   Role
	Behind Role // supplies what Role leaves unset, such as a selected row's background
}
