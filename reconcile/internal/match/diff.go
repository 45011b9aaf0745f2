package match

import (
	"github.com/orunmila-dev/orunmila/internal/diff"
)

// Diff is a change that is being committed or merged, ready for finding edits in.
type Diff struct {
	*Index
	byPath map[string]diff.File
	// prepared is filled as files are first asked for.
	prepared map[string]*Lines
}

// NewDiff prepares the files of a change.
func NewDiff(changes []diff.File) *Diff {
	d := &Diff{byPath: map[string]diff.File{}, prepared: map[string]*Lines{}}
	var indexed []Change
	for _, file := range changes {
		indexed, d.byPath[file.Path] = append(indexed, Change{File: file}), file
		if _, taken := d.byPath[file.OldPath]; file.OldPath != "" && !taken {
			d.byPath[file.OldPath] = file
		}
	}
	d.Index = NewIndex(indexed)
	return d
}

// File returns the change to a path.
func (d *Diff) File(path string) (diff.File, bool) {
	file, found := d.byPath[path]
	return file, found
}

// Lines returns the lines of the change to a path, or nil if there is none.
func (d *Diff) Lines(path string) *Lines {
	if file, found := d.byPath[path]; found && d.prepared[path] == nil {
		d.prepared[path] = LinesOf(file)
	}
	return d.prepared[path]
}
