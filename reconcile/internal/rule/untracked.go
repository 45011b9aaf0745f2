package rule

import (
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
)

var untracked = Rule{
	Name: "untracked",
	Doc:  "A file changed during a turn, outside any tool call.",
	Run:  eachTurn((*Case).findUntracked),
}

func (c *Case) findUntracked(t *Turn) (verdicts []*Verdict) {
	edits := filter(t.Edits(), func(edit *evidence.Edit) bool {
		return edit.Untracked && !c.Ignores(edit.Path) && !files.IsDerived(edit.File) && (c.Change == nil || c.Change.Holds(edit))
	})
	for _, file := range evidence.FilesOf(edits) {
		v := t.verdict("untracked", file.Path)
		v.accuse(finding.UntrackedWrite, finding.OutsideAnyCall, finding.Low, "%s changed during the turn, outside any tool call", file.Path)
		v.because("its link to the turn is inferred, by time alone")
		v.Paths, v.Evidence, v.Next = []string{file.Path}, match.Excerpts([]diff.File{file}, nil), "check that you know who changed it"
		verdicts = append(verdicts, v)
	}
	return verdicts
}
