package event

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/secret"
)

// Merge adds what only the transcript knows to what hooks recorded. Both must be folded. It reuses the first slice.
func Merge(recorded, transcript []Event) []Event {
	twins := pair(recorded, transcript)
	var extra []Event
	// An event with no time of its own goes just before the next one that both sources know.
	var next time.Time
	if len(recorded) > 0 {
		next = recorded[len(recorded)-1].Time
	}
	for i, e := range slices.Backward(transcript) {
		if at := twins[i]; at != unpaired {
			recorded[at].update(e)
			next = recorded[at].Time.Add(-time.Nanosecond)
		} else {
			e.Time = cmp.Or(e.Time, next)
			extra = append(extra, e)
		}
	}
	slices.Reverse(extra)
	return Interleave(recorded, extra)
}

const unpaired = -1

// pair gives each event of the transcript its index in recorded, if hooks saw it too.
// Calls pair up by id. Where either side has no real one, they pair up by likeness.
func pair(recorded, transcript []Event) []int {
	twins, byID, taken := make([]int, len(transcript)), make(map[string]int, len(recorded)), make([]bool, len(recorded))
	for at := range recorded {
		if e := &recorded[at]; e.Identified() {
			byID[e.CallID] = at
		}
	}
	ours, theirs := map[likeness][]int{}, map[likeness][]int{}
	likenessOf := likenesses(recorded)
	for i := range transcript {
		e := &transcript[i]
		if at, ok := byID[e.CallID]; ok {
			twins[i], taken[at] = at, true
		} else {
			like := likenessOf(e)
			twins[i], theirs[like] = unpaired, append(theirs[like], i)
		}
	}
	for at := range recorded {
		if e := &recorded[at]; !taken[at] {
			like := likenessOf(e)
			ours[like] = append(ours[like], at)
		}
	}
	apart := func(at, i int) time.Duration { return recorded[at].Time.Sub(transcript[i].Time).Abs() }
	for like, told := range theirs {
		// From the end, since hooks that were installed late know only the last of a repeated call.
		for seen := ours[like]; len(seen) > 0 && len(told) > 0; {
			at, i := seen[len(seen)-1], told[len(told)-1]
			switch {
			case len(seen) > len(told) && apart(seen[len(seen)-2], i) < apart(at, i):
				seen = seen[:len(seen)-1]
			case len(told) > len(seen) && apart(at, told[len(told)-2]) < apart(at, i),
				recorded[at].Identified() && transcript[i].Identified():
				told = told[:len(told)-1]
			default:
				twins[i], seen, told = at, seen[:len(seen)-1], told[:len(told)-1]
			}
		}
	}
	return twins
}

// Identified reports whether the event has a call id that a later part can name.
func (e Event) Identified() bool { return e.CallID != "" && !e.provisional() }

type likeness struct {
	kind Kind
	what string
}

// likenesses compares masked texts, since the ledger's are masked and a transcript's are not.
func likenesses(recorded []Event) func(*Event) likeness {
	var stored secret.Masker
	for i := range recorded {
		if e := &recorded[i]; secret.Masked(e.Text) || secret.Masked(e.Target) {
			stored.Text(e.Text + "\n" + e.Target)
		}
	}
	return func(e *Event) likeness {
		if e.Kind == Tool { // its input is JSON, which each source spaces in its own way
			return likeness{e.Kind, e.Tool}
		}
		bare := Event{Kind: e.Kind, Text: e.Text, Target: e.Target}
		bare.Mask(stored.Frozen())
		return likeness{e.Kind, cmp.Or(strings.TrimSpace(bare.Text), bare.Target)}
	}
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
