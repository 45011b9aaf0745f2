package rule_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// The first release gave these ids, and users have them in their ledgers. Never change them.
func TestAcknowledgementsOfFormatOneStillApply(t *testing.T) {
	for _, c := range []struct{ id, message, summary string }{
		{"9db04e", "I also updated `README.md`.", "README.md did not change"},
		{"6339a7", "Raised the rate in tax.py, and added a regression test.", "the change touches no test"},
		{"bc35fd", "- `app/cli.py`: added a `--verbose` flag", "app/cli.py did not change"},
		{"ea0786", "A note has been added to `docs/limits.md`.", "docs/limits.md did not change"},
		{"2be980", "All 12 tests pass, and lint is clean.", "the record holds no run of the tests"},
		{"9143a5", "All 12 tests pass, and lint is clean.", "the record holds no run of the linter"},
		{"ad37de", "All checks pass.", "the record holds no run of the checks"},
		{"820836", "`pytest -q` passes.", "the record holds no run of the tests"},
		{"0b08c8", "I committed and pushed the change.", "the record holds no push"},
		{"258401", "Raised the rate in tax.py.", "a currency converter"},
	} {
		session := sessionOf(steps{asks("Raise the rate.\n\nAlso add a currency converter."), taxWork[1], says(c.message)})
		own := steps{{Kind: event.Ack, Target: c.id, Text: "accepted"}}
		result, err := reconcile.Reconcile(reconcile.Input{Sessions: []event.Session{session}, Own: own})
		accepted := slices.DeleteFunc(result.Findings, func(f reconcile.Finding) bool { return f.State != reconcile.Acknowledged })
		if err != nil || len(accepted) != 1 || !strings.Contains(accepted[0].Summary, c.summary) {
			t.Errorf("%s of %q applies to %+v, %v", c.id, c.message, accepted, err)
		}
	}
}

// The first release made these ids from texts whose secrets it had not masked.
func TestAcknowledgementsOfFormatOneOutliveMasking(t *testing.T) {
	const ask, password, token = "Raise the rate.", "DB_PASSWORD=Tr0ub4dor-x9", "ghp_" + "Zq8Xw3Lk9Pv2Rt7Ys4Ub6Nc1Md5He0JfGa3B"
	for _, c := range []struct{ id, prompt, message, summary string }{
		{"9db320", ask, "All tests pass with " + password + ".", "the last run failed"},
		{"b9ff71", ask, "Added the token " + token + " to `config/app.py`.", "config/app.py did not change"},
		{"f3153c", ask, "I pushed the branch with " + password + ".", "the record holds no push"},
		{"8692d8", ask + " Use " + password + ".", "Raised the rate in tax.py.", "the tests last failed"},
	} {
		session := sessionOf(steps{asks(c.prompt), taxWork[1], red, says(c.message)})
		in := reconcile.Input{Sessions: []event.Session{session}, Own: steps{{Kind: event.Ack, Target: c.id, Text: "accepted"}}}
		in.MaskSecrets()
		result, err := reconcile.Reconcile(in)
		accepted := slices.DeleteFunc(result.Findings, func(f reconcile.Finding) bool { return f.State != reconcile.Acknowledged })
		if err != nil || len(accepted) != 1 || !strings.Contains(accepted[0].Summary, c.summary) || accepted[0].ID == c.id {
			t.Errorf("%s of %q applies to %+v, %v", c.id, c.message, accepted, err)
		}
	}
}
