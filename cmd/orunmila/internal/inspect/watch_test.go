package inspect

import (
	"slices"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/event"
)

func TestWatchCountsEachEndOnce(t *testing.T) {
	var events []event.Event
	for _, kind := range []event.Kind{event.Message, event.TurnEnd, event.Sealed, event.Sealed, event.TurnEnd, event.Message, event.TurnEnd} {
		events = append(events, event.Event{Kind: kind})
	}
	if ends := turnEnds(events); !slices.Equal(ends, []int{1, 3, 6}) {
		t.Errorf("ends at %v", ends)
	}
}
