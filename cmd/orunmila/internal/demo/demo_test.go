package demo

import (
	"slices"
	"testing"

	"github.com/orunmila-dev/orunmila/reconcile"
)

func TestDemoShowsEveryOutcome(t *testing.T) {
	j, err := Judge()
	if err != nil {
		t.Fatal(err)
	}
	for _, outcome := range reconcile.Outcomes() {
		if !slices.ContainsFunc(j.Findings, func(f reconcile.Finding) bool { return f.Outcome == outcome && f.State == reconcile.Open }) {
			t.Errorf("the script in internal/demo gives no %s", outcome)
		}
	}
	var fetch, subagent, lineage bool
	for _, turn := range j.Trail() {
		for _, step := range turn.Steps {
			fetch, subagent, lineage = fetch || len(step.Hosts) > 0, subagent || step.Subagent != "", lineage || step.TouchedBy > 0
		}
	}
	if !fetch || !subagent || !lineage {
		t.Errorf("the trail has a fetch: %t, a subagent: %t, lineage: %t", fetch, subagent, lineage)
	}
}
