package trace

// Listed is a part of a program that is shown as one line.
type Listed interface {
	Line() *Line
}

// Journal turns a program's changes into edits, at a cost that does not depend
// on the program's size. A nil Journal notes nothing.
type Journal struct {
	entries []journalEntry
	written map[Key]bool
}

type journalEntry struct {
	edit Edit
	part Listed
}

// Inserted notes that part now stands below the line after.
func (j *Journal) Inserted(key Key, part Listed, after Key) {
	j.note(Edit{Op: Insert, Key: key, After: after}, part)
}

// Changed notes that part may read differently now.
func (j *Journal) Changed(key Key, part Listed) {
	if j != nil && !j.written[key] {
		j.note(Edit{Op: Replace, Key: key}, part)
	}
}

// Deleted notes that a line is gone.
func (j *Journal) Deleted(key Key) {
	j.note(Edit{Op: Delete, Key: key}, nil)
}

func (j *Journal) note(edit Edit, part Listed) {
	if j == nil {
		return
	}
	if j.written == nil {
		j.written = map[Key]bool{}
	}
	j.written[edit.Key] = true
	j.entries = append(j.entries, journalEntry{edit, part})
}

// Take returns the edits since the last call, with each line as it reads now.
func (j *Journal) Take() []Edit {
	if j == nil || len(j.entries) == 0 {
		return nil
	}
	edits := make([]Edit, len(j.entries))
	for i, entry := range j.entries {
		edits[i] = entry.edit
		if entry.part != nil {
			edits[i].Line = entry.part.Line()
		}
	}
	*j = Journal{}
	return edits
}
