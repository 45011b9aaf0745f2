package seal

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Open analyses a session, sealed or not. The other arguments are those of evidence.Of.
func Open(session event.Session, custom map[runner.Kind][]string, earlierRuns int) *evidence.Record {
	session, entries := unsealed(session)
	known := make([]*evidence.Facts, len(entries))
	for at, kept := range entries {
		if !kept.unread {
			known[at] = kept.facts(evidence.Place{At: at, Event: &session.Events[at]})
		}
	}
	r := evidence.Restore(session, known, custom, earlierRuns)
	r.Settled = map[string]string{}
	for _, turn := range r.Turns {
		for _, e := range r.Events[min(turn.From, len(entries)):min(turn.To, len(entries))] {
			switch {
			case e.Kind != event.Sealed:
			case e.Target != "":
				r.Settled[e.Target] = e.Text
			case !turn.Sealed:
				turn.Sealed = true
				if e.Output != "" {
					turn.Findings = json.RawMessage(e.Output)
				}
			}
		}
	}
	return r
}

// unsealed also returns the entries, which go with the first events one for one.
func unsealed(session event.Session) (event.Session, []entry) {
	var entries []entry
	live := 0
	for at := range session.Events {
		if e := &session.Events[at]; e.Kind == event.Sealed {
			s := decode(e)
			entries, live, session.Partial = append(entries, s.Entries...), at+1, session.Partial || s.Partial
		}
	}
	if live == 0 {
		return session, nil
	}
	events := make([]event.Event, len(entries))
	for i, kept := range entries {
		events[i] = kept.Event
	}
	session.Events = slices.Concat(events, asOwnTurn(session.Events[live:]))
	return session, entries
}

func decode(e *event.Event) (s seal) {
	if json.Unmarshal([]byte(e.Output), &s) != nil || s.Format > currentFormat {
		gap := event.Event{Kind: event.Gap, Time: e.Time, Text: "what was kept of a turn cannot be read"}
		return seal{Entries: []entry{{Event: gap, unread: true}, {Event: event.Event{Kind: event.Sealed, Time: e.Time}}}}
	}
	for _, old := range s.Events {
		s.Entries = append(s.Entries, fromFormat1(old))
	}
	return s
}

// fromFormat1 reads an event of the first format, which kept each fact as a short command that says the same.
func fromFormat1(e event.Event) entry {
	switch {
	case e.Tool == "sealed edit" && len(e.Changes) == 1:
		return entry{Event: e, Edits: []edit{{Prints: e.Hash, Inert: e.Contained, Untracked: e.Kind == event.Disk && !e.ByPerson}}}
	case e.Kind == event.Command && (e.Text == "not-kept" || e.Text == "./not-kept") && e.Output == "" && len(e.Changes) == 0:
		return entry{Event: e, BlindSpots: []evidence.BlindSpot{{Reason: "opaque_command", Edits: !e.Scanned, Runs: e.Text == "./not-kept"}}}
	}
	return entry{Event: e, unread: true}
}

// asOwnTurn makes a new turn of whatever the agent went on to do, unprompted, after its turn was sealed.
func asOwnTurn(live []event.Event) []event.Event {
	first := slices.IndexFunc(live, func(e event.Event) bool { return e.Kind != event.TurnEnd && e.Kind != event.Disk })
	if first < 0 || live[first].Kind == event.Prompt && live[first].Subagent == "" {
		return live
	}
	return slices.Concat(live[:first], []event.Event{{Kind: event.Prompt, Time: live[first].Time, Automatic: true}}, live[first:])
}

func (k entry) facts(p evidence.Place) *evidence.Facts {
	facts := &evidence.Facts{}
	for i, e := range k.Edits[:min(len(k.Edits), len(k.Event.Changes))] {
		file := k.Event.Changes[i]
		facts.Edits = append(facts.Edits, &evidence.Edit{
			Place: p, File: file, Untracked: e.Untracked, Inferred: e.Inferred, ByTool: e.ByTool,
			Sealed: true, Prints: withPrints(file, e.Prints), Inert: e.Inert,
		})
	}
	for _, run := range k.Runs {
		run.Place, run.Output, run.Unrecognised = p, p.Event.Output, run.Tool == NotKept
		_, run.Line = evidence.Tallied(run.Tallies)
		facts.Runs = append(facts.Runs, &run)
	}
	for _, action := range k.Actions {
		action.Place, action.Command = p, action.Name
		facts.Actions = append(facts.Actions, &action)
	}
	for _, spot := range k.BlindSpots {
		if spot.Place, spot.Detail = p, cmp.Or(k.Event.Text, NotKept); k.Event.Kind == event.Tool {
			spot.Detail = k.Event.Tool
		}
		facts.BlindSpots = append(facts.BlindSpots, &spot)
	}
	return facts
}
