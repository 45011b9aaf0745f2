package reconcile

import (
	"slices"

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
	for _, kind := range []runner.Kind{runner.Test, runner.Build, runner.Lint, runner.Types, runner.Format} {
		for _, run := range slices.Backward(h.runsOf(kind)) {
			if run.Result != record.Passed && run.Result != record.Failed && run.Result != record.Empty {
				continue
			}
			summary := Run{Kind: string(kind), Result: string(run.Result), Subset: len(run.Check.Filters) > 0, Stale: len(h.codeAfter(run)) > 0}
			if total := run.Total(); !total.Uncounted {
				summary.Passed, summary.Failed, summary.Skipped = total.Passed, total.Failed, total.Skipped
			}
			summaries = append(summaries, summary)
			break
		}
	}
	return summaries
}
