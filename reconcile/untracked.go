package reconcile

import (
	"slices"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
)

// findUntrackedWrites reports the files that changed during a turn outside any call.
func (j *judge) findUntrackedWrites(t *turn) {
	edits := slices.DeleteFunc(slices.Clone(t.edits()), func(edit *record.Edit) bool {
		return !edit.Untracked || j.Options.Ignore.Match(edit.Path) || files.IsDerived(edit.File) || j.diff != nil && !j.diff.holds(edit)
	})
	for _, file := range joinedByPath(filesOf(edits)) {
		f := Finding{Source: t.source(), Paths: []string{file.Path}, Evidence: hunkEvidence([]gitint.File{file}, nil), Next: "check that you know who changed it"}
		f.decide(UntrackedWrite, "outside_any_call", Low, "%s changed during the turn, outside any tool call", file.Path)
		f.because("its link to the turn is inferred, by time alone")
		j.add(f, t.key(), "untracked", file.Path)
	}
}
