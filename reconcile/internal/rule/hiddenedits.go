package rule

import (
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/claim"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// allowForHiddenEdits lowers an accusation that a blind spot could explain, and drops one that it probably does.
func (c *Case) allowForHiddenEdits(cc *changeClaim) {
	unseen, likely := c.hiddenEdit(cc)
	if unseen == nil {
		return
	}
	cc.note(unseen)
	if likely || cc.isDoubted() {
		cc.leaveUndecided(unseen.reason, "the change is not on record, but may have been made: %s", finding.Excerpt(unseen.detail))
	} else {
		cc.capAt(finding.Medium, "the change may be hidden")
	}
}

// hiddenEdit returns what could hide a change, and whether there is reason to think that it does.
// An agent learns of work that it did not do itself only by being shown it, so that reason is in what it was shown.
func (c *Case) hiddenEdit(cc *changeClaim) (unseen *doubt, likely bool) {
	t, r, at := cc.account.turn, cc.account.turn.Record, cc.account.at
	worked := len(t.Work()) > 0
	if t.Headless || r.Partial && !worked {
		return begunLate, true
	}
	for _, spot := range slices.Backward(tail(evidence.Between(r.BlindSpots, 0, at))) {
		if !spot.Edits {
			continue
		}
		isRecent := spot.At >= t.From
		if cc.isShownIn(spot.Event.Text+"\n"+spot.Event.Output) && c.mayHaveWritten(spot) || isRecent && tellsNothing(spot) {
			return doubtOf(spot), true
		}
		if unseen == nil && (isRecent || !worked && spot.Event.Kind != event.Command) {
			unseen = doubtOf(spot)
		}
	}
	for _, view := range slices.Backward(tail(evidence.Between(r.Views, 0, at))) {
		tellsOfHistory := !worked && view.At >= t.From && (cc.subject.Whole == "" || view.Event.Clipped)
		if (tellsOfHistory || cc.isShownIn(view.Event.Output)) && cc.Reason != finding.EditReverted {
			if unseen = doubtOfCall(finding.WorkBeforeRecord, view.Event); tellsOfHistory || view.Uncommitted && view.At >= t.From {
				return unseen, true
			}
		}
	}
	for i := t.From; i < at && cc.support.Reason != finding.ArtifactAbsent; i++ {
		// It may have acted out of the scans' sight: in an ignored folder, a database or a service.
		e := &r.Events[i]
		mayAct := e.Status == event.OK && (e.Kind == event.Tool || e.Kind == event.Command)
		if mayAct && namesAll(e.Text, cc.support.Names) && (e.Kind == event.Tool || evidence.MayActUnseen(e)) {
			return doubtOfCall(finding.OpaqueCommand, e), true
		}
	}
	switch {
	case cc.support.Reason != finding.FileUntouched && slices.ContainsFunc(r.Edits, func(edit *evidence.Edit) bool { return edit.Sealed }):
		return &doubt{reason: finding.NotKept, detail: "the content of earlier turns was not kept"}, false
	case unseen == nil && r.Partial:
		return begunLate, false
	}
	return unseen, false
}

// mayHaveWritten is false for a subagent that was not asked to change anything, and does not say that it did.
func (c *Case) mayHaveWritten(spot *evidence.BlindSpot) bool {
	e := spot.Event
	if e.Kind != event.Delegate {
		return true
	}
	_, task, isWhole := strings.Cut(e.Text, "\n")
	tellsOfChange := func(text string, genre claim.Genre) bool {
		return slices.ContainsFunc(c.read(text, genre).Claims, func(said claim.Claim) bool { return said.Kind == claim.Change })
	}
	return !isWhole || tellsOfChange(task, claim.Prompt) || tellsOfChange(e.Output, claim.Closing)
}

// tellsNothing reports whether a blind spot gives no hint of what was done in it.
func tellsNothing(spot *evidence.BlindSpot) bool {
	e := spot.Event
	return e.Kind == event.Gap || e.Kind == event.Delegate && e.Output == "" && e.Status != event.Background
}

// isShownIn reports whether a text holds what is missing: its names, a file of its kind, or most of its words.
func (cc *changeClaim) isShownIn(text string) bool {
	switch {
	case cc.support.Reason == finding.ArtifactAbsent:
		return slices.ContainsFunc(strings.Fields(text), func(word string) bool {
			return files.Named(word) && match.Is(cc.subject.Artifact, diff.File{Path: word})
		})
	case len(cc.support.Names) > 0:
		return namesAll(text, cc.support.Names)
	}
	return holdsMost(text, cc.subject.Telling())
}

func namesAll(text string, names []string) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		return !strings.Contains(text, path.Base(strings.TrimSuffix(name, "()")))
	})
}

func holdsMost(text string, words []string) bool {
	return len(words) > 0 && 5*len(terms.Set{}.Add(text).Among(words)) >= 3*len(words)
}
