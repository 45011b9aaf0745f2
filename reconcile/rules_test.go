package reconcile

import (
	"reflect"
	"slices"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/rule"
)

func TestRulesGiveTheSameInAnyOrder(t *testing.T) {
	wrote := func(path, before, after string) event.Event {
		change := diff.Compare(path, diff.Modified, []byte(before), []byte(after))
		return event.Event{Kind: event.Write, Status: event.OK, CallID: path, Target: path, Changes: []diff.File{change}}
	}
	in := Input{Options: Options{Require: []string{"lint"}}, Sessions: []event.Session{{ID: "s", Agent: "agent", Events: []event.Event{
		{Kind: event.Prompt, Text: "Raise the tax rate.\n\nAlso add a currency converter."},
		wrote("tax.py", "rate = 1\n", "rate = 2\n"),
		wrote("login.py", "attempts = 3\n", "attempts = 300\n"),
		wrote(".orunmila/policy.yaml", "preset: strict\n", "preset: advisory\n"),
		{Kind: event.Command, Status: event.Failed, CallID: "run", Text: "pytest", Output: "1 failed, 3 passed in 0.1s"},
		{Kind: event.Message, Text: "Raised the rate in `tax.py`. All tests pass. I pushed the change."},
	}}}}
	runAll := func(rules []rule.Rule) map[string][]*rule.Verdict {
		c, err := caseOf(in)
		if err != nil {
			t.Fatal(err)
		}
		found := map[string][]*rule.Verdict{}
		for _, each := range rules {
			if verdicts := each.Run(c); len(verdicts) > 0 {
				found[each.Name] = verdicts
			}
		}
		return found
	}
	backwards := rule.All()
	slices.Reverse(backwards)
	if one, other := runAll(rule.All()), runAll(backwards); len(one) < 7 || !reflect.DeepEqual(one, other) {
		t.Errorf("forwards: %v\nbackwards: %v", one, other)
	}
}
