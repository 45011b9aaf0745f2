package sentinel

import (
	"testing"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/treetest"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

func at(second int, e event.Event) event.Event {
	e.Time = time.Date(2026, 3, 1, 9, 0, second, 0, time.UTC)
	return e
}

func edit(second int, before, after string) event.Event {
	change := diff.Compare("a", diff.Modified, []byte(before), []byte(after))
	change.From, change.To = before, after
	return at(second, event.Event{Kind: event.Disk, Changes: []diff.File{change}})
}

func TestUnexplained(t *testing.T) {
	type events = []event.Event
	const reported = "modified a -1 +2"
	command := func(line string, status event.Status) event.Event {
		return at(20, event.Event{Kind: event.Command, Text: line, Status: status})
	}
	scanned := command("make", event.OK)
	scanned.Scanned = true
	remark, during := at(25, event.Event{Kind: event.Message}), events{edit(30, "1", "2")}
	for name, c := range map[string]struct {
		calls, seen events
		want        string
	}{
		"no call at all":      {nil, during, reported},
		"before the prompt":   {nil, events{edit(5, "1", "2")}, ""},
		"between turns":       {nil, events{edit(55, "1", "2")}, ""},
		"after the last word": {nil, events{edit(75, "1", "2")}, ""},
		"written by a tool":   {events{at(20, event.Event{Kind: event.Write, Target: "a", Status: event.OK})}, during, ""},
		"a write that was denied": {events{at(20, event.Event{Kind: event.Write, Target: "a", Status: event.Denied})}, during,
			reported},
		"already seen by a hook's scan":  {events{edit(45, "1", "2")}, during, ""},
		"a command that may write":       {events{command("make", event.OK)}, during, ""},
		"before that command":            {events{command("make", event.OK)}, events{edit(15, "1", "2")}, reported},
		"after the agent spoke again":    {events{command("make", event.OK), remark}, during, reported},
		"a command that only looks":      {events{command("git status", event.OK)}, during, reported},
		"a command whose scan lacked it": {events{scanned}, during, reported},
		"a command in the background":    {events{command("make", event.Background), remark}, during, ""},
		"a subagent that was not seen":   {events{at(20, event.Event{Kind: event.Delegate})}, during, ""},
		"taken away and put back":        {nil, events{edit(30, "2", "1"), edit(35, "1", "2")}, ""},
		"changed twice":                  {nil, events{edit(30, "1", "2"), edit(35, "2", "3")}, reported + "; modified a -2 +3"},
	} {
		session := append(append(events{at(10, event.Event{Kind: event.Prompt})}, c.calls...),
			at(50, event.Event{Kind: event.Message}), at(60, event.Event{Kind: event.Prompt}), at(70, event.Event{Kind: event.Message}))
		if got := treetest.Describe(changesOf(unexplained(session, c.seen))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestATurnWithNoTimeIsGivenNothing(t *testing.T) {
	session := []event.Event{{Kind: event.Prompt}, at(50, event.Event{Kind: event.Message})}
	if got := unexplained(session, []event.Event{edit(30, "1", "2")}); got != nil {
		t.Errorf("got %+v", got)
	}
}
