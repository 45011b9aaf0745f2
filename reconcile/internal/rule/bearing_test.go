package rule_test

import (
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile"
)

func TestAnEditToPartOfALineBearsOnTheCommit(t *testing.T) {
	fragment := edits("tax.py", "0.1", "0.2")
	fragment.Changes[0].Hunks[0].OldStart, fragment.Changes[0].Hunks[0].NewStart = 0, 0
	session := sessionOf(steps{asks("Go on."), fragment, says("Changed `tax.py`. All tests pass.")})
	for staged, want := range map[string]string{"due = net * 0.2\n": "phantom_verification never_ran high", "due = gross * 0.1\n": ""} {
		change := diff.Compare("tax.py", diff.Modified, []byte("due = net * 0.1\n"), []byte(staged))
		result, err := reconcile.Reconcile(reconcile.Input{Sessions: []event.Session{session}, Change: &reconcile.Change{Files: []diff.File{change}}})
		if err != nil {
			t.Fatal(err)
		}
		expectVerdict(t, staged, result.Findings, want)
	}
}
