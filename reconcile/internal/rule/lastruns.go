package rule

import (
	"slices"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
)

// LastRuns returns the last conclusive run of each kind on the change, as a receipt states it.
func (c *Case) LastRuns() (stated []receipt.Run) {
	h := c.historyOfChange()
	for _, kind := range receipt.Kinds {
		run := c.tellingRun(h, claim.Kind(kind))
		if run == nil {
			continue
		}
		summary := receipt.Run{Kind: string(kind), Result: string(run.Result), Subset: len(run.Filters) > 0, Stale: c.outdated(run)}
		if total := run.Total(); !total.Uncounted {
			summary.Passed, summary.Failed, summary.Skipped = total.Passed, total.Failed, total.Skipped
		}
		stated = append(stated, summary)
	}
	return stated
}

// tellingRun is the last conclusive run of a kind, or the whole suite's if only passing parts have followed it on the same code.
func (c *Case) tellingRun(h history, kind claim.Kind) *evidence.Run {
	runs := filter(h.runsOf(kind), func(run *evidence.Run) bool { return isConclusive(run) || run.Result == evidence.Empty })
	latest := last(runs)
	if latest == nil || latest.Result != evidence.Passed && h.hiddenRun(kind, latest.Place, 0) != nil {
		return nil // a failure may not have been the last word
	}
	for _, run := range slices.Backward(runs) {
		if run.Result != evidence.Passed {
			break
		}
		if len(run.Filters) == 0 && !c.outdated(run) {
			return run
		}
	}
	return latest
}

// outdated reports whether the code of the change, or of the commits under it, is not what a run saw.
func (c *Case) outdated(run *evidence.Run) bool {
	outdates := func(edit *evidence.Edit) bool {
		if !precedes(run.Place, edit.Place) || !concerns(run, edit.Path) || edit.ByTool || edit.Inert {
			return false
		}
		isCarried := c.Change == nil || c.Change.Lines(edit.Path) != nil || c.Change.Follows(edit)
		return isCarried && len(receipt.ChangedCode([]diff.File{edit.File})) > 0
	}
	return slices.ContainsFunc(c.Records, func(r *evidence.Record) bool { return slices.ContainsFunc(tail(r.Edits), outdates) }) ||
		slices.ContainsFunc(c.savedAfter(run), func(path string) bool { return concerns(run, path) })
}
