package rule_test

import (
	"testing"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

func factsOf(t *testing.T, work steps, reports ...reconcile.TestReport) reconcile.Facts {
	t.Helper()
	session := sessionOf(append(steps{asks("Raise the rate."), edits("tax.py", "RATE = 20\n", "RATE = 21\n")}, work...))
	result, err := reconcile.Reconcile(reconcile.Input{Sessions: []event.Session{session}, TestReports: reports})
	if err != nil {
		t.Fatal(err)
	}
	return result.Facts
}

func TestFactsGiveTheLastResultOfTheTests(t *testing.T) {
	green, red := runs("pytest -q", "3 passed in 0.1s"), fails("pytest -q", "1 failed, 2 passed in 0.1s")
	for name, c := range map[string]struct {
		work steps
		want reconcile.Check
	}{
		"none":    {nil, reconcile.Check{Result: reconcile.CheckNotRun}},
		"red":     {steps{green, red}, reconcile.Check{Result: reconcile.CheckFailed, Passed: 2, Failed: 1, From: "record"}},
		"mended":  {steps{red, green}, reconcile.Check{Result: reconcile.CheckPassed, Passed: 3, From: "record"}},
		"unknown": {steps{runs("pytest -q | head -1", "")}, reconcile.Check{Result: reconcile.CheckUnknown, From: "record"}},
		"stale": {steps{green, edits("tax.py", "RATE = 21\n", "RATE = 22\n")},
			reconcile.Check{Result: reconcile.CheckPassed, Passed: 3, Stale: true, From: "record"}},
	} {
		c.want.Kind = "test"
		if got := factsOf(t, c.work).Checks; len(got) != 4 || got[0] != c.want {
			t.Errorf("%s: got %+v, want four that start with %+v", name, got, c.want)
		}
	}
}

func TestFactsAddUpTestReports(t *testing.T) {
	got := factsOf(t, steps{runs("pytest -q", "3 passed in 0.1s")},
		reconcile.TestReport{Name: "a.xml", XML: []byte(`<testsuite><testcase name="a"><failure/></testcase></testsuite>`)},
		reconcile.TestReport{Name: "b.xml", XML: []byte(`<testsuite><testcase name="b"/></testsuite>`)}).Checks[0]
	if want := (reconcile.Check{Kind: "test", Result: reconcile.CheckFailed, Passed: 1, Failed: 1, From: "test_report"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
