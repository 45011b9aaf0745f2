package reconcile

import (
	"slices"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Run is a check's result without its command or output, so that it can be handed on.
type Run struct {
	// Kind is "test", "build", "lint", "types" or "format".
	Kind string `json:"kind"`
	// Result is "passed", "failed" or "no_tests".
	Result string `json:"result"`
	// The counts are 0 when the runner gave none.
	Passed  int `json:"passed,omitempty"`
	Failed  int `json:"failed,omitempty"`
	Skipped int `json:"skipped,omitempty"`
	// Subset means that a filter narrowed it.
	Subset bool `json:"subset,omitempty"`
	// Stale means that code changed after it.
	Stale bool `json:"stale,omitempty"`
}

// summarizeRuns returns the last conclusive run of each kind on the change.
func (j *judge) summarizeRuns() (summaries []Run) {
	h := j.historyOfChange()
	for _, kind := range receiptKinds {
		run := j.tellingRun(h, kind)
		if run == nil {
			continue
		}
		summary := Run{Kind: string(kind), Result: string(run.Result), Subset: len(run.Check.Filters) > 0, Stale: j.outdated(run)}
		if total := run.Total(); !total.Uncounted {
			summary.Passed, summary.Failed, summary.Skipped = total.Passed, total.Failed, total.Skipped
		}
		summaries = append(summaries, summary)
	}
	return summaries
}

// tellingRun is the last conclusive run of a kind, or the whole suite's if only passing parts have followed it on the same code.
func (j *judge) tellingRun(h history, kind runner.Kind) *record.Run {
	runs := slices.DeleteFunc(h.runsOf(kind), func(run *record.Run) bool { return !slices.Contains(receiptResults, string(run.Result)) })
	if len(runs) == 0 {
		return nil
	}
	last := runs[len(runs)-1]
	if last.Result != record.Passed && h.hiddenRun(kind, &last.Place) != nil {
		return nil // the failure may not have been the last word
	}
	for _, run := range slices.Backward(runs) {
		if run.Result != record.Passed {
			break
		}
		if len(run.Check.Filters) == 0 && !j.outdated(run) {
			return run
		}
	}
	return last
}

// outdated reports whether the code of the change, or of the commits under it, is not what a run saw.
func (j *judge) outdated(run *record.Run) bool {
	for _, r := range j.records {
		for _, edit := range tail(r.Edits) {
			if precedes(run.Place, edit.Place) && concerns(run, edit.Path) && !edit.ByTool && len(changedCode([]gitint.File{edit.File})) > 0 && j.carries(edit) {
				return true
			}
		}
	}
	return slices.ContainsFunc(j.savedAfter(run), func(path string) bool { return concerns(run, path) })
}

// carries reports whether an edit's file is in the change, or was committed after it.
func (j *judge) carries(edit *record.Edit) bool {
	return j.diff == nil || j.diff.linesOf(edit.Path) != nil || j.committed(edit)
}
