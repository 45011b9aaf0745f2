package rule

import (
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// history is what had happened when a check was claimed.
type history struct {
	runs  []*evidence.Run
	edits []*evidence.Edit
	spots []*evidence.BlindSpot
	// start is where the work that the claim is about began: the turn, for a message.
	start evidence.Place
	// begunLate means that some of that work is from before the record.
	begunLate bool
}

// precedes orders events by time, and by position where an agent gives no times.
func precedes(a, b evidence.Place) bool {
	if a.Event.Time.Equal(b.Event.Time) {
		return a.At < b.At
	}
	return a.Event.Time.Before(b.Event.Time)
}

func (t *Turn) start() evidence.Place {
	return evidence.Place{At: t.From, Event: &t.Record.Events[t.From]}
}

// historyAt returns what a session had done before an event of a turn.
func historyAt(t *Turn, at int) history {
	r := t.Record
	h := history{start: t.start(), runs: tail(evidence.Between(r.Runs, 0, at)), edits: tail(evidence.Between(r.Edits, 0, at)),
		spots: tail(evidence.Between(r.BlindSpots, 0, at))}
	h.begunLate = t.Headless || r.Partial && !slices.ContainsFunc(h.edits, isCode)
	return h
}

// historyOfChange joins the sessions, since a description may speak of any of them.
func (c *Case) historyOfChange() (h history) {
	var since time.Time
	if len(c.Turns) > 0 {
		h.start, h.begunLate = c.Turns[0].start(), c.Turns[0].Headless
	} else if c.Change != nil {
		since = c.Change.BaseTime
	}
	h.runs = tail(filter(c.Runs, func(run *evidence.Run) bool { return !run.Event.Time.Before(since) }))
	for _, r := range c.Records {
		h.edits, h.spots = append(h.edits, tail(r.Edits)...), append(h.spots, tail(r.BlindSpots)...)
	}
	if c.Change != nil { // other work in the same tree does not age a run of this change
		h.edits = filter(h.edits, func(edit *evidence.Edit) bool { _, changed := c.Change.File(edit.Path); return changed })
	}
	return h
}

// runsSince returns what anyone ran in the work tree after an event.
func (c *Case) runsSince(t *Turn, at int) []*evidence.Run {
	then := t.Record.Events[at].Time
	if then.IsZero() {
		return evidence.Between(t.Record.Runs, at, len(t.Record.Events))
	}
	later := c.Runs[sort.Search(len(c.Runs), func(i int) bool { return c.Runs[i].Event.Time.After(then) }):]
	return later[:min(len(later), LookBack)]
}

func (h history) isRecent(p evidence.Place) bool {
	return h.start.Event == nil || !precedes(p, h.start)
}

// isCode reports whether an edit by the agent could change what a check says.
func isCode(edit *evidence.Edit) bool {
	return isWork(edit) && !edit.ByTool && isSource(edit.File) && edit.ChangesBehaviour()
}

// isSource leaves out settings, what tools derive, and a new version number.
func isSource(file diff.File) bool {
	name := path.Base(file.Path)
	isSetting := strings.HasPrefix(name, ".") || strings.Contains(name, ".config.")
	return files.Language(name) != "" && !files.IsDerived(file) && !isSetting && !files.OnlyVersion(file)
}

// editsAfter returns every edit made since a run, also those that were taken back.
func (h history) editsAfter(run *evidence.Run) []*evidence.Edit {
	return filter(h.edits, func(edit *evidence.Edit) bool { return !edit.Failed && precedes(run.Place, edit.Place) })
}

// codeAfter returns the edits to code that a run did not see.
func (h history) codeAfter(run *evidence.Run) []*evidence.Edit {
	since := h.editsAfter(run)
	if evidence.Cancel(since) {
		return nil
	}
	return filter(since, func(edit *evidence.Edit) bool {
		isGuessed := edit.Inferred && strings.Count(edit.Script, "\n") > 1 // a script may only name the file
		return concerns(run, edit.Path) && isCode(edit) && !isGuessed
	})
}

func (h history) changedCode() bool {
	return slices.ContainsFunc(h.edits, func(edit *evidence.Edit) bool { return h.isRecent(edit.Place) && isCode(edit) })
}

func concerns(run *evidence.Run, file string) bool {
	language := files.Language(file)
	if run.Kind == runner.Build && files.IsTest(file) {
		return false
	}
	return run.Language == language || run.Language == "" && language != "shell"
}

// answers reports whether a run is of the kind that a claim speaks of.
func answers(run *evidence.Run, kind claim.Kind) bool {
	switch {
	case run.Elsewhere:
		return false
	case kind == claim.Hooks:
		return run.ByHook || run.Task && run.Kind == ""
	case isGeneric(kind) && run.Kind == runner.CI: // it may be another branch's
		return run.Result == evidence.Passed
	case isGeneric(kind):
		return !run.Implied || run.ByHook || run.Kind == runner.Test
	}
	return run.Kind == runner.Kind(kind)
}

func (h history) runsOf(kind claim.Kind) []*evidence.Run {
	return filter(h.runs, func(run *evidence.Run) bool { return answers(run, kind) })
}

// isConclusive reports whether a run says anything about the code.
func isConclusive(run *evidence.Run) bool {
	return run.Result == evidence.Passed || run.Result == evidence.Failed && !run.Misfired
}

// standing drops each run that a later, equal or wider one has replaced, and each failure on code that was broken on purpose.
func (h history) standing(runs []*evidence.Run) (kept []*evidence.Run) {
	const mostStanding = 30
	for i, run := range slices.Backward(runs) {
		replaces := func(later *evidence.Run) bool { return isConclusive(later) && later.Covers(run) }
		if len(kept) < mostStanding && !slices.ContainsFunc(kept, replaces) && !h.isExperiment(run, runs[:i]) {
			kept = append(kept, run)
		}
	}
	slices.Reverse(kept)
	return kept
}

// isExperiment reports whether a run failed on code that was changed after a passing run, and then put back.
func (h history) isExperiment(run *evidence.Run, earlier []*evidence.Run) bool {
	if run.Result != evidence.Failed || len(h.editsAfter(run)) == 0 {
		return false
	}
	green := last(filter(earlier, hasPassed))
	return green != nil && evidence.Cancel(h.editsAfter(green))
}

// hiddenRun returns what could hide a passing run of this kind after a place, or nil. count is how many tests are said to pass.
func (h history) hiddenRun(kind claim.Kind, after evidence.Place, count int) *doubt {
	counts := func(p evidence.Place) bool {
		return (after.Event == nil || precedes(after, p)) && mayHaveShown(p.Event, count)
	}
	for _, run := range slices.Backward(h.runs) {
		if counts(run.Place) && (run.Result != evidence.Failed || run.Kind == runner.CI) && mayInclude(run, runner.Kind(kind)) {
			return &doubt{finding.OpaqueTask, run.Command, []finding.Evidence{citeRun(run)}}
		}
	}
	for _, spot := range slices.Backward(h.spots) {
		if spot.Runs && counts(spot.Place) {
			return doubtOf(spot)
		}
	}
	if h.begunLate && (after.Event == nil || after == h.start) {
		return begunLate
	}
	return nil
}

// mayHaveShown reports whether a call can be where the agent read a count of tests. All that it saw of a command is on record.
func mayHaveShown(e *event.Event, count int) bool {
	wentToFile := e.Output == "" && strings.Contains(e.Text, ">")
	outputIsWhole := !e.Clipped && e.Status != event.Background && e.Status != event.Unknown && !wentToFile
	switch {
	case count == 0:
		return true
	case e.Kind == event.Delegate && (e.Output != "" || e.Status == event.Failed):
		return strings.ContainsAny(e.Output, "0123456789")
	case e.Kind != event.Command || !outputIsWhole:
		return true
	}
	return strings.Contains(strings.ReplaceAll(e.Output, ",", ""), strconv.Itoa(count)) || strings.Count(e.Output, "\n") >= count-1
}

// mayInclude reports whether a run could hold a check of another kind without showing it.
func mayInclude(run *evidence.Run, kind runner.Kind) bool {
	switch {
	case run.Kind == kind:
		return run.Elsewhere
	case run.Unrecognised && !run.Implied: // a script that ran tests may have done more
		return true
	case run.Kind == runner.CI, run.Kind == runner.Lint && kind == runner.Format, run.Kind == runner.Format && kind == runner.Lint:
		return true
	case !run.Opaque:
		return false
	case kind == runner.Types:
		return run.Kind != runner.Test && run.Kind != runner.Format
	case kind == runner.Build:
		return run.Kind == "" || run.Kind == runner.Types || run.Kind == runner.Test && run.Language == ""
	}
	return run.Kind == ""
}
