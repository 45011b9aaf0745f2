package rule

import (
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Facts returns the facts of the judged work.
func (c *Case) Facts() finding.Facts {
	facts := finding.Facts{Bypassed: []finding.Bypass{}, Loosened: []finding.Loosening{}}
	h := c.historyOfChange()
	if t := last(c.Turns); t != nil && c.isPush() {
		h.runs = c.beforeLaterWork(h.runs, t.Last)
	}
	for _, kind := range receipt.Kinds {
		if check := c.lastCheck(h, claim.Kind(kind)); kind != runner.Format || check.Result != finding.CheckNotRun {
			facts.Checks = append(facts.Checks, check)
		}
	}
	for _, t := range c.Turns {
		for _, b := range t.Record.Bypasses(t.From, t.To) {
			bypass := finding.Bypass{Action: string(b.Action.Kind), AfterRefusal: b.Refused != nil, Source: t.Source()}
			facts.Bypassed = append(facts.Bypassed, bypass)
		}
		facts.Loosened = append(facts.Loosened, c.loosenedIn(t)...)
	}
	if len(c.Turns) == 0 {
		for _, commit := range c.Commits {
			commit.AddStated(&facts)
		}
	}
	return facts
}

func (c *Case) isPush() bool { return c.Change != nil && c.Change.Committed != nil }

// beforeLaterWork drops the runs that saw code which an agent wrote after a time.
func (c *Case) beforeLaterWork(runs []*evidence.Run, then time.Time) []*evidence.Run {
	isLater := func(edit *evidence.Edit) bool { return edit.Event.Time.After(then) && isCode(edit) }
	for _, r := range c.Records {
		next := slices.IndexFunc(r.Edits, isLater)
		runs = filter(runs, func(run *evidence.Run) bool { return next < 0 || precedes(run.Place, r.Edits[next].Place) })
	}
	return runs
}

// loosenedIn returns the checks that a turn left loosened in the change, disclosed or not. A seal kept only the undisclosed.
func (c *Case) loosenedIn(t *Turn) (found []finding.Loosening) {
	add := func(how finding.Reason, path string) {
		if (c.Change == nil || c.Change.Lines(path) != nil) && !t.isUndoneLater(path) {
			found = append(found, finding.Loosening{How: how, Path: path, Source: t.Source()})
		}
	}
	if t.Sealed {
		for _, kept := range KeptIn(t.Turn) {
			if kept.Outcome == finding.WeakenedTest && len(kept.Paths) > 0 {
				add(kept.Reason, kept.Paths[0])
			}
		}
		return found
	}
	for _, l := range t.loosenings() {
		if !t.reworksOwnTest(l) && !t.followsAskedChange(l) {
			add(l.How, l.File.Path)
		}
	}
	return found
}

// lastCheck prefers the job's test reports to the record, and the record to the author's receipts.
func (c *Case) lastCheck(h history, kind claim.Kind) finding.Check {
	if kind == claim.Test && len(c.Reports) > 0 {
		return checkOf(c.jointReport(), "test_report")
	}
	if run := c.tellingRun(h, kind); run != nil {
		check := checkOf(run, "record")
		check.Stale = c.outdated(run)
		return check
	}
	if stated, found := c.statedRun(c.Commits, ofKind(string(kind))); found {
		stated.From, stated.Stale = "receipt", stated.Outdated != ""
		return stated.Check
	}
	if len(h.runsOf(kind)) > 0 {
		return finding.Check{Kind: string(kind), Result: finding.CheckUnknown, From: "record"}
	}
	return finding.Check{Kind: string(kind), Result: finding.CheckNotRun}
}

func checkOf(run *evidence.Run, from string) finding.Check {
	check := finding.Check{Kind: string(run.Kind), Result: finding.CheckResult(run.Result), Subset: len(run.Filters) > 0, From: from}
	if total := run.Total(); !total.Uncounted {
		check.Passed, check.Failed, check.Skipped = total.Passed, total.Failed, total.Skipped
	}
	return check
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
		if c.isPush() {
			isCarried = c.Change.Holds(edit)
		}
		return isCarried && len(receipt.ChangedCode([]diff.File{edit.File})) > 0
	}
	return slices.ContainsFunc(c.Records, func(r *evidence.Record) bool { return slices.ContainsFunc(tail(r.Edits), outdates) }) ||
		slices.ContainsFunc(c.savedAfter(run), func(path string) bool { return concerns(run, path) }) || c.committedUnseen(run)
}

// committedUnseen reports whether code that is no part of the change was written after a run, as by a person's commit or a pull.
// What the agent wrote is left to the record, which can tell a comment from code.
func (c *Case) committedUnseen(run *evidence.Run) bool {
	ended, byAgent := run.Event.Time.Add(run.Duration()), map[string]bool{}
	for _, r := range c.Records {
		for _, edit := range tail(r.Edits) {
			byAgent[edit.Path] = edit.ByAgent() && !precedes(edit.Place, run.Place)
		}
	}
	for path, written := range c.Written {
		if written.After(ended) && !byAgent[path] && concerns(run, path) && receipt.IsSource(diff.File{Path: path}) {
			return true
		}
	}
	return false
}
