package event

import (
	"cmp"
	"slices"
	"strings"
)

// Fold joins the events that share a call id, at the place of the first.
// A part with no kind only updates the call with its id, or else the background
// command with its target, and is dropped if there is none.
func Fold(events []Event) []Event {
	folded := make([]Event, 0, len(events))
	calls, tasks := map[string]int{}, map[string]int{}
	for _, e := range events {
		at, known := calls[e.CallID]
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
		if e.CallID != "" {
			calls[e.CallID] = at
		}
		if e.Status == Background && e.Target != "" {
			tasks[e.Target] = at
		}
	}
	return folded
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
	if part.Output != "" && (tellsMore || part.Kind == "" || e.Output == "") {
		e.Output, e.Clipped = part.Output, part.Clipped
	}
	e.Contained = e.Contained || part.Contained
	if !e.Scanned && (part.Scanned || len(e.Changes) == 0) {
		e.Changes, e.Scanned, e.Overlapped = part.Changes, part.Scanned, part.Overlapped
	}
	e.Tool, e.Subagent, e.Dir = cmp.Or(e.Tool, part.Tool), cmp.Or(e.Subagent, part.Subagent), cmp.Or(e.Dir, part.Dir)
	e.Target, e.Hash, e.Text = cmp.Or(e.Target, part.Target), cmp.Or(e.Hash, part.Hash), cmp.Or(e.Text, part.Text)
	e.Model, e.DurationMS = cmp.Or(e.Model, part.Model), cmp.Or(e.DurationMS, part.DurationMS)
	e.InputTokens, e.OutputTokens = cmp.Or(e.InputTokens, part.InputTokens), cmp.Or(e.OutputTokens, part.OutputTokens)
}

// Merge adds what only the transcript knows to what hooks recorded. Both must be folded.
// Calls pair up by id, and whatever has none by its kind and text.
func Merge(recorded, transcript []Event) []Event {
	merged := slices.Clone(recorded)
	calls, twins := map[string]int{}, map[[2]string][]int{}
	for i, e := range recorded {
		if e.CallID != "" {
			calls[e.CallID] = i
		} else {
			twins[e.likeness()] = append(twins[e.likeness()], i)
		}
	}
	var extra []Event
	// From the end, since hooks that were installed late know only the last of a repeated text.
	for _, e := range slices.Backward(transcript) {
		if at, ok := calls[e.CallID]; ok {
			merged[at].update(e)
		} else if alike := twins[e.likeness()]; len(alike) > 0 {
			merged[alike[len(alike)-1]].update(e)
			twins[e.likeness()] = alike[:len(alike)-1]
		} else {
			extra = append(extra, e)
		}
	}
	slices.Reverse(extra)
	return Interleave(merged, extra)
}

func (e Event) likeness() [2]string {
	return [2]string{string(e.Kind), cmp.Or(strings.TrimSpace(e.Text), e.Target)}
}

// Interleave joins two streams by time, and keeps the order within each.
func Interleave(main, other []Event) []Event {
	if len(other) == 0 {
		return main
	}
	joined := make([]Event, 0, len(main)+len(other))
	for _, e := range main {
		for len(other) > 0 && other[0].Time.Before(e.Time) {
			joined, other = append(joined, other[0]), other[1:]
		}
		joined = append(joined, e)
	}
	return append(joined, other...)
}
