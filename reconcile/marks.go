package reconcile

import (
	"math"
	"slices"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
	"github.com/orunmila-dev/orunmila/reconcile/internal/trace"
)

// anyNewFile stands in for the name of a new file, which a person may change before committing it.
const anyNewFile = "/"

// MarksOfSession returns the marks of all that an agent wrote. A session can bear on a change only if they have one in common.
func MarksOfSession(session event.Session) event.Marks {
	marks := event.Marks{}
	for _, edit := range seal.Open(session, nil, math.MinInt32).Edits {
		if !edit.Failed && !edit.Event.ByPerson && !edit.Untracked && !evidence.Outside(edit.Path) {
			edit.File = event.MaskFiles(new(secret.Masker), []diff.File{edit.File})[0] // marks are stored
			own := trace.MarksOfEdit(edit)
			if marks[edit.Path] = append(marks[edit.Path], own...); edit.Op == diff.Added && len(own) > 1 {
				marks[anyNewFile] = append(marks[anyNewFile], own[:2]...)
			}
		}
	}
	return marks
}

// MarksOfChange returns the marks by which to look up the sessions that may have had a part in a change.
func MarksOfChange(files []diff.File) event.Marks {
	marks := event.Marks{}
	masked := event.MaskFiles(new(secret.Masker), files) // a seal has the prints of these
	for i, file := range files {
		file.Hunks = slices.Concat(file.Hunks, masked[i].Hunks)
		marks[file.Path] = slices.Compact(slices.Sorted(slices.Values(trace.MarksOfChange(file))))
		if file.OldPath != "" {
			marks[file.OldPath] = append(marks[file.OldPath], marks[file.Path]...)
		} else if file.Op == diff.Added {
			marks[anyNewFile] = append(marks[anyNewFile], marks[file.Path]...)
		}
	}
	for _, file := range files {
		if file.Op == diff.Deleted { // git sees no rename where much of a file has changed
			marks[file.Path] = append(marks[file.Path], marks[anyNewFile]...)
		}
	}
	return marks
}
