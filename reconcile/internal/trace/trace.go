// Package trace finds out, by content, where an edit went: into the change at hand, into an earlier commit, or nowhere.
package trace

import (
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
)

// Trace is a change and the commits before it, ready for finding edits in.
type Trace struct {
	*match.Diff
	// Committed is set if the change is made of commits. It tells when each file was last committed.
	Committed map[string]time.Time
	staged    map[string]*version
	committed map[string][]*version
	// added are the paths that the change adds.
	added []string
}

// version is what the change, or one commit, did to a file.
type version struct {
	diff.File
	time time.Time
	// prepared is filled as forms are first asked for.
	prepared map[form]*match.Lines
}

// form says which of a version's lines are compared, and how. A sealed edit has only prints of its lines.
type form struct{ onlyTelling, asPrints bool }

// Of prepares a change and the commits before it.
func Of(change []diff.File, history []diff.Patch) *Trace {
	t := &Trace{Diff: match.NewDiff(change), staged: map[string]*version{}, committed: map[string][]*version{}}
	for _, file := range change {
		if file.Op == diff.Added {
			t.added = append(t.added, file.Path)
		}
	}
	for _, patch := range history {
		for _, file := range patch.Files {
			t.committed[file.Path] = append(t.committed[file.Path], &version{File: file, time: patch.Time})
		}
	}
	return t
}

// WithUnmasked lets an edit be found by the lines that masking changed, too. An older seal has the prints of those,
// and an edit that came without the lines around it may have hidden what gives a secret away.
func (t *Trace) WithUnmasked(change []diff.File, history []diff.Patch) *Trace {
	for _, file := range change {
		t.stagedVersion(file.Path).addUnmasked(file)
	}
	seen := map[string]int{}
	for _, patch := range history {
		for _, file := range patch.Files {
			t.committed[file.Path][seen[file.Path]].addUnmasked(file)
			seen[file.Path]++
		}
	}
	return t
}

func (v *version) addUnmasked(file diff.File) {
	for i, hunk := range file.Hunks[:min(len(file.Hunks), len(v.Hunks))] {
		if !slices.Equal(hunk.Lines, v.Hunks[i].Lines) {
			v.Hunks = append(slices.Clip(v.Hunks), hunk)
		}
	}
}

func (t *Trace) stagedVersion(path string) *version {
	if file, changed := t.File(path); changed && t.staged[path] == nil {
		t.staged[path] = &version{File: file}
	}
	return t.staged[path]
}

func (v *version) in(f form) *match.Lines {
	if v.prepared == nil {
		v.prepared = map[form]*match.Lines{}
	}
	if v.prepared[f] == nil {
		file := v.File
		if f.onlyTelling {
			file = match.Telling(file)
		}
		if f.asPrints {
			file = seal.Prints(file)
		}
		v.prepared[f] = match.LinesOf(file)
	}
	return v.prepared[f]
}

func (v *version) beside(edit *evidence.Edit) *match.Lines { return v.in(form{asPrints: edit.Sealed}) }

func (v *version) holds(edit *evidence.Edit) bool {
	return !v.rulesOut(edit) && v.beside(edit).Holds(match.Change{File: contentOf(edit), Script: edit.Script})
}

// rulesOut reports whether an edit cannot be here, whatever lines the two share: a write that never ended, as when a person
// declines it, or the deletion of a file that is still there.
func (v *version) rulesOut(edit *evidence.Edit) bool {
	neverEnded := edit.Event.Kind == event.Write && edit.Event.Status == event.Started && edit.Inferred
	return neverEnded || edit.Op == diff.Deleted && v.Op == diff.Modified
}

func contentOf(edit *evidence.Edit) diff.File {
	if edit.Sealed {
		return edit.Prints
	}
	return edit.File
}

// Holds reports whether an edit's lines are in the change, perhaps reworked.
func (t *Trace) Holds(edit *evidence.Edit) bool {
	staged := t.stagedVersion(edit.Path)
	return staged != nil && !t.isTooLate(edit) && staged.holds(edit)
}

// isTooLate reports whether an edit was made after the change's last commit to its file.
func (t *Trace) isTooLate(edit *evidence.Edit) bool {
	last, isCommitted := t.Committed[edit.Path]
	return isCommitted && edit.Event.Time.Truncate(time.Second).After(last)
}

// Follows reports whether an edit went into an earlier commit, and not into the change.
func (t *Trace) Follows(edit *evidence.Edit) bool {
	since := edit.Event.Time.Truncate(time.Second) // git keeps whole seconds
	return !t.Holds(edit) && slices.ContainsFunc(t.committed[edit.Path], func(commit *version) bool {
		return !commit.time.Before(since) && (commit.holds(edit) || commit.beside(edit).RemovesLike(contentOf(edit)))
	})
}

// uncommitted returns the part of an edit that no commit has taken, and false if there is none. A date never says that a
// line was committed. It only keeps a line that the edit brought back from being taken for its own earlier copy.
func (t *Trace) uncommitted(edit *evidence.Edit) (diff.File, bool) {
	rest := contentOf(edit)
	hasLines, isTaken := !match.LinesOf(rest).IsEmpty(), false
	for _, commit := range t.committed[edit.Path] {
		isSameSecond := t.Committed != nil && commit.time.Equal(edit.Event.Time.Truncate(time.Second))
		if commit.time.After(edit.Event.Time) || isSameSecond {
			rest, isTaken = commit.beside(edit).Rest(rest), isTaken || !hasLines && commit.holds(edit)
		}
	}
	return rest, !isTaken && hasLines == !match.LinesOf(rest).IsEmpty()
}
