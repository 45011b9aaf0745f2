package reconcile

import (
	"math"
	"slices"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
	"github.com/orunmila-dev/orunmila/reconcile/internal/trace"
)

// MarksOfSession returns the marks of all that an agent wrote. A session can bear on a change only if they have one in common.
func MarksOfSession(session capture.Session) capture.Marks {
	marks := capture.Marks{}
	for _, edit := range seal.Open(session, nil, math.MinInt32).Edits {
		if !edit.Failed && !edit.Event.ByPerson && !edit.Untracked && !evidence.Outside(edit.Path) {
			edit.File = capture.MaskFiles(new(secret.Masker), []gitint.File{edit.File})[0] // marks are stored
			marks[edit.Path] = append(marks[edit.Path], trace.MarksOfEdit(edit)...)
		}
	}
	return marks
}

// MarksOfChange returns the marks by which to look up the sessions that may have had a part in a change.
func MarksOfChange(files []gitint.File) capture.Marks {
	marks := capture.Marks{}
	masked := capture.MaskFiles(new(secret.Masker), files) // a seal has the prints of these
	for i, file := range files {
		file.Hunks = slices.Concat(file.Hunks, masked[i].Hunks)
		marks[file.Path] = slices.Compact(slices.Sorted(slices.Values(trace.MarksOfChange(file))))
		if file.OldPath != "" {
			marks[file.OldPath] = append(marks[file.OldPath], marks[file.Path]...)
		}
	}
	return marks
}
