package reconcile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile/internal/seal"
)

func passwordChange(to string) []gitint.File {
	return []gitint.File{gitint.Compare("db.py", gitint.Modified, nil, []byte(`PASSWORD = "`+to+"\"\n"))}
}

func sessionThatSets(password, closing string) capture.Session {
	return capture.Session{ID: "s", Agent: "agent", Events: []capture.Event{
		{Kind: capture.Prompt, Text: "Set the password."},
		{Kind: capture.Write, Status: capture.OK, CallID: "edit", Target: "db.py", Changes: passwordChange(password)},
		{Kind: capture.Message, Text: closing},
		{Kind: capture.TurnEnd},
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
	sealedAs := func(kept string, err error) capture.Session {
		if err != nil {
			t.Fatal(err)
		}
		return capture.Session{ID: "s", Agent: "agent", Events: []capture.Event{{Kind: capture.Sealed, Output: kept}}}
	}
	session := func() capture.Session { return sessionThatSets("tulip", "Done.") }
	for name, stored := range map[string]capture.Session{
		"unmasked":        session(),
		"sealed":          sealedAs(Seal(session(), Options{})),
		"sealed unmasked": sealedAs(seal.Make(recordOf(session(), Input{}), nil, nil)),
	} {
		for staged, want := range map[string]int{"tulip": 1, "daisy": 0} {
			result := judgeMasked(t, Input{Sessions: []capture.Session{stored}, Change: &Change{Files: passwordChange(staged)}})
			if len(result.Turns) != want {
				t.Errorf("%s: %d turns bear on the password %s", name, len(result.Turns), staged)
			}
		}
	}
}

func TestNoFindingHoldsAPieceOfASecret(t *testing.T) {
	closing := "Added `retry_login` with DB_PASSWORD=blueTulip to `db.py`" + strings.Repeat(" and", 78) + " with API_KEY=greenDaisyOnTheLongestOfStems too."
	result := judgeMasked(t, Input{Sessions: []capture.Session{sessionThatSets("tulip", closing)}})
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
