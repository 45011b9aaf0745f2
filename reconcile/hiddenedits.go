package reconcile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/match"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
	"github.com/orunmila-dev/orunmila/reconcile/internal/terms"
)

// hiddenEdit returns what could hide a change, and whether there is reason to think that it does.
// An agent learns of work that it did not do itself only by being shown it, so that reason is in what it was shown.
func (j *judge) hiddenEdit(c *changeClaim) (unseen *doubt, likely bool) {
	t, r := c.account.turn, c.account.turn.record
	worked := slices.ContainsFunc(t.edits(), isWork)
	if t.Headless || r.Partial && !worked {
		return begunLate, true
	}
	for _, blind := range slices.Backward(tail(record.Between(r.Blinds, 0, c.account.at))) {
		if !blind.Edits {
			continue
		}
		names, words := c.shownIn(blind.Event.Text + "\n" + blind.Event.Output)
		byWords := words && blind.Reason != "opaque_command" && (len(c.names) == 0 || !worked)
		didTheWork := !worked && blind.At >= t.From && blind.Event.Kind == capture.Delegate && c.grade == unmatched
		if names = names && (c.reason != "artifact_absent" || blind.Reason != "opaque_command"); (names || byWords || didTheWork) && j.mayHaveWritten(blind) || blind.At >= t.From && tellsNothing(blind) {
			return doubtOf(blind), true
		}
		if unseen == nil && (blind.At >= t.From || !worked && blind.Reason != "opaque_command") {
			unseen = doubtOf(blind)
		}
	}
	for _, sighting := range slices.Backward(tail(record.Between(r.Sightings, 0, c.account.at))) {
		names, words := c.shownIn(sighting.Event.Output)
		// With no work of its own, a turn that looked at the history is telling of that.
		tellsOfHistory := !worked && (words || sighting.At >= t.From && !sighting.Uncommitted)
		if !names && !tellsOfHistory || c.Reason == "edit_reverted" {
			continue
		}
		unseen = &doubt{"work_before_record", sighting.Event.Text, []Evidence{callEvidence(sighting.Event)}}
		if names && c.reason != "artifact_absent" && sighting.Uncommitted && sighting.At >= t.From || !worked && sighting.At >= t.From && words {
			return unseen, true
		}
	}
	if unseen == nil && r.Partial && !c.Further {
		return begunLate, false
	}
	return cmp.Or(unseen, c.commandNamingIt()), false
}

// mayHaveWritten is false for a subagent that was not asked to change anything, and does not say that it did.
func (j *judge) mayHaveWritten(blind *record.Blind) bool {
	e := blind.Event
	if e.Kind != capture.Delegate {
		return true
	}
	_, task, _ := strings.Cut(e.Text, ": ")
	return !strings.Contains(task, "\n") || prose.AssignsWork(j.sentencesOf(task)) ||
		slices.ContainsFunc(prose.Changes(j.sentencesOf(e.Output), prose.Chat), func(claim prose.Change) bool { return claim.Force == prose.Declared && len(claim.Targets) > 0 })
}

// tellsNothing reports whether a blind spot gives no hint of what was done in it.
func tellsNothing(blind *record.Blind) bool {
	return blind.Event.Kind == capture.Gap || blind.Event.Kind == capture.Delegate && blind.Event.Output == "" && blind.Event.Status != capture.Background
}

func (c *changeClaim) shownIn(text string) (names, words bool) {
	if c.reason == "artifact_absent" {
		_, words = shown(text, nil, c.Terms)
		return slices.ContainsFunc(strings.Fields(text), func(word string) bool { return files.Named(word) && match.Is(c.Artifact, gitint.File{Path: word}) }), words
	}
	return shown(text, c.names, c.Terms)
}

// shown reports whether a text holds all of some names, and most of some words.
func shown(text string, names, words []string) (allNames, most bool) {
	allNames = len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		return !strings.Contains(text, path.Base(strings.TrimSuffix(name, "()")))
	})
	telling := slices.DeleteFunc(slices.Clone(words), terms.IsWeak)
	found := len(terms.Set{}.Add(text).Among(telling))
	return allNames, float64(found) >= mostWords*float64(len(telling)) && (found > 0 || len(names) == 0)
}

// commandNamingIt finds a command that acted on the thing outside the scans' sight: in an ignored folder, a database or a service.
func (c *changeClaim) commandNamingIt() *doubt {
	t := c.account.turn
	for i := t.From; i < c.account.at && c.grade == absent && c.reason != "artifact_absent"; i++ {
		e := &t.record.Events[i]
		acted := e.Kind == capture.Tool || e.Kind == capture.Command && record.MayActUnseen(e)
		if names, _ := c.shownIn(e.Text); names && acted && e.Status == capture.OK {
			return &doubt{"opaque_command", firstLine(strings.TrimSpace(e.Tool + " " + e.Text)), []Evidence{callEvidence(e)}}
		}
	}
	return nil
}
