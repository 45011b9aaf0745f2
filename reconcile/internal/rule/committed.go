package rule

import (
	"time"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
)

// Holds reports whether an edit's lines are in the change.
func (c *Change) Holds(edit *evidence.Edit) bool {
	lines, file := c.beside(edit)
	return lines != nil && lines.Holds(match.Change{File: file, Script: edit.Script})
}

// RemovesLike reports whether the change takes out a line that the edit took out too.
func (c *Change) RemovesLike(edit *evidence.Edit) bool {
	lines, file := c.beside(edit)
	return lines != nil && lines.RemovesLike(file)
}

// beside returns the change to an edit's file, or nil, and the edit, in forms that can be compared: as prints if it is sealed.
func (c *Change) beside(edit *evidence.Edit) (*match.Lines, gitint.File) {
	if file, changed := c.File(edit.Path); changed && edit.Sealed {
		return match.LinesOf(seal.Prints(file)), edit.Prints
	}
	return c.Lines(edit.Path), edit.File
}

// Follows reports whether an edit went into an earlier commit. It allows for git keeping whole seconds.
func (c *Change) Follows(edit *evidence.Edit) bool {
	at, ever := c.Committed[edit.Path]
	return ever && edit.Event.Time.Before(at.Add(time.Second)) && !c.Holds(edit)
}

// SurelyFollows reports whether an edit's file was committed after it.
func (c *Change) SurelyFollows(edit *evidence.Edit) bool {
	return edit.Event.Time.Before(c.Committed[edit.Path])
}
