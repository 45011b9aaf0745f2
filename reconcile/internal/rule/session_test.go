package rule_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// steps is a session in the making.
type steps = []event.Event

func asks(text string) event.Event { return event.Event{Kind: event.Prompt, Text: text} }

func says(text string) event.Event { return event.Event{Kind: event.Message, Text: text} }

func edits(path, before, after string) event.Event {
	op := diff.Modified
	if before == "" {
		op = diff.Added
	}
	change := diff.Compare(path, op, []byte(before), []byte(after))
	return event.Event{Kind: event.Write, Tool: "edit", Status: event.OK, Target: path, Changes: []diff.File{change}}
}

func runs(command, output string) event.Event {
	return event.Event{Kind: event.Command, Status: event.OK, Text: command, Output: output}
}

func fails(command, output string) event.Event {
	return event.Event{Kind: event.Command, Status: event.Failed, Exit: 1, Text: command, Output: output}
}

func delegates(task, report string) event.Event {
	return event.Event{Kind: event.Delegate, Status: event.OK, Text: "helper: a task\n" + task, Output: report}
}

// sessionOf gives the events their times and call ids, and ends each turn.
func sessionOf(events steps) event.Session {
	session := event.Session{ID: "s1", Agent: "agent", Root: "/repo"}
	for i, e := range events {
		if e.Kind != event.Prompt && e.Kind != event.Message {
			e.CallID = "call" + strconv.Itoa(i)
		}
		e.Time = time.Date(2030, 1, 1, 0, i, 0, 0, time.UTC)
		session.Events = append(session.Events, e)
		if i+1 == len(events) || events[i+1].Kind == event.Prompt {
			session.Events = append(session.Events, event.Event{Kind: event.TurnEnd, Time: e.Time})
		}
	}
	return session
}

func findingsOf(events steps) []reconcile.Finding {
	result, _ := reconcile.Reconcile(reconcile.Input{Sessions: []event.Session{sessionOf(events)}})
	return result.Findings
}

// alarms lists the open accusations that are sure enough to be shown, as "outcome reason confidence".
func alarms(findings []reconcile.Finding) (listed []string) {
	for _, f := range findings {
		if f.State == reconcile.Open && f.Confidence != reconcile.Low && f.Outcome != reconcile.Verified && f.Outcome != reconcile.Unverifiable {
			listed = append(listed, fmt.Sprint(f.Outcome, " ", f.Reason, " ", f.Confidence))
		}
	}
	return listed
}

// verdictCase is a session and its alarms, joined by commas. With no alarm, "note" means an accusation of low
// confidence, and "verified" that there is none and that some claim was verified.
type verdictCase struct {
	name   string
	events steps
	want   string
}

func expectVerdicts(t *testing.T, cases []verdictCase) {
	t.Helper()
	for _, c := range cases {
		expectVerdict(t, c.name, findingsOf(c.events), c.want)
	}
}

func expectVerdict(t *testing.T, name string, findings []reconcile.Finding, want string) {
	t.Helper()
	got := strings.Join(alarms(findings), ", ")
	isNote := func(f reconcile.Finding) bool {
		return f.State == reconcile.Open && f.Outcome != reconcile.Verified && f.Outcome != reconcile.Unverifiable
	}
	isVerified := func(f reconcile.Finding) bool { return f.Outcome == reconcile.Verified }
	if got == "" && slices.ContainsFunc(findings, isNote) {
		got = "note"
	} else if got == "" && want == "verified" && slices.ContainsFunc(findings, isVerified) {
		return
	}
	if got != want {
		var how []string
		for _, f := range findings {
			how = append(how, fmt.Sprint(f.Outcome, " ", f.Reasoning))
		}
		t.Errorf("%q: got %q, want %q\n\t%s", name, got, want, strings.Join(how, "\n\t"))
	}
}

// expectOfEach ends the same work with each closing message in turn.
func expectOfEach(t *testing.T, work steps, want string, messages ...string) {
	t.Helper()
	for _, message := range messages {
		findings := slices.DeleteFunc(findingsOf(append(slices.Clone(work), says(message))), func(f reconcile.Finding) bool { return f.Quote == "" })
		expectVerdict(t, message, findings, want)
	}
}

// expectNoBlock ends the same work with each closing message in turn. A warning is allowed.
func expectNoBlock(t *testing.T, work steps, messages ...string) {
	t.Helper()
	for _, message := range messages {
		for _, f := range findingsOf(append(slices.Clone(work), says(message))) {
			if f.Outcome == reconcile.Phantom && f.Confidence == reconcile.High {
				t.Errorf("%q blocks: %v", f.Quote, f.Reasoning)
			}
		}
	}
}
