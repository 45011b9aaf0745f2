package event

import (
	"cmp"
	"strings"
	"time"
)

// Provisional makes a call id for an agent that gives none, or reuses them. It joins
// the start of a call to its end, and is free again after that.
func Provisional(key string) string { return "~" + HashOf([]byte(key))[:16] }

func (e Event) provisional() bool { return strings.HasPrefix(e.CallID, "~") }

// Fold joins the events that share a call id, at the place of the first.
// A part with no kind only updates the call with its id, or else the background
// command with its target, and is dropped if there is none. It reuses the slice.
func Fold(events []Event) []Event {
	folded := events[:0]
	calls, tasks := make(map[string]int, len(events)/2), map[string]int{}
	for _, e := range events {
		at, known := calls[e.CallID]
		if known && e.provisional() && (e.Status == Started || folded[at].Status != Started) {
			known = false
		}
		if !known && e.Kind == "" {
			at, known = tasks[e.Target]
		}
		switch {
		case known:
			folded[at].update(e)
		case e.Kind == "":
			continue
		default:
			at, folded = len(folded), append(folded, e)
		}
		if e.CallID != "" && e.Kind != "" {
			calls[e.CallID] = at
		}
		if e.Status == Background && e.Target != "" {
			tasks[e.Target] = at
		}
	}
	return folded
}

// Complete joins a result to a started call as Fold would, and reports false if it is not that call's.
func Complete(call *Event, result Event) bool {
	ends := call.Identified() && call.Status == Started && result.CallID == call.CallID && result.Kind == call.Kind
	if ends {
		call.update(result)
	}
	return ends
}

// finality orders statuses by how much they tell.
func (s Status) finality() int {
	switch s {
	case "":
		return 0
	case Started:
		return 1
	case Background:
		return 2
	case Unknown:
		return 3
	}
	return 4
}

func (e *Event) update(part Event) {
	tellsMore := part.Status.finality() > e.Status.finality()
	if tellsMore {
		e.Status, e.Exit = part.Status, part.Exit
	}
	// a hook may not tell that an edit was rejected
	if e.Kind == Write && e.Status == OK && part.Status == Failed && part.CallID == e.CallID && e.Identified() {
		e.Status, e.Changes = Failed, nil
	}
	if part.Output != "" && (tellsMore || part.Kind == "" || e.Output == "") {
		e.Output, e.Clipped = part.Output, part.Clipped
	}
	e.Contained, e.Automatic = e.Contained || part.Contained, e.Automatic || part.Automatic
	e.Notes, e.Clean = append(e.Notes, part.Notes...), e.Clean && part.Clean
	if !e.Scanned && (part.Scanned || len(e.Changes) == 0) {
		e.Changes, e.Scanned, e.Overlapped = part.Changes, part.Scanned, part.Overlapped
	}
	e.Tool, e.Subagent, e.Dir = cmp.Or(e.Tool, part.Tool), cmp.Or(e.Subagent, part.Subagent), cmp.Or(e.Dir, part.Dir)
	e.Target, e.Hash, e.Text = cmp.Or(e.Target, part.Target), cmp.Or(e.Hash, part.Hash), cmp.Or(e.Text, part.Text)
	e.Model, e.DurationMS = cmp.Or(e.Model, part.Model), cmp.Or(e.DurationMS, part.DurationMS)
	e.InputTokens, e.OutputTokens = cmp.Or(e.InputTokens, part.InputTokens), cmp.Or(e.OutputTokens, part.OutputTokens)
}

// Once drops the echoes of hooks that are registered twice, by the project and by the user.
// Calls with real ids are left to Fold.
func Once(events []Event) []Event {
	kept := events[:0]
	for _, e := range events {
		last := len(kept) - 1
		if e.Kind == Message && last > 0 && kept[last].Kind == TurnEnd { // the two come in one payload
			last--
		}
		if last < 0 || !e.echoes(kept[last]) {
			kept = append(kept, e)
		}
	}
	return kept
}

func (e Event) echoes(first Event) bool {
	if e.Kind != first.Kind || e.CallID != first.CallID || e.Status != first.Status || e.Text != first.Text {
		return false
	}
	sameMoment := !e.Identified() && e.Kind != "" && e.Kind != Disk && e.Time.Equal(first.Time)
	return sameMoment || e.Kind == Prompt && e.Time.Sub(first.Time) < time.Second
}
