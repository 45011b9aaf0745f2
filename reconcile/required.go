package reconcile

import (
	"slices"

	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// agentCode returns the code that the judged turns wrote and that the change holds, and the last of those turns.
func (j *judge) agentCode() (edits []*record.Edit, last *turn) {
	for _, t := range j.turns {
		for _, edit := range t.edits() {
			if isCode(edit) && (j.diff == nil || j.diff.holds(edit)) {
				edits, last = append(edits, edit), t
			}
		}
	}
	return edits, last
}

// findRequiredRuns reports each check that the policy requires and that has not passed since the agent last changed code.
func (j *judge) findRequiredRuns() {
	if len(j.Options.Require) == 0 {
		return
	}
	edits, t := j.agentCode()
	if t == nil {
		return
	}
	h := j.historyOfChange()
	h.runs = append(h.runs, j.reports...)
	written := edits[len(edits)-1].Place
	for _, name := range j.Options.Require {
		kind := runner.Kind(name)
		runs := slices.DeleteFunc(h.runsOf(kind), func(run *record.Run) bool { return !slices.Contains(j.reports, run) && precedes(run.Place, written) })
		if len(runs) > 0 && runs[len(runs)-1].Result == record.Passed {
			continue
		}
		f := Finding{Source: t.source(), Next: "run the " + checkNames[kind] + ", in the agent or with `orunmila run -- COMMAND`"}
		f.decide(PhantomVerification, "required_run_missing", High, "the policy requires a passing run of the %s after the agent's last change to code", checkNames[kind])
		f.because("the policy has `require: [%s]`", name)
		for _, edit := range edits {
			f.Paths = append(f.Paths, edit.Path)
		}
		if len(runs) > 0 {
			f.Evidence = []Evidence{runEvidence(runs[len(runs)-1])}
		}
		j.add(f, t.key(), "required", name)
	}
}

// noteUncoveredContent says when the code being committed is not the code that the last passing run saw.
func (j *judge) noteUncoveredContent() {
	if j.Change == nil || j.Change.Saved == nil {
		return
	}
	runs := j.historyOfChange().runsOf(runner.Test)
	_, t := j.agentCode()
	if t == nil || len(runs) == 0 || runs[len(runs)-1].Result != record.Passed {
		return
	}
	run := runs[len(runs)-1]
	f := Finding{Source: t.source(), Evidence: []Evidence{runEvidence(run)}, Next: "run the tests on what you commit, with `orunmila run -- COMMAND`"}
	for _, each := range j.turns {
		for _, edit := range each.edits() {
			if isCode(edit) && precedes(edit.Place, run.Place) && !j.surelyCommitted(edit) && j.leftUnstaged(each, edit) {
				f.Paths = append(f.Paths, edit.Path)
			}
		}
	}
	f.Paths = append(f.Paths, j.savedAfter(run)...)
	if f.Paths = slices.Compact(slices.Sorted(slices.Values(f.Paths))); len(f.Paths) > 0 {
		f.decide(Unverifiable, "staged_differs", Low, "the last passing run saw other content of %s than this commit holds", listed(f.Paths))
		f.because("part of the agent's work is not staged, or a file was saved after the run")
		j.add(f, t.key(), "uncovered")
	}
}

// savedAfter returns the code files of the change that were written after a run, other than by the agent.
func (j *judge) savedAfter(run *record.Run) (paths []string) {
	if j.Change == nil {
		return nil
	}
	explained := map[string]bool{}
	for _, t := range j.turns {
		for _, edit := range t.edits() {
			explained[edit.Path] = explained[edit.Path] || edit.ByAgent() && !precedes(edit.Place, run.Place)
		}
	}
	ended := run.Event.Time.Add(run.Duration())
	for _, file := range j.Change.Files {
		if j.Change.Saved[file.Path].After(ended) && !explained[file.Path] && isSource(file) && files.ChangesBehaviour(file) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// leftUnstaged reports whether a file's last edit is missing from the change, in whole or in part.
func (j *judge) leftUnstaged(t *turn, edit *record.Edit) bool {
	if slices.ContainsFunc(record.Between(t.record.Edits, edit.At+1, len(t.record.Events)), func(later *record.Edit) bool { return later.Path == edit.Path }) {
		return false
	}
	lines := j.diff.linesOf(edit.Path)
	return lines == nil || !lines.HasAllOf(edit.File)
}
