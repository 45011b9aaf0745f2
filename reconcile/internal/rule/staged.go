package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
)

var staged = Rule{
	Name: "staged",
	Doc:  "The code being committed is not the code that the last passing run saw.",
	Run:  (*Case).findUncovered,
}

func (c *Case) findUncovered() []*Verdict {
	if c.Change == nil || c.Change.Saved == nil {
		return nil
	}
	run := last(c.historyOfChange().runsOf(claim.Test))
	_, t := c.agentCode()
	if t == nil || run == nil || run.Result != evidence.Passed {
		return nil
	}
	paths := c.savedAfter(run)
	for _, each := range c.Turns {
		paths = append(paths, pathsOf(filter(each.Edits(), func(edit *evidence.Edit) bool {
			return isCode(edit) && precedes(edit.Place, run.Place) && !c.Change.Follows(edit) && c.leftUnstaged(each, edit)
		}))...)
	}
	if len(paths) == 0 {
		return nil
	}
	v := t.verdict("uncovered")
	v.Paths, v.Evidence = slices.Compact(slices.Sorted(slices.Values(paths))), []finding.Evidence{citeRun(run)}
	v.leaveUndecided(finding.StagedDiffers, "the last passing run saw other content of %s than this commit holds", finding.Listed(v.Paths))
	v.because("part of the agent's work is not staged, or a file was saved after the run")
	v.Next = "run the tests on what you commit, with `orunmila run -- COMMAND`"
	return []*Verdict{v}
}

// savedAfter returns the code files of the change that were written after a run, other than by the agent.
func (c *Case) savedAfter(run *evidence.Run) (paths []string) {
	if c.Change == nil {
		return nil
	}
	explained := map[string]bool{}
	for _, t := range c.Turns {
		for _, edit := range t.Edits() {
			explained[edit.Path] = explained[edit.Path] || edit.ByAgent() && !precedes(edit.Place, run.Place)
		}
	}
	ended := run.Event.Time.Add(run.Duration())
	for _, file := range c.Change.Files {
		if c.Change.Saved[file.Path].After(ended) && !explained[file.Path] && receipt.IsSource(file) && files.ChangesBehaviour(file) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// leftUnstaged reports whether a file's last edit is missing from the change, in whole or in part.
func (c *Case) leftUnstaged(t *Turn, edit *evidence.Edit) bool {
	later := evidence.Between(t.Record.Edits, edit.At+1, len(t.Record.Events))
	if slices.ContainsFunc(later, func(other *evidence.Edit) bool { return other.Path == edit.Path }) {
		return false
	}
	lines := c.Change.Lines(edit.Path)
	return lines == nil || !lines.HasAllOf(edit.File)
}
