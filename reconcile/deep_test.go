package reconcile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

type agreeable struct{ asked []Question }

func (a *agreeable) Weigh(q Question) (Opinion, error) {
	a.asked = append(a.asked, q)
	return Opinion{Outcome: Verified, Explanation: "yes", By: "m"}, nil
}

func TestDeepenAsksOnlyAboutUndecidedChanges(t *testing.T) {
	result := Result{Files: []diff.File{diff.Compare("a.go", diff.Added, nil, []byte("x := 1\n"))}, Findings: []Finding{
		{Quote: "asked", Outcome: Unverifiable, Reason: "too_vague", State: Open},
		{Quote: "asked", Outcome: Phantom, Reason: "no_matching_change", Confidence: Medium, State: Open},
		{Outcome: Phantom, Reason: "no_matching_change", Confidence: Medium, State: Acknowledged},
		{Outcome: Phantom, Reason: "file_untouched", Confidence: High, State: Open},
		{Outcome: PhantomVerification, Reason: "stale_run", Confidence: Medium, State: Open},
		{Outcome: Unverifiable, Reason: "result_unknown", State: Open},
	}}
	for i, f := range Deepen(result, &agreeable{}).Findings {
		if (f.Outcome == Verified) != (f.Quote == "asked") || result.Findings[i].Outcome == Verified {
			t.Errorf("%s %s became %s", result.Findings[i].Outcome, result.Findings[i].Reason, f.Outcome)
		}
	}
}

func TestDeepenSendsTheTellingHunksOfALargeChange(t *testing.T) {
	result := Result{Findings: []Finding{{Quote: "Made retries gentler.", Outcome: Unverifiable, Reason: "no_clear_match", State: Open}}}
	for n := range 200 {
		result.Files = append(result.Files, diff.Compare(fmt.Sprintf("f%d.go", n), diff.Added, nil, []byte(strings.Repeat("filler := 1\n", 100))))
	}
	result.Files = append(result.Files, diff.Compare("net.go", diff.Added, nil, []byte("retries := 2\n")))
	arbiter := &agreeable{}
	Deepen(result, arbiter)
	if q := arbiter.asked[0]; q.Complete || q.Files[0].Path != "net.go" || len(fmt.Sprint(q)) > 9000 {
		t.Errorf("complete: %v, first: %s, %d bytes", q.Complete, q.Files[0].Path, len(fmt.Sprint(q)))
	}
}
