package reconcile

import (
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

func resultOf(t *testing.T, events ...event.Event) Result {
	result, err := Reconcile(Input{Sessions: []event.Session{{Events: events}}})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestTouchIsNoChange(t *testing.T) {
	fix := diff.Compare("cart.py", diff.Modified, []byte("a\n"), []byte("b\n"))
	for _, scanned := range []bool{false, true} {
		files := resultOf(t,
			event.Event{Kind: event.Command, Status: event.OK, Scanned: scanned, Text: "mkdir -p src && touch src/main.rs cart.py"},
			event.Event{Kind: event.Write, Status: event.OK, Target: "cart.py", Changes: []diff.File{fix}},
		).Files
		if len(files) != 1 || files[0].Path != "cart.py" || files[0].Op != diff.Modified {
			t.Errorf("scanned %t: got %+v", scanned, files)
		}
	}
}

func TestExcerptsHoldEachPartOfAClaim(t *testing.T) {
	filler := strings.Repeat("Nothing here.\n", 40)
	guide := diff.Compare("guide.md", diff.Added, nil, []byte(filler+"Set proxyPort first.\n"+filler+"Then rotate keys.\n"+filler))
	found := resultOf(t,
		event.Event{Kind: event.Write, Status: event.OK, Target: "guide.md", Changes: []diff.File{guide}},
		event.Event{Kind: event.Message, Text: "I added `proxyPort` and key rotation to `guide.md`."},
	).Findings
	var matched []string
	for _, e := range found[0].Evidence {
		if matched = append(matched, e.Matched...); e.Above+len(e.Lines)+e.Below != 122 {
			t.Errorf("%d lines, with %d cut above and %d below", len(e.Lines), e.Above, e.Below)
		}
	}
	if slices.Sort(matched); !slices.Equal(matched, []string{"keys", "proxyPort", "rotate"}) {
		t.Errorf("matched %q", matched)
	}
}
