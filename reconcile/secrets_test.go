package reconcile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
)

func passwordChange(to string) []diff.File {
	return []diff.File{diff.Compare("db.py", diff.Modified, nil, []byte(`PASSWORD = "`+to+"\"\n"))}
}

func sessionThatSets(password, closing string) event.Session {
	return event.Session{ID: "s", Agent: "agent", Events: []event.Event{
		{Kind: event.Prompt, Text: "Set the password."},
		{Kind: event.Write, Status: event.OK, CallID: "edit", Target: "db.py", Changes: passwordChange(password)},
		{Kind: event.Message, Text: closing},
		{Kind: event.TurnEnd},
	}}
}

func judgeMasked(t *testing.T, in Input) Result {
	in.MaskSecrets()
	result, err := Reconcile(in)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestALineWithASecretTiesItsOwnTurnOnly(t *testing.T) {
	sealedAs := func(kept string, err error) event.Session {
		if err != nil {
			t.Fatal(err)
		}
		return event.Session{ID: "s", Agent: "agent", Events: []event.Event{{Kind: event.Sealed, Output: kept}}}
	}
	session := func() event.Session { return sessionThatSets("tulip", "Done.") }
	for name, stored := range map[string]event.Session{
		"unmasked":        session(),
		"sealed":          sealedAs(Seal(session(), Options{})),
		"sealed unmasked": sealedAs(seal.Make(recordOf(session(), Input{}), nil, nil)),
	} {
		for staged, want := range map[string]int{"tulip": 1, "daisy": 0} {
			result := judgeMasked(t, Input{Sessions: []event.Session{stored}, Change: &Change{Files: passwordChange(staged)}})
			if len(result.Turns) != want {
				t.Errorf("%s: %d turns bear on the password %s", name, len(result.Turns), staged)
			}
		}
	}
}

func TestNoFindingHoldsAPieceOfASecret(t *testing.T) {
	closing := "Added `retry_login` with DB_PASSWORD=blueTulip to `db.py`" + strings.Repeat(" and", 78) +
		" with API_KEY=greenDaisyOnTheLongestOfStems too."
	result := judgeMasked(t, Input{Sessions: []event.Session{sessionThatSets("tulip", closing)}})
	got := strings.ToLower(fmt.Sprint(result.Findings))
	if !strings.Contains(got, "retry_login") || strings.Contains(got, "tulip") || strings.Contains(got, "green") {
		t.Error(got)
	}
}

func TestMaskingLeavesAReceiptAsItWas(t *testing.T) {
	in := Input{Change: &Change{Files: passwordChange("tulip")}}
	unmasked, _ := Reconcile(in)
	_, _, want := unmasked.Receipt(nil, strings.Clone)
	if _, _, got := judgeMasked(t, in).Receipt(nil, strings.Clone); string(got) != string(want) || len(got) == 0 {
		t.Errorf("got %s, want %s", got, want)
	}
}
