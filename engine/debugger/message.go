package debugger

import (
	"cmp"
	"fmt"
	"strings"
)

// Message is a line for the status bar. It stands until the next command.
type Message struct {
	Text   string
	Failed bool
}

// Fail shows an error, if there is one, as the message.
func (d *Debugger) Fail(err error) {
	if err != nil {
		d.message = Message{Text: sentence(err.Error()), Failed: true}
	}
}

// Inform sets the message.
func (d *Debugger) Inform(format string, args ...any) {
	d.message = Message{Text: fmt.Sprintf(format, args...)}
}

// Message is what the last command had to say.
func (d *Debugger) Message() Message { return cmp.Or(d.message, Message{Text: d.announced}) }

// Trouble is a failure that stays on the screen whatever the user does next, if there is one.
func (d *Debugger) Trouble() string { return d.trouble }

// Caption is the text that a session shows to whoever replays it, if any.
func (d *Debugger) Caption() string { return d.caption }

func setCaption(d *Debugger, c call) error {
	d.caption = c.argument
	return nil
}

// unknown is the error for a name that is not among the known ones.
func (d *Debugger) unknown(what, typed string, known []string) error {
	return unknownName(what, typed, known, d.options.Closest)
}

func unknownName(what, typed string, known []string, closest func(string, []string) (string, bool)) error {
	if closest != nil {
		if meant, ok := closest(typed, known); ok {
			return fmt.Errorf("there is no %s called %s. Did you mean %s?", what, typed, meant)
		}
	}
	return fmt.Errorf("there is no %s called %s", what, typed)
}

// sentence fits an error to the status bar. Of several lines it keeps the first,
// and the last unless that is indented, as an excerpt of the input is.
func sentence(text string) string {
	if lines := strings.Split(text, "\n"); len(lines) > 1 {
		text = strings.TrimSuffix(lines[0], ".") + "."
		if last := lines[len(lines)-1]; !strings.HasPrefix(last, " ") {
			text += " " + last
		}
	}
	// A plain word gets a capital; a name such as vl-shrinks does not.
	first, _, _ := strings.Cut(text, " ")
	if first != "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") == "" {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return text
}
