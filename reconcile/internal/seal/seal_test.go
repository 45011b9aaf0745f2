package seal_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
)

var change = diff.Compare("tax.py", diff.Modified, []byte("RATE = 1\n"), []byte("RATE = secret\n"))

// turn has the word "secret" wherever content must not be kept.
var turn = []event.Event{
	{Kind: event.Prompt, Text: "a secret", Notes: []string{"a secret plan"}},
	{Kind: event.Write, CallID: "w", Status: event.OK, Target: "tax.py", Changes: []diff.File{change}},
	{Kind: event.Command, CallID: "t", Status: event.OK, Text: "echo secret; pytest -k tax | tail", Output: "secret\n1 failed, 2 passed in 0.1s"},
	{Kind: event.Command, CallID: "s", Status: event.OK, Text: "./secret.sh", Output: "3 passed in 0.1s"},
	{Kind: event.Command, CallID: "c", Status: event.OK, Text: "git commit -m secret", Output: "mypy.....Passed\n[main 1a2b3c4] secret"},
	{Kind: event.Delegate, CallID: "d", Status: event.OK, Text: "a secret task"},
	{Kind: event.Message, Text: "a secret"},
	{Kind: event.TurnEnd},
}

const factsOfTurn = `edit tax.py; test failed [tax] 2/1; test passed [] 3/0; types passed [] 0/0; commit passed; ` +
	`opaque_command true false; unseen_subagent true true`

func open(events ...event.Event) *evidence.Record {
	return seal.Open(event.Session{Events: events}, nil, math.MaxInt)
}

func sealed(kept string) event.Event { return event.Event{Kind: event.Sealed, Output: kept} }

func facts(r *evidence.Record) string {
	var all []string
	for _, edit := range r.Edits {
		all = append(all, "edit "+edit.Path)
	}
	for _, run := range r.Runs {
		all = append(all, fmt.Sprintf("%s %s %v %d/%d", run.Kind, run.Result, run.Filters, run.Total().Passed, run.Total().Failed))
	}
	for _, action := range r.Actions {
		all = append(all, fmt.Sprint(action.Kind, " ", action.Result))
	}
	for _, spot := range r.BlindSpots {
		all = append(all, fmt.Sprint(spot.Reason, " ", spot.Edits, spot.Runs))
	}
	return strings.Join(all, "; ")
}

func TestASealKeepsFactsAndNoContent(t *testing.T) {
	live := open(turn...)
	kept, err := seal.Make(live, map[int]json.RawMessage{1: []byte(`["found"]`)}, nil)
	if err != nil || strings.Contains(kept, "secret") {
		t.Fatalf("kept %s, %v", kept, err)
	}
	if before, after := facts(live), facts(open(sealed(kept))); before != factsOfTurn || after != before {
		t.Errorf("before: %s\nafter: %s", before, after)
	}
	if command, output, _ := seal.KeptCommand(live, "t"); command != "pytest -k tax" || output != "1 failed, 2 passed in 0.1s" {
		t.Errorf("kept %q, printing %q", command, output)
	}
	if _, _, ok := seal.KeptCommand(live, "s"); ok {
		t.Error("kept an unknown script's command")
	}
}

// Every release must open this seal, so it is never recorded again.
func TestASealOfFormatTwo(t *testing.T) {
	kept, err := os.ReadFile("testdata/format2.json")
	if err != nil {
		t.Fatal(err)
	}
	r := open(sealed(string(kept)))
	if got := facts(r); got != factsOfTurn {
		t.Fatalf("got %s", got)
	}
	if first := r.Turns[0]; !first.Sealed || string(first.Findings) != `["found"]` || !r.Runs[2].ByHook {
		t.Errorf("the turn is %+v", first)
	}
	if edit := r.Edits[0]; !edit.Sealed || edit.Inert || !slices.Equal(edit.Prints.Added(), seal.Prints(change).Added()) {
		t.Errorf("the edit is %+v", edit)
	}
}

func TestASealOfFormatOneAndThenANewOne(t *testing.T) {
	old := sealed(`{"events": [{"kind": "prompt"},
		{"kind": "write", "status": "ok", "tool": "sealed edit", "hash": "+0a1b2c3d", "changes": [{"path": "old.py", "op": "added", "opaque": true}]},
		{"kind": "command", "status": "failed", "text": "pytest", "output": "1 failed in 0.1s", "scanned": true, "clipped": true},
		{"kind": "command", "status": "ok", "text": "./not-kept", "scanned": true},
		{"kind": "turn_end"}, {"kind": "sealed", "output": "[1]"}]}`)
	live := open(append([]event.Event{old}, turn...)...)
	kept, err := seal.Make(live, map[int]json.RawMessage{1: []byte("[9]"), 2: []byte("[2]")}, map[string]string{"a1": "taken back"})
	if err != nil {
		t.Fatal(err)
	}
	r := open(old, sealed(kept))
	if got := facts(r); got != facts(live) || !strings.HasPrefix(got, "edit old.py; edit tax.py; test failed [] 0/1;") || !r.BlindSpots[0].Runs {
		t.Errorf("got %s", got)
	}
	if len(r.Turns) != 2 || string(r.Turns[0].Findings) != "[1]" || string(r.Turns[1].Findings) != "[2]" || r.Settled["a1"] != "taken back" {
		t.Errorf("got %d turns, and settled %v", len(r.Turns), r.Settled)
	}
}

func TestASealThatCannotBeReadIsABlindSpot(t *testing.T) {
	for _, kept := range []string{"{", `{"format": 99}`} {
		if got := facts(open(sealed(kept))); got != "recording_gap true true" {
			t.Errorf("%s: got %s", kept, got)
		}
	}
}
