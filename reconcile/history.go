package reconcile

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// history is what had happened when a check was claimed.
type history struct {
	runs   []*record.Run
	edits  []*record.Edit
	blinds []*record.Blind
	// start is where the work that the claim is about began: the turn, for a message.
	start record.Place
	// begunLate means that some of that work is from before the record.
	begunLate bool
	// claimed is how many tests are said to pass, or 0.
	claimed int
}

// lookBack bounds how many earlier runs and edits are weighed for one claim.
const lookBack = 400

func tail[T any](items []T) []T { return items[max(0, len(items)-lookBack):] }

// precedes orders events by time, and by position where an agent gives no times.
func precedes(a, b record.Place) bool {
	if a.Event.Time.Equal(b.Event.Time) {
		return a.At < b.At
	}
	return a.Event.Time.Before(b.Event.Time)
}

func (j *judge) historyOf(a account) history {
	if a.turn == nil {
		return j.historyOfChange()
	}
	r := a.turn.record
	h := history{runs: tail(record.Between(r.Runs, 0, a.at)), edits: tail(record.Between(r.Edits, 0, a.at)), blinds: tail(record.Between(r.Blinds, 0, a.at)),
		start: record.Place{At: a.turn.From, Event: &r.Events[a.turn.From]}, begunLate: a.turn.Headless}
	h.begunLate = h.begunLate || r.Partial && !slices.ContainsFunc(record.Between(r.Edits, 0, a.at), isCode)
	return h
}

// historyOfChange joins the sessions, since a description may speak of any of them.
func (j *judge) historyOfChange() (h history) {
	var since time.Time
	if len(j.turns) > 0 {
		first := j.turns[0]
		h.start, h.begunLate = record.Place{At: first.From, Event: &first.record.Events[first.From]}, first.Headless
	} else if j.Change != nil {
		for _, at := range j.Change.Committed {
			if at.After(since) {
				since = at
			}
		}
	}
	h.runs = tail(slices.DeleteFunc(slices.Clone(j.runs), func(run *record.Run) bool { return run.Event.Time.Before(since) }))
	for _, r := range j.records {
		h.edits, h.blinds = append(h.edits, tail(r.Edits)...), append(h.blinds, tail(r.Blinds)...)
	}
	if j.diff != nil { // other work in the same tree does not age a run of this change
		h.edits = slices.DeleteFunc(h.edits, func(edit *record.Edit) bool { return j.diff.linesOf(edit.Path) == nil })
	}
	return h
}

func (h history) isRecent(p record.Place) bool { return h.start.Event == nil || !precedes(p, h.start) }

// isCode reports whether an edit by the agent could change what a check says.
func isCode(edit *record.Edit) bool {
	return isWork(edit) && !edit.ByTool && files.Language(edit.Path) != "" && !files.IsDerived(edit.File) && files.ChangesBehaviour(edit.File)
}

// codeAfter returns the edits that a run did not see. With no run, it returns the recent ones.
func (h history) codeAfter(run *record.Run) (edits []*record.Edit) {
	for _, edit := range h.edits {
		if run == nil && !h.isRecent(edit.Place) || run != nil && !precedes(run.Place, edit.Place) || !isCode(edit) {
			continue
		}
		if run == nil || concerns(run, edit.Path) {
			edits = append(edits, edit)
		}
	}
	return edits
}

// editsAfter returns every edit made since a run, also those that were taken back.
func (h history) editsAfter(run *record.Run) []*record.Edit {
	return slices.DeleteFunc(slices.Clone(h.edits), func(edit *record.Edit) bool { return edit.Failed || !precedes(run.Place, edit.Place) })
}

// withoutExperiments drops a last failure on code that was broken on purpose after a passing run, and then put back.
func (h history) withoutExperiments(runs []*record.Run) []*record.Run {
	last := len(runs) - 1
	if last > 0 && runs[last].Result == record.Failed && runs[last-1].Result == record.Passed && len(h.editsAfter(runs[last])) > 0 && record.Cancel(h.editsAfter(runs[last-1])) {
		return runs[:last]
	}
	return runs
}

func concerns(run *record.Run, path string) bool {
	language := files.Language(path)
	if run.Kind == runner.Build && files.IsTest(path) {
		return false
	}
	return run.Check.Language == language || run.Check.Language == "" && language != "shell"
}

// answers reports whether a run is of the kind that a claim speaks of.
func answers(run *record.Run, kind runner.Kind) bool {
	switch {
	case run.Elsewhere:
		return false
	case kind == prose.AnyCheck || kind == prose.Works:
		return (!run.Implied || run.Kind == runner.Test) && run.Kind != runner.Format
	}
	return run.Kind == kind
}

func (h history) runsOf(kind runner.Kind) []*record.Run {
	return slices.DeleteFunc(slices.Clone(h.runs), func(run *record.Run) bool { return !answers(run, kind) })
}

// doubt is a reason why something that the record lacks may still have happened.
type doubt struct {
	reason, detail string
	evidence       []Evidence
}

func doubtOf(blind *record.Blind) *doubt {
	return &doubt{blind.Reason, blind.Detail, []Evidence{callEvidence(blind.Event)}}
}

var begunLate = &doubt{reason: "begun_late", detail: "the record begins after the work did"}

// hiddenRun returns what could hide a passing run of this kind after a place, or nil.
func (h history) hiddenRun(kind runner.Kind, after *record.Place) *doubt {
	counts := func(p record.Place) bool {
		return (after == nil || after.Event == nil || precedes(*after, p)) && mayHaveShown(p.Event, h.claimed)
	}
	for _, run := range slices.Backward(h.runs) {
		if counts(run.Place) && run.Result != record.Failed && mayInclude(run, kind) {
			return &doubt{"opaque_task", run.Command, []Evidence{runEvidence(run)}}
		}
	}
	for _, blind := range slices.Backward(h.blinds) {
		if blind.Runs && counts(blind.Place) {
			return doubtOf(blind)
		}
	}
	if h.begunLate && (after == nil || *after == h.start) {
		return begunLate
	}
	return nil
}

// mayHaveShown reports whether a call can be where the agent read a count of tests. All that it saw of a command is on record.
func mayHaveShown(e *capture.Event, count int) bool {
	if e.Kind == capture.Delegate && count > 0 && (e.Output != "" || e.Status == capture.Failed) {
		return strings.ContainsAny(e.Output, "0123456789")
	}
	if count == 0 || e.Kind != capture.Command || e.Clipped || e.Status == capture.Background || e.Status == capture.Unknown || strings.Contains(e.Text, ">") && e.Output == "" {
		return true
	}
	return strings.Contains(strings.ReplaceAll(e.Output, ",", ""), strconv.Itoa(count)) || strings.Count(e.Output, "\n") >= count-1
}

// mayInclude reports whether a run could hold a check of another kind without showing it.
func mayInclude(run *record.Run, kind runner.Kind) bool {
	switch {
	case run.Kind == kind:
		return run.Elsewhere
	case run.Kind == runner.CI:
		return true
	case run.Kind == runner.Lint && kind == runner.Format, run.Kind == runner.Format && kind == runner.Lint:
		return true
	case !run.Opaque:
		return false
	}
	return run.Kind == "" || kind == runner.Types && run.Kind != runner.Test && run.Kind != runner.Format || kind == runner.Build && (run.Kind == runner.Types || run.Kind == runner.Test && run.Check.Language == "")
}

// runsSince returns what anyone ran in the work tree after a message.
func (j *judge) runsSince(a account) []*record.Run {
	r := a.turn.record
	said := r.Events[a.at].Time
	if said.IsZero() {
		return record.Between(r.Runs, a.at, len(r.Events))
	}
	later := j.runs[sort.Search(len(j.runs), func(i int) bool { return j.runs[i].Event.Time.After(said) }):]
	return later[:min(len(later), lookBack)]
}
