package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/reconcile"
)

func TestRedactorReachesEveryTextOfAVerdict(t *testing.T) {
	const planted = "/home/dev/a"
	v := verdictSaying(planted)
	v.Policy, v.Findings[0].Resolution, v.Findings[0].Reasoning = planted, planted, []string{planted}
	v.Turns = []reconcile.Turn{{Prompt: planted, Messages: []string{planted}}}
	v.Coverage.Descriptions, v.Coverage.TestReports, v.Coverage.Receipts = []string{planted}, []string{planted}, []string{planted}
	before := fmt.Sprint(v)
	r := NewRedactor(RedactOptions{Homes: []string{"/home/dev"}})
	if got := fmt.Sprint(r.Verdict(v)); got != strings.ReplaceAll(before, planted, "~/a") || r.Hidden() != "the home folder" {
		t.Errorf("it hid %q, and left %s", r.Hidden(), got)
	}
	if fmt.Sprint(v) != before {
		t.Error("the original changed")
	}
}
