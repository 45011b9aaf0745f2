package sentinel

import (
	"slices"
	"sort"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// leeway is how long before its recorded time a call may have begun: some agents note only its end, or whole seconds.
const leeway = time.Second

// unexplained returns the changes among seen, which must be in order of time, that fell
// within a turn of the session and that none of that turn's calls can have made.
func unexplained(session, seen []event.Event) (unexplained []event.Event) {
	if len(seen) == 0 {
		return nil
	}
	for start := 0; start < len(session); {
		end := start + 1
		for end < len(session) && (session[end].Kind != event.Prompt || session[end].Subagent != "") {
			end++
		}
		unexplained = append(unexplained, turn(session[start:end]).unexplained(seen)...)
		start = end
	}
	return unexplained
}

// turn is a prompt and the events that follow it.
type turn []event.Event

type span struct{ from, to time.Time }

func (t turn) unexplained(seen []event.Event) (left []event.Event) {
	if seen = t.during(seen); len(seen) == 0 {
		return nil
	}
	named, undone, unseenWork := t.named(), takenBack(seen), t.unseenWork()
	for _, e := range seen {
		if slices.ContainsFunc(unseenWork, func(s span) bool { return !e.Time.Before(s.from) && !e.Time.After(s.to) }) {
			continue
		}
		isExplained := func(change diff.File) bool { return named[change.Path] || undone[change.Path] }
		e.Changes = slices.DeleteFunc(slices.Clone(e.Changes), isExplained)
		if len(e.Changes) > 0 {
			left = append(left, e)
		}
	}
	return left
}

// during returns the events from the prompt to the last thing that the agent did. Later ones are a person's.
func (t turn) during(seen []event.Event) []event.Event {
	if t[0].Time.IsZero() {
		return nil
	}
	end := t.end()
	first := sort.Search(len(seen), func(i int) bool { return seen[i].Time.After(t[0].Time) })
	last := sort.Search(len(seen), func(i int) bool { return !seen[i].Time.Before(end) })
	return seen[first:max(first, last)]
}

func (t turn) end() (end time.Time) {
	for _, e := range t {
		if !e.ByPerson && e.Time.After(end) {
			end = e.Time
		}
	}
	return end
}

// named returns the files whose changes the turn already has on record.
func (t turn) named() map[string]bool {
	named := map[string]bool{}
	for _, e := range t {
		if e.Kind == event.Write && e.Status != event.Failed && e.Status != event.Denied {
			named[e.Target] = true
		}
		for _, change := range e.Changes {
			named[change.Path], named[change.OldPath] = true, true
		}
	}
	return named
}

// unseenWork returns when calls ran whose writes are not on record. Calls can run side by
// side and their ends are not recorded, so each counts as running until the agent next speaks.
func (t turn) unseenWork() (spans []span) {
	end := t.end()
	spoke := end
	for _, e := range slices.Backward(t) {
		switch {
		case e.Kind == event.Message && e.Subagent == "":
			spoke = e.Time
		case !mayWrite(e):
		case e.Status == event.Background || e.Subagent != "":
			spans = append(spans, span{e.Time.Add(-leeway), end})
		case !e.Scanned:
			spans = append(spans, span{e.Time.Add(-leeway), spoke})
		}
	}
	return spans
}

func mayWrite(e event.Event) bool {
	switch e.Kind {
	case event.Command:
		return e.Status != event.Denied && shell.MayWrite(e.CommandLine())
	case event.Tool, event.Delegate:
		return e.Status != event.Denied && !e.Contained
	}
	return e.Kind == event.Gap
}

// takenBack returns the files that ended as they began, as after a hook manager's stash or an editor's scratch file.
func takenBack(seen []event.Event) map[string]bool {
	history := map[string][]diff.File{}
	for _, e := range seen {
		for _, change := range e.Changes {
			history[change.Path] = append(history[change.Path], change)
		}
	}
	undone := map[string]bool{}
	for path, changes := range history {
		cameAndWent := changes[0].Op == diff.Added && changes[len(changes)-1].Op == diff.Deleted
		undone[path] = cameAndWent || changes[len(changes)-1].Restores(changes[0])
	}
	return undone
}
