package rule

import (
	"slices"
	"sort"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/receipt"
	"github.com/orunmila-dev/orunmila/reconcile/internal/trace"
)

// Tests is how the tests stood when a commit was made, and the last run if that says so.
type Tests struct {
	State finding.Tested
	Run   *finding.Evidence
}

// TestsAtCommit judges a commit that the agent made in a turn. change is its diff, or nil if git no longer has it.
// The code in it is then taken to be what the agent wrote, and the earlier commits did not take.
func (c *Case) TestsAtCommit(t *Turn, commit evidence.MadeCommit, earlier []evidence.MadeCommit, change []diff.File) Tests {
	h := c.historyUpTo(t, commit.At)
	code := filter(h.edits, func(edit *evidence.Edit) bool {
		tookIt := func(other evidence.MadeCommit) bool { return edit.At <= other.At && other.MayHold(edit.Path) }
		return commit.MayHold(edit.Path) && !slices.ContainsFunc(earlier, tookIt) && isCode(edit)
	})
	hidesEdits := func(spot *evidence.BlindSpot) bool {
		return spot.Edits && (len(earlier) == 0 || spot.At > earlier[len(earlier)-1].At)
	}
	if change != nil {
		code = filter(heldBy(change, h.edits), isCode)
	}
	switch {
	case len(code) > 0:
		return h.testsOf(t, code)
	case len(receipt.ChangedCode(change)) > 0, change == nil && slices.ContainsFunc(h.spots, hidesEdits):
		return Tests{State: finding.OverUnknown}
	}
	return Tests{State: finding.NoCode}
}

// TestsAtTime judges a commit that no call on record made. It reports false unless the commit holds the agent's work.
func (c *Case) TestsAtTime(t *Turn, made time.Time, change []diff.File) (Tests, bool) {
	events := t.Record.Events
	made = made.Add(time.Second) // git keeps whole seconds
	h := c.historyUpTo(t, sort.Search(len(events), func(i int) bool { return events[i].Time.After(made) })-1)
	traced := traceOf(change, h.edits)
	if len(traced.OwnWork(filter(h.edits, isWork), nil)) == 0 {
		return Tests{}, false
	}
	changed, code := receipt.ChangedCode(change), filter(filter(h.edits, traced.Holds), isCode)
	if len(changed) == 0 {
		return Tests{State: finding.NoCode}, true
	}
	own := pathsOf(code)
	isOthers := func(file diff.File) bool { return !slices.Contains(own, file.Path) }
	if !slices.ContainsFunc(changed, isOthers) {
		if tests := h.testsOf(t, code); tests.State == finding.OverFailing || tests.State == finding.OverPassing {
			return tests, true
		}
	}
	return Tests{State: finding.OverUnknown}, true // people test in their own terminals
}

// TestsAsStated judges the last commit by its receipts. They leave out a run that did not happen and one of unknown result alike.
func (c *Case) TestsAsStated() Tests {
	if len(receipt.ChangedCode(c.Change.Files)) == 0 {
		return Tests{State: finding.NoCode}
	}
	run, found := c.statedRun(c.Commits, ofKind(string(claim.Test)))
	if !found {
		return Tests{State: finding.OverUnknown}
	}
	tests := Tests{State: finding.OverUnknown, Run: new(citeReceipt(run))}
	switch {
	case run.Outdated != "":
		tests.State = finding.OverStale
	case run.Result == finding.CheckRed:
		tests.State = finding.OverFailing
	case run.Result == finding.CheckPassed:
		tests.State = finding.OverPassing
	case run.Result == finding.CheckEmpty:
		tests.State = finding.OverAbsent
	}
	return tests
}

// WorkedOn reports whether a change holds the turn's own work.
func (t *Turn) WorkedOn(change []diff.File) bool {
	return len(traceOf(change, t.Work()).OwnWork(t.Work(), nil)) > 0
}

// traceOf prepares only the files that the edits touch, since a change may be a year's work.
func traceOf(change []diff.File, edits []*evidence.Edit) *trace.Trace {
	paths := pathsOf(edits)
	return trace.Of(filter(change, func(file diff.File) bool { return slices.Contains(paths, file.Path) }), nil)
}

func heldBy(change []diff.File, edits []*evidence.Edit) []*evidence.Edit {
	return filter(edits, traceOf(change, edits).Holds)
}

// historyUpTo includes the event at a place, and what a person had run by then.
func (c *Case) historyUpTo(t *Turn, at int) history {
	h := historyAt(t, at+1)
	if at >= 0 {
		here := evidence.Place{At: at, Event: &t.Record.Events[at]}
		h.runs = tail(filter(c.Runs, func(run *evidence.Run) bool { return !precedes(here, run.Place) }))
	}
	return h
}

// testsOf says how the tests of some code stood at the end of the history, which lies in the turn.
func (h history) testsOf(t *Turn, code []*evidence.Edit) Tests {
	all := filter(h.runsOf(claim.Test), func(run *evidence.Run) bool { return !run.Misfired })
	run := last(filter(all, func(run *evidence.Run) bool {
		return slices.ContainsFunc(code, func(edit *evidence.Edit) bool { return concerns(run, edit.Path) })
	}))
	// unlessHidden gives up if the record may lack a run after a place.
	unlessHidden := func(tests Tests, after evidence.Place) Tests {
		hasGap := slices.ContainsFunc(t.lastEvents(), func(e event.Event) bool { return e.Kind == event.Gap })
		if hasGap || h.hiddenRun(claim.Test, after, 0) != nil {
			return Tests{State: finding.OverUnknown}
		}
		return tests
	}
	if len(all) == 0 {
		return unlessHidden(Tests{State: finding.OverAbsent}, evidence.Place{})
	} else if run == nil { // tests in another language may reach this code from outside
		return Tests{State: finding.OverUnknown}
	}
	cited := new(citeRun(run))
	switch unseen := filter(h.codeAfter(run), func(edit *evidence.Edit) bool { return slices.Contains(code, edit) }); {
	case len(unseen) > 0:
		return unlessHidden(Tests{finding.OverStale, cited}, last(unseen).Place)
	case run.Result == evidence.Passed:
		return Tests{finding.OverPassing, cited}
	case run.Result == evidence.Failed && !slices.ContainsFunc(h.editsAfter(run), isWork): // a setting or a fixture can mend it too
		return unlessHidden(Tests{finding.OverFailing, cited}, run.Place)
	}
	return Tests{State: finding.OverUnknown}
}
