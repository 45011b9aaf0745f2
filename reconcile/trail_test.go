package reconcile

import (
	"fmt"
	"slices"
	"testing"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
)

func TestTrailInfersLineageWithinATurn(t *testing.T) {
	wrote := capture.Event{Kind: capture.Write, Target: "cart.py", Changes: []gitint.File{{Path: "cart.py"}}}
	session := capture.Session{Agent: "codex", ID: "s", Events: []capture.Event{
		{Kind: capture.Prompt, Text: "first"},
		{Kind: capture.Read, Target: "a.py"},
		{Kind: capture.Read, Target: "missing.py", Status: capture.Failed},
		{Kind: capture.Read, Target: "src", Text: "a pattern"},
		{Kind: capture.Command, Dir: "src", Text: "sed -n 1,20p b.py && cat ../a.py"},
		{Kind: capture.Prompt, Text: "a subagent's task", Subagent: "x"},
		wrote,
		{Kind: capture.Command, CallID: "c", Text: "curl -s https://api.example:8443/v1"},
		{Kind: capture.Prompt, Text: "second"},
		wrote,
	}}
	first := Source{Agent: "codex", Session: "s", Turn: 1}
	trail := TrailOf([]capture.Session{session}, []Finding{
		{ID: "ok", Outcome: Verified, Source: first, Paths: []string{"cart.py"}},
		{ID: "stub", Outcome: Partial, Source: first, Paths: []string{"cart.py"}},
		{ID: "old", Outcome: Phantom, State: Settled, Evidence: []Evidence{{Call: "c"}}},
	})
	var got []string
	for _, turn := range trail {
		for _, step := range turn.Steps {
			if step.Kind != capture.Read {
				got = append(got, fmt.Sprintln(turn.Source.Turn, step.Kind, turn.Reads[:step.TouchedBy], step.Hosts, step.Findings, step.Outcome))
			}
		}
	}
	want := []string{"1 command [a.py] [] [] \n", "1 write [a.py src/b.py] [] [ok stub] partial\n", "1 command [a.py src/b.py] [api.example:8443] [old] \n", "2 write [] [] [] \n"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTrailReadsAFileButNotACount(t *testing.T) {
	for line, want := range map[string][]string{
		"ls | head -20": nil, "head -n 20 a.py": {"a.py"}, "ls | head -5; head b.py": {"b.py"}, "cat a.py | tail -3": {"a.py"},
	} {
		if reads, _ := readsAndHosts(&capture.Event{Text: line}); !slices.Equal(reads, want) {
			t.Errorf("%s: got %q", line, reads)
		}
	}
}
