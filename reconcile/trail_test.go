package reconcile

import (
	"fmt"
	"slices"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

func TestTrailInfersLineageWithinATurn(t *testing.T) {
	wrote := event.Event{Kind: event.Write, Target: "cart.py", Changes: []diff.File{{Path: "cart.py"}}}
	session := event.Session{Agent: "codex", ID: "s", Events: []event.Event{
		{Kind: event.Prompt, Text: "first"},
		{Kind: event.Read, Target: "a.py"},
		{Kind: event.Read, Target: "missing.py", Status: event.Failed},
		{Kind: event.Read, Target: "src", Text: "a pattern"},
		{Kind: event.Command, Dir: "src", Text: "sed -n 1,20p b.py && cat ../a.py"},
		{Kind: event.Prompt, Text: "a subagent's task", Subagent: "x"},
		wrote,
		{Kind: event.Command, CallID: "c", Text: "curl -s https://api.example:8443/v1"},
		{Kind: event.Prompt, Text: "second"},
		wrote,
	}}
	first := Source{Agent: "codex", Session: "s", Turn: 1}
	result, _ := Reconcile(Input{Sessions: []event.Session{session}})
	result.Findings = []Finding{
		{ID: "ok", Outcome: Verified, Source: first, Paths: []string{"cart.py"}},
		{ID: "stub", Outcome: Partial, Source: first, Paths: []string{"cart.py"}},
		{ID: "old", Outcome: Phantom, State: Settled, Evidence: []Evidence{{Call: "c"}}},
	}
	var got []string
	for _, turn := range result.Trail() {
		for _, step := range turn.Steps {
			if step.Kind != event.Read {
				touchedBy := turn.Reads[:step.TouchedBy]
				got = append(got, fmt.Sprintln(turn.Source.Turn, step.Kind, touchedBy, step.Hosts, step.Findings, step.Outcome))
			}
		}
	}
	want := []string{"1 command [a.py] [] [] \n", "1 write [a.py src/b.py] [] [ok stub] partial\n",
		"1 command [a.py src/b.py] [api.example:8443] [old] \n", "2 write [] [] [] \n"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTrailReadsAFileButNotACount(t *testing.T) {
	for line, want := range map[string][]string{
		"ls | head -20": nil, "head -n 20 a.py": {"a.py"}, "ls | head -5; head b.py": {"b.py"}, "cat a.py | tail -3": {"a.py"},
	} {
		if reads, _ := readsAndHosts(&event.Event{Text: line}); !slices.Equal(reads, want) {
			t.Errorf("%s: got %q", line, reads)
		}
	}
}

func TestTrailKnowsAFailureBehindAPipe(t *testing.T) {
	result, _ := Reconcile(Input{Sessions: []event.Session{{Events: []event.Event{
		{Kind: event.Command, Status: event.Failed, Text: "ls missing"},
		{Kind: event.Command, Status: event.OK, Text: "pytest -q | tail -1", Output: "1 failed, 4 passed in 0.2s"},
		{Kind: event.Command, Status: event.OK, Text: "git push 2>&1 | cat", Output: "error: failed to push some refs to 'origin'"},
		{Kind: event.Command, Status: event.OK, Text: "pytest -q | tail -1", Output: "5 passed in 0.2s"},
		{Kind: event.Command, Status: event.Background, Text: "pytest"},
	}}}})
	for i, step := range result.Trail()[0].Steps {
		if step.Failed != (i < 3) {
			t.Errorf("step %d, %s: failed is %t", i, step.Text, step.Failed)
		}
	}
}
