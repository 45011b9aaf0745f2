package seal

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
)

// Make returns the seal for a record's events since its last one. The record must have been opened with all its runs.
// findings holds each turn's, by its number. settled says, by id, what has settled findings of earlier seals.
func Make(r *evidence.Record, findings map[int]json.RawMessage, settled map[string]string) (string, error) {
	s, from := seal{Format: currentFormat, Partial: r.Partial}, LiveFrom(r)
	mark := event.Event{Kind: event.Sealed}
	for _, turn := range r.Turns {
		for at := max(from, turn.From); at < turn.To; at++ {
			if kept, ok := entryAt(r, at); ok {
				s.Entries = append(s.Entries, kept)
			}
		}
		if mark.Time = turn.Last; turn.From >= from {
			s.Entries = append(s.Entries, entry{Event: event.Event{Kind: event.Sealed, Time: turn.Last, Output: string(findings[turn.Number])}})
		}
	}
	for _, id := range slices.Sorted(maps.Keys(settled)) {
		mark.Target, mark.Text = id, settled[id]
		s.Entries = append(s.Entries, entry{Event: mark})
	}
	data, err := json.Marshal(s)
	return string(data), err
}

// LiveFrom returns the index of the first event that no seal covers.
func LiveFrom(r *evidence.Record) int {
	for at, e := range slices.Backward(r.Events) {
		if e.Kind == event.Sealed {
			return at + 1
		}
	}
	return 0
}

// KeptCommand returns as much of a call's command and output as a seal keeps. It reports false if that is nothing.
func KeptCommand(r *evidence.Record, callID string) (command, output string, ok bool) {
	for at := len(r.Events) - 1; at >= 0 && callID != ""; at-- {
		if r.Events[at].CallID != callID {
			continue
		}
		if kept, _ := entryAt(r, at); len(kept.Runs)+len(kept.Actions) > 0 && kept.Event.Text != NotKept {
			return kept.Event.Text, kept.Event.Output, true
		}
	}
	return "", "", false
}

// entryAt reports false for an event of which nothing is worth keeping.
func entryAt(r *evidence.Record, at int) (entry, bool) {
	e := &r.Events[at]
	kept := entry{Event: event.Event{
		Kind: e.Kind, Time: e.Time, CallID: e.CallID, Tool: e.Tool, Subagent: e.Subagent, Status: e.Status, DurationMS: e.DurationMS,
		Scanned: e.Scanned, Overlapped: e.Overlapped, ByPerson: e.ByPerson, Inherited: e.Inherited, Automatic: e.Automatic,
	}}
	for _, found := range evidence.Between(r.Edits, at, at+1) {
		kept.addEdit(found)
	}
	for _, found := range evidence.Between(r.Runs, at, at+1) {
		run := *found
		if run.Unrecognised {
			run.Tool, run.Command = NotKept, NotKept
		}
		kept.Runs = append(kept.Runs, run)
	}
	for _, found := range evidence.Between(r.Actions, at, at+1) {
		kept.Actions = append(kept.Actions, *found)
	}
	for _, found := range evidence.Between(r.BlindSpots, at, at+1) {
		kept.BlindSpots = append(kept.BlindSpots, *found)
	}
	kept.describe(e)
	facts := len(kept.Edits) + len(kept.Runs) + len(kept.Actions) + len(kept.BlindSpots)
	return kept, facts > 0 || e.Kind == event.Prompt || e.Kind == event.TurnEnd
}

func (k *entry) addEdit(e *evidence.Edit) {
	if !e.Stands() {
		return
	}
	k.Event.Changes = append(k.Event.Changes, diff.File{Path: e.Path, OldPath: e.OldPath, Op: e.Op, Opaque: true, Generated: e.Generated})
	k.Edits = append(k.Edits, edit{printsOf(e.File), !files.ChangesBehaviour(e.File), e.Untracked, e.Inferred, e.ByTool})
}

// describe gives the event the words that reports show for it.
func (k *entry) describe(e *event.Event) {
	var commands, lines []string
	for _, r := range k.Runs {
		commands = append(commands, r.Command)
		for _, t := range r.Tallies {
			lines = append(lines, t.Line)
		}
	}
	for _, a := range k.Actions {
		commands = append(commands, a.Name)
	}
	switch e.Kind {
	case event.Write:
		k.Event.Target = e.Target
	case event.Gap:
		k.Event.Text = e.Text
	case event.Command, event.Tool, event.Delegate:
		k.Event.Text, k.Event.Output = cmp.Or(strings.Join(slices.Compact(commands), "; "), NotKept), strings.Join(slices.Compact(lines), "\n")
	}
}
