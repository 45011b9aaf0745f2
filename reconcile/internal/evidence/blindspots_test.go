package evidence

import (
	"testing"

	"github.com/orunmila-dev/orunmila/internal/event"
)

func TestWhatACallThatIsNotUnderstoodCanHide(t *testing.T) {
	type hidden struct{ edits, runs bool }
	for _, c := range []struct {
		kind event.Kind
		tool string
		want hidden
	}{
		{event.Tool, "Frobnicate", hidden{true, true}},
		{event.Tool, "mcp__helper__ask_codex", hidden{true, true}},
		{event.Tool, "mcp__preview__exec", hidden{true, true}},
		{event.Tool, "mcp__docs__write_file", hidden{edits: true}},
		{event.Tool, "mcp__ide__find_and_fix", hidden{edits: true}},
		{event.Tool, "mcp__linear__get_latest_issue", hidden{}},
		{event.Tool, "mcp__context7__resolve-library-id", hidden{}},
		{event.Command, "shell_with_new_arguments", hidden{true, true}},
		{event.Write, "edit_with_new_arguments", hidden{edits: true}},
	} {
		r := &reader{Record: &Record{}}
		r.readFacts(Place{Event: &event.Event{Kind: c.kind, Tool: c.tool, Status: event.OK}})
		var got hidden
		for _, spot := range r.BlindSpots {
			got = hidden{got.edits || spot.Edits, got.runs || spot.Runs}
		}
		if got != c.want {
			t.Errorf("%s: got %+v", c.tool, got)
		}
	}
}

func TestAnInheritedTurnHidesNothingIfItWasCopiedWhole(t *testing.T) {
	for whole, want := range map[bool]int{true: 0, false: 1} {
		r := &reader{Record: &Record{}}
		if r.readFacts(Place{Event: &event.Event{Kind: event.Prompt, Inherited: true, Contained: whole}}); len(r.BlindSpots) != want {
			t.Errorf("whole %v: got %d blind spots", whole, len(r.BlindSpots))
		}
	}
}
