package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
)

// stretch is the events [from, to) of a record.
type stretch struct {
	record   *evidence.Record
	from, to int
}

// editIndex is some edits, ready for searching.
type editIndex struct {
	*match.Index
	edits []*evidence.Edit
	// source is worked out when first needed.
	source []diff.File
}

func indexOf(edits []*evidence.Edit) *editIndex {
	changes := make([]match.Change, len(edits))
	for i, edit := range edits {
		changes[i] = match.Change{File: edit.File, Script: edit.Script}
	}
	return &editIndex{Index: match.NewIndex(changes), edits: edits}
}

// changesIn indexes the edits that stood at the end of a stretch. To take back older work is a change too.
func (c *Case) changesIn(r *evidence.Record, from, to int) *editIndex {
	key := stretch{r, from, to}
	if c.indexes == nil {
		c.indexes = map[stretch]*editIndex{}
	}
	if c.indexes[key] == nil {
		edits := evidence.Between(r.Edits, from, to)
		undoesOwn := map[*evidence.Edit]bool{}
		for _, edit := range edits {
			undoesOwn[edit.Reverted] = true
		}
		c.indexes[key] = indexOf(filter(edits, func(edit *evidence.Edit) bool {
			return edit.Stands() || edit.Undoes && !undoesOwn[edit] || edit.Reverted != nil && edit.Reverted.At >= to
		}))
	}
	return c.indexes[key]
}

func (c *Case) turnChanges(t *Turn) *editIndex { return c.changesIn(t.Record, t.From, t.To) }

func (c *Case) sessionChanges(r *evidence.Record) *editIndex { return c.changesIn(r, 0, len(r.Events)) }

func (c *Case) laterChanges(t *Turn) *editIndex {
	return c.changesIn(t.Record, t.To, len(t.Record.Events))
}

func pathsOf(edits []*evidence.Edit) (paths []string) {
	for _, edit := range edits {
		paths = append(paths, edit.Path)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
