package journal

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/internal/event"
)

var start = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

func sessionPath(dir string) string {
	return ledger.Path(filepath.Join(dir, "shop-1"), "generic", "s1")
}

// record adds the events a second apart.
func record(t *testing.T, dir string, from int, events ...event.Event) {
	for i := range events {
		events[i].Time = start.Add(time.Duration(from+i) * time.Second)
	}
	if err := ledger.Append(sessionPath(dir), ledger.Header{ID: "s1", Agent: "generic", Root: "/shop"}, events...); err != nil {
		t.Fatal(err)
	}
}

func all(t *testing.T, dir string) (entries []ledger.Entry) {
	if unreadable, err := Each(dir, Filter{}, func(r ledger.Entry) { entries = append(entries, r) }); err != nil || unreadable > 0 {
		t.Fatal(unreadable, err)
	}
	return entries
}

func TestEachCallAndTurnIsOneEntry(t *testing.T) {
	dir := t.TempDir()
	record(t, dir, 0,
		event.Event{Kind: event.Prompt, Text: "go"},
		event.Event{Kind: event.Command, CallID: "a", Tool: "shell", Status: event.Started},
		event.Event{Kind: event.Command, CallID: "a", Status: event.Unknown},
		event.Event{CallID: "a", Status: event.Failed, Exit: 2},
		event.Event{Kind: event.Command, CallID: "a", Status: event.Failed},
		event.Event{Kind: event.Write, CallID: "b", Tool: "edit", Target: "a.go", Status: event.Started})
	early := all(t, dir)
	record(t, dir, 6, event.Event{Kind: event.TurnEnd}, event.Event{Kind: event.Command, CallID: "c", Status: event.Unknown}, event.Event{Kind: event.TurnEnd})
	if err := ledger.AppendTurn(sessionPath(dir), ledger.Turn{Model: "m", InputTokens: 9, OutputTokens: 2, Claims: 1, Outcomes: map[string]int{"verified": 1},
		Results: map[string]event.Status{"c": event.Failed}}); err != nil {
		t.Fatal(err)
	}
	record(t, dir, 9, event.Event{Kind: event.Prompt, Text: "more"})
	var got []string
	for _, r := range all(t, dir) {
		got = append(got, fmt.Sprint(r.Action, " ", r.Status, " ", r.Subject, " [", r.Summary, "] ", r.Model, r.Tokens, r.DurationMS))
	}
	want := []string{"tool-call error shop [shell, exit 2] {0 0} 0", "tool-call aborted shop/a.go [edit] {0 0} 0", "tool-call error shop [command] {0 0} 0",
		"agent-turn ok shop [claims: 1, verified: 1] m{9 2} 8000"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if len(early) != 1 || !reflect.DeepEqual(early[0], all(t, dir)[0]) {
		t.Errorf("in the middle of the turn: %+v", early)
	}
}

func TestSkimmingLosesNoField(t *testing.T) {
	dir := t.TempDir()
	full := ledger.Entry{ID: "x", Recorded: start, Time: start, Agent: "a", Action: "b", Status: "error", Provider: "p", Model: "m", DurationMS: 1.5, Tokens: ledger.Tokens{Input: 1, Output: 2},
		Subject: `c:\"dir"`, Summary: "line\n\u2028 😀 \x01}", SourceID: "s", Detail: []byte(`{"id":"inner","list":["}"]}`)}
	for field, value := range reflect.ValueOf(full).Fields() {
		if value.IsZero() {
			t.Fatalf("the test leaves out %s", field.Name)
		}
	}
	stored, err := ledger.AppendEntries(dir, []ledger.Entry{full})
	if got := all(t, dir); err != nil || !reflect.DeepEqual(got, stored) {
		t.Errorf("got  %+v\nwant %+v (%v)", got, stored, err)
	}
}

func TestATornEntryIsNotRead(t *testing.T) {
	dir := t.TempDir()
	_, _ = ledger.AppendEntries(dir, []ledger.Entry{{Agent: "a", Tokens: ledger.Tokens{Input: 1}, Detail: []byte(`{"a":{"b":"}"}}`)}})
	paths, _ := ledger.Files(dir)
	data, _ := os.ReadFile(paths[0])
	for length := range len(data) - 1 {
		if err := os.WriteFile(paths[0], data[:length], 0o600); err != nil || len(all(t, dir)) > 0 {
			t.Fatalf("read a receipt from %s (%v)", data[:length], err)
		}
	}
}

func TestOnlyAWholeLineOfANewerFormatIsRefused(t *testing.T) {
	torn := fmt.Sprintf(`{"v":%d,"seq":1`, ledger.Version+1)
	for line, want := range map[string]error{torn: nil, torn + "}": ledger.ErrNewer} {
		dir := t.TempDir()
		record(t, dir, 0, event.Event{Kind: event.Prompt})
		data, _ := os.ReadFile(sessionPath(dir))
		if err := os.WriteFile(sessionPath(dir), append(data, line...), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Each(dir, Filter{}, func(ledger.Entry) {}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", line, err, want)
		}
	}
}

func TestBestKeepsTheFirstOfMany(t *testing.T) {
	const count = 10_000
	for oldestFirst, want := range map[bool][]int64{true: {0, 1, 2}, false: {count - 1, count - 2, count - 3}} {
		best := Best{OldestFirst: oldestFirst, Limit: 3}
		for _, n := range rand.Perm(count) {
			best.Add(ledger.Entry{Recorded: time.Unix(int64(n), 0)})
		}
		var got []int64
		for _, r := range best.Entries() {
			got = append(got, r.Recorded.Unix())
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte(`{"v":1,"seq":1,"event":{"kind":"command","call":"a","status":"started"}}`), []byte(`{"v":1,"seq":2,"event":{"kind":"turn_end"}}`))
	f.Add([]byte(`{"v":1,"receipt":{"tokens":{"input":1},"detail":[1]}}`), []byte(`{"v":1,"turn":{"claims":1,"outcomes":{"a":1}}}`))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		entries := 0
		r := newReader("g/f.jsonl", func(*ledger.Entry) { entries++ })
		for _, line := range [][]byte{first, second} {
			_ = r.read(1, line)
		}
		if r.finishTurn(); entries > 2 {
			t.Errorf("%d receipts from two lines", entries)
		}
	})
}
