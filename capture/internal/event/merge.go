package event

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Merge adds what only the transcript knows to what hooks recorded. Both must be folded.
func Merge(recorded, transcript []Event) []Event {
	merged, twins := slices.Clone(recorded), pair(recorded, transcript)
	var extra []Event
	// An event with no time of its own goes just before the next one that both sources know.
	var next time.Time
	if len(recorded) > 0 {
		next = recorded[len(recorded)-1].Time
	}
	for i, e := range slices.Backward(transcript) {
		if at, paired := twins[i]; paired {
			merged[at].update(e)
			next = merged[at].Time.Add(-time.Nanosecond)
		} else {
			e.Time = cmp.Or(e.Time, next)
			extra = append(extra, e)
		}
	}
	slices.Reverse(extra)
	return Interleave(merged, extra)
}

// pair maps each event of the transcript that hooks saw too to its index in recorded.
// Calls pair up by id. Where either side has no real one, they pair up by likeness.
func pair(recorded, transcript []Event) map[int]int {
	twins, byID, taken := map[int]int{}, map[string]int{}, map[int]bool{}
	for at, e := range recorded {
		if e.identified() {
			byID[e.CallID] = at
		}
	}
	for i, e := range transcript {
		if at, ok := byID[e.CallID]; ok {
			twins[i], taken[at] = at, true
		}
	}
	ours, theirs := map[likeness][]int{}, map[likeness][]int{}
	for at, e := range recorded {
		if !taken[at] {
			ours[e.likeness()] = append(ours[e.likeness()], at)
		}
	}
	for i, e := range transcript {
		if _, paired := twins[i]; !paired {
			theirs[e.likeness()] = append(theirs[e.likeness()], i)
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
			case len(told) > len(seen) && apart(at, told[len(told)-2]) < apart(at, i), recorded[at].identified() && transcript[i].identified():
				told = told[:len(told)-1]
			default:
				twins[i], seen, told = at, seen[:len(seen)-1], told[:len(told)-1]
			}
		}
	}
	return twins
}

func (e Event) identified() bool { return e.CallID != "" && !e.provisional() }

type likeness struct {
	kind Kind
	what string
}

func (e Event) likeness() likeness {
	if e.Kind == Tool { // its input is JSON, which each source spaces in its own way
		return likeness{e.Kind, e.Tool}
	}
	return likeness{e.Kind, cmp.Or(strings.TrimSpace(e.Text), e.Target)}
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
