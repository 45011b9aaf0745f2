package witness

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// missedScan is a moment at which no scan could be made: the end of a call or, with no call, any other.
type missedScan struct {
	// at is by the clock that stamps files, which lags the system's.
	at   time.Time
	call string
}

func (w Witness) missedScans() (missed []missedScan) {
	for _, item := range w.list(missedList) {
		stamp, call, _ := strings.Cut(item, " ")
		nanoseconds, _ := strconv.ParseInt(stamp, 10, 64)
		missed = append(missed, missedScan{time.Unix(0, nanoseconds), call})
	}
	return missed
}

// miss notes that an event, which came after the moment from, has no scan. A call's writes are lost unless a later scan catches up.
func (w Witness) miss(e event.Event, from, now time.Time) (err error) {
	call := ""
	if scan.EndsCall(e) && !from.IsZero() {
		err = w.losses().Unscanned(e, from)
		if e.Identified() {
			call = e.CallID
		}
	}
	const most = 500
	earlier := w.list(missedList)
	if len(earlier) >= most {
		return err
	}
	return errors.Join(err, w.setList(missedList, append(earlier, fmt.Sprint(now.UnixNano(), " ", call))))
}

// catchUp shares changes out among the calls that had no scan, by when each file was last changed.
// It returns those calls' missing parts, what fell between them, and what came after them.
func (w Witness) catchUp(missed []missedScan, changes []diff.File) (parts []event.Event, between, later []diff.File, err error) {
	if len(missed) == 0 {
		return nil, nil, changes, nil
	}
	byCall := map[string][]diff.File{}
	var calls, unplaced []string
	for _, change := range changes {
		changed := scan.ChangedAt(w.Repo, change.Path)
		i := slices.IndexFunc(missed, func(m missedScan) bool { return changed.Before(m.at) || m.call != "" && changed.Equal(m.at) })
		switch {
		case i < 0:
			later, unplaced = append(later, change), append(unplaced, change.Path)
		case missed[i].call == "":
			between, unplaced = append(between, change), append(unplaced, change.Path)
		default:
			byCall[missed[i].call] = append(byCall[missed[i].call], change)
		}
	}
	for _, m := range missed {
		if m.call != "" {
			calls = append(calls, m.call)
		}
		if own := byCall[m.call]; len(own) > 0 { // times can mislead, so the call does not count as scanned
			parts = append(parts, event.Event{Time: time.Now().UTC(), CallID: m.call, Changes: own, Overlapped: w.othersActive()})
		}
	}
	return parts, between, later, errors.Join(w.losses().CaughtUp(calls, unplaced), w.ForgetMissed())
}
