package reconcile

import (
	"math"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/record"
)

// The residue of an event is ordinary events that mean the same to the rules, and hold no content.
// Where that cannot be done, it is a blind spot: a later claim may then go unverified, but is never accused.

const (
	// unknownScript could have run anything, and unknownProgram could only have changed files.
	unknownScript  = "./not-kept"
	unknownProgram = "not-kept"
)

var statusOfResult = map[record.Result]capture.Status{record.Passed: capture.OK, record.Empty: capture.OK, record.Failed: capture.Failed, record.CutOff: capture.CutOff}

func (j *judge) residueOf(r *record.Record, at int) []capture.Event {
	e := r.Events[at]
	shell := capture.Event{Kind: e.Kind, Time: e.Time, CallID: e.CallID, Subagent: e.Subagent, Status: e.Status, DurationMS: e.DurationMS,
		Scanned: true, Overlapped: e.Overlapped, ByPerson: e.ByPerson}
	if e.Kind == capture.Prompt || e.Kind == capture.TurnEnd {
		return []capture.Event{shell}
	}
	var calls []capture.Event
	for _, deed := range record.Between(r.Deeds, at, at+1) {
		calls = append(calls, j.residueOfDeed(shell, deed))
	}
	calls = append(calls, j.residueOfRuns(shell, record.Between(r.Runs, at, at+1))...)
	var writes []capture.Event
	for _, edit := range record.Between(r.Edits, at, at+1) {
		change := gitint.File{Path: edit.Path, OldPath: edit.OldPath, Op: edit.Op, Opaque: true, Generated: edit.Generated}
		switch {
		case !edit.Stands():
		case edit.ByTool && len(calls) > 0:
			calls[0].Changes = append(calls[0].Changes, change)
		default:
			writes = append(writes, residueOfEdit(shell, edit, change))
		}
	}
	for _, blind := range record.Between(r.Blinds, at, at+1) {
		calls = append(calls, residueOfBlind(shell, blind))
	}
	return append(writes, calls...)
}

// sealedEdit marks the residue of one edit. Its Hash holds the prints of the lines, and Contained means that no check could notice it.
const sealedEdit = "sealed edit"

func residueOfEdit(e capture.Event, edit *record.Edit, change gitint.File) capture.Event {
	if e.Kind != capture.Disk {
		e.Kind, e.Status = capture.Write, capture.OK
	}
	e.Tool, e.Target, e.Changes = sealedEdit, edit.Path, []gitint.File{change}
	e.Hash, e.Contained = printsOf(edit.File), !files.ChangesBehaviour(edit.File)
	return e
}

func residueOfBlind(e capture.Event, blind *record.Blind) capture.Event {
	e.Scanned, e.Tool, e.Text = !blind.Edits, blind.Event.Tool, notKept
	switch {
	case e.Kind == capture.Gap:
		e.Text = blind.Event.Text
	case e.Kind == capture.Command && blind.Runs:
		e.Text, e.Status = unknownScript, capture.OK
	case e.Kind == capture.Command:
		e.Text, e.Status = unknownProgram, capture.OK
	}
	return e
}

// residueOfDeed keeps as few words of the command as still say what it was.
func (j *judge) residueOfDeed(e capture.Event, deed *record.Deed) capture.Event {
	const mostWords = 5
	e.Status = statusFor(deed.Result)
	words := strings.Fields(deed.Command)
	for n := 1; n <= min(len(words), mostWords); n++ {
		e.Text = strings.Join(words[:n], " ")
		if deeds := j.replay(e).Deeds; len(deeds) == 1 && deeds[0].Kind == deed.Kind {
			return e
		}
	}
	e.Text, e.Status = unknownScript, capture.OK
	return e
}

func statusFor(result record.Result) capture.Status {
	if status, known := statusOfResult[result]; known {
		return status
	}
	return capture.Unknown
}

func (j *judge) replay(events ...capture.Event) *record.Record {
	return record.Of(capture.Session{Events: events}, j.custom, math.MaxInt)
}

func (j *judge) residueOfRuns(shell capture.Event, runs []*record.Run) (events []capture.Event) {
	lost := false
	for _, run := range runs {
		if run.Elsewhere {
			lost = true
		} else if !slices.ContainsFunc(j.replay(events...).Runs, func(kept *record.Run) bool { return sameRun(kept, run) }) {
			e, ok := j.residueOfRun(shell, run, runs)
			if lost = lost || !ok; ok {
				events = append(events, e)
			}
		}
	}
	if lost {
		shell.Text, shell.Status = unknownScript, capture.OK
		events = append(events, shell)
	}
	return events
}

// sameRun lets a run that had not finished come back as one whose result is unknown.
func sameRun(kept, run *record.Run) bool {
	return kept.Kind == run.Kind && (kept.Result == run.Result || kept.Result == record.Unknown && run.Result == record.Pending) &&
		(kept.Command == run.Command || kept.Command == unknownScript)
}

// residueOfRun tries the step with its tallies and then without, and takes the first that reads back as the run did.
func (j *judge) residueOfRun(e capture.Event, run *record.Run, siblings []*record.Run) (capture.Event, bool) {
	e.Text, e.Dir, e.Status, e.Clipped = run.Command, run.Dir, statusFor(run.Result), true
	if len(j.replay(e).Runs) == 0 { // only its output made it a check, so its command may be anything
		e.Text = unknownScript
	}
	var tallies []string
	for _, tally := range run.Tallies {
		tallies = append(tallies, tally.Line)
	}
	contradicts := func(kept *record.Run) bool {
		return kept.Result != record.Unknown && !slices.ContainsFunc(siblings, func(other *record.Run) bool { return sameRun(kept, other) })
	}
	for _, e.Output = range []string{strings.Join(tallies, "\n"), ""} {
		kept := j.replay(e).Runs
		faithful := slices.ContainsFunc(kept, func(k *record.Run) bool { return sameRun(k, run) && (len(k.Tallies) == 0 || k.Total() == run.Total()) })
		if faithful && !slices.ContainsFunc(kept, contradicts) {
			return e, true
		}
	}
	return e, false
}
