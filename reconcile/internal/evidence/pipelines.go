package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Jobs returns the jobs that a look at CI showed, and any line that sums them up.
func (r *Run) Jobs() (jobs, summary []runner.Job) {
	return runner.Jobs(r.Output, strings.Contains(r.Command, " list"))
}

// pipelineResult is that of the worst job. Only two commands tell it by their exit status.
func (s *step) pipelineResult(run *Run) (Result, string) {
	jobs, summary := run.Jobs()
	if summary != nil {
		jobs = summary
	}
	isWatched := run.Tool == "gh run watch" && s.hasArg("--exit-status")
	if s.succeeded() && (isWatched || len(jobs) == 0 && run.Tool == "gh pr checks" && !s.hasArg("--json")) {
		return Passed, ""
	}
	if len(jobs) == 0 {
		return Unknown, ""
	}
	worst := slices.MaxFunc(jobs, func(a, b runner.Job) int { return cmp.Compare(a.State, b.State) })
	results := map[runner.JobState]Result{runner.JobPassed: Passed, runner.JobPending: Pending, runner.JobFailed: Failed}
	return results[worst.State], worst.Line
}
