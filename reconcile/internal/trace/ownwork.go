package trace

import (
	"maps"
	"slices"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
)

// pending is what one turn did to one file, less what has been committed.
type pending struct {
	diff.File
	sealed bool
	// unseen are the edits whose lines are not known.
	unseen []*evidence.Edit
}

// OwnWork returns the files in which the change holds a turn's own work, and not just a line that anyone might write.
// reworked holds the files in which it holds a later turn's, which may have rewritten every line of this one.
func (t *Trace) OwnWork(edits []*evidence.Edit, reworked map[string]bool) (paths []string) {
	mayBeStaged := func(edit *evidence.Edit) bool {
		return t.stagedVersion(edit.Path) != nil || edit.Op == diff.Added && len(t.added) > 0
	}
	if !slices.ContainsFunc(edits, mayBeStaged) {
		return nil
	}
	work := t.pendingOf(edits)
	isWhole := t.holdsAll(work)
	for _, path := range slices.Sorted(maps.Keys(work)) {
		staged, p := t.stagedVersion(path), work[path]
		if t.holdsUnderNewName(staged, p) {
			paths = append(paths, path)
			continue
		} else if staged == nil {
			continue
		}
		isRewritten := reworked[path] && staged.in(form{asPrints: p.sealed}).RemovesLike(p.File)
		if isWhole && len(p.Hunks) > 0 || isRewritten || staged.shows(p) || slices.ContainsFunc(p.unseen, staged.mayBe) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (t *Trace) pendingOf(edits []*evidence.Edit) map[string]*pending {
	work := map[string]*pending{}
	for _, edit := range edits {
		rest, isLeft := t.uncommitted(edit)
		staged := t.stagedVersion(edit.Path)
		if isOnDisk := staged != nil && edit.To != "" && staged.To == edit.To; !isLeft && !isOnDisk || t.isTooLate(edit) {
			continue
		}
		if staged != nil && staged.rulesOut(edit) {
			continue
		}
		if work[edit.Path] == nil {
			work[edit.Path] = &pending{File: diff.File{Op: edit.Op}, sealed: edit.Sealed}
		}
		if p := work[edit.Path]; match.LinesOf(rest).IsEmpty() {
			p.unseen = append(p.unseen, edit)
		} else {
			p.Hunks = append(p.Hunks, rest.Hunks...)
		}
	}
	return work
}

// holdsAll reports whether the change has every line of a turn's work. Then it does not matter how ordinary they are.
func (t *Trace) holdsAll(work map[string]*pending) bool {
	for path, p := range work {
		staged := t.stagedVersion(path)
		if len(p.Hunks) > 0 && (staged == nil || !staged.in(form{asPrints: p.sealed}).Contains(p.File)) {
			return false
		}
	}
	return true
}

// holdsUnderNewName reports whether a file that the turn made, or that the change deletes, is among the change's new ones.
func (t *Trace) holdsUnderNewName(staged *version, p *pending) bool {
	isNew, isDeleted := staged == nil && p.Op == diff.Added, staged != nil && staged.Op == diff.Deleted
	if !isNew && !isDeleted {
		return false
	}
	own := match.Telling(p.File)
	isEnough := len(own.Added()) > 1 || isDeleted && len(own.Added()) > 0
	return isEnough && slices.ContainsFunc(t.added, func(path string) bool {
		return t.stagedVersion(path).in(form{asPrints: p.sealed}).HasAllOf(own)
	})
}

func (v *version) shows(p *pending) bool {
	return v.in(form{onlyTelling: true, asPrints: p.sealed}).Overlaps(match.LinesOf(match.Telling(p.File))) ||
		!p.sealed && v.in(form{}).Reworks(p.File) ||
		v.Opaque && len(p.Hunks) > 0 // too large to compare
}

// mayBe reports whether this can be the result of an edit whose lines are not known.
func (v *version) mayBe(edit *evidence.Edit) bool {
	switch {
	case edit.To != "" && v.To != "":
		return edit.To == v.To
	case edit.Script != "" && edit.Op == diff.Modified && len(v.Hunks) > 0:
		return v.in(form{}).FollowsScript(edit.Script)
	case len(edit.Hunks) > 0: // it changed only layout or punctuation
		return slices.ContainsFunc(v.Hunks, func(hunk diff.Hunk) bool { return slices.Equal(hunk.Lines, edit.Hunks[0].Lines) })
	}
	return v.holds(edit)
}
