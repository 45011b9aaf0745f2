package main

import (
	"fmt"
	"slices"
	"testing"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// Every release must open this ledger, so it is never recorded again. Each of its sessions, one whole and one sealed,
// wrote "RATE = 20" to a file of its own name, saw the tests fail, and said that they pass. A third was pruned.
var formatOne = capture.Store{Dir: "testdata/format1"}

func TestALedgerOfFormatOneIsWhole(t *testing.T) {
	v, err := formatOne.Verify()
	if err != nil || v.Files != 4 || len(v.Flaws) != 1 || !v.Flaws[0].Explained {
		t.Errorf("verify gave %+v, %v", v, err)
	}
	receipts, err := formatOne.Query(capture.Query{OldestFirst: true})
	var got []string
	for _, r := range receipts {
		got = append(got, r.Action+" "+r.Status)
	}
	turn := []string{"tool-call ok", "tool-call error", "agent-turn ok"}
	if want := slices.Concat([]string{"prune ok"}, turn, turn, []string{"inference ok"}); err != nil || !slices.Equal(got, want) {
		t.Errorf("query gave %q, %v", got, err)
	}
}

func TestSessionsOfFormatOneStillBlock(t *testing.T) {
	holdings, err := formatOne.Holdings()
	if holdings = slices.DeleteFunc(holdings, func(h capture.Holding) bool { return h.Session == nil }); err != nil || len(holdings) != 2 {
		t.Fatalf("%d sessions, %v", len(holdings), err)
	}
	for _, h := range holdings {
		session, err := h.Session.Load()
		if err != nil {
			t.Fatal(err)
		}
		for staged, want := range map[string]string{"RATE = 20\n": `["run_failed: All tests pass."]`, "other = 1\n": "[]"} {
			change := &reconcile.Change{Files: []diff.File{diff.Compare(session.ID+".py", diff.Added, nil, []byte(staged))}}
			result, err := reconcile.Reconcile(reconcile.Input{Sessions: []event.Session{session}, Change: change})
			var found []string
			for _, f := range result.Findings {
				found = append(found, string(f.Reason)+": "+f.Quote)
			}
			if got := fmt.Sprintf("%q", found); err != nil || got != want {
				t.Errorf("session %s with %q staged: %s, %v", session.ID, staged, got, err)
			}
		}
	}
}
