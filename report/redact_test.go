package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/policy"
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

func TestASecretInAQuoteIsNotEchoedByItsFinding(t *testing.T) {
	var v policy.Verdict
	v.Findings = []reconcile.Finding{{Quote: "I set DB_PASSWORD=blueTulip in the settings.", Summary: "no change holds blueTulip", Reasoning: []string{"looked for: blue, tulip"}}}
	if got := fmt.Sprint(NewRedactor(RedactOptions{}).Verdict(v)); strings.Contains(got, "ulip") || !strings.Contains(got, "no change holds [secret]") {
		t.Error(got)
	}
}
