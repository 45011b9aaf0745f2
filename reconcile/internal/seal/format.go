// Package seal stores the facts of turns whose content is not kept, and restores them.
package seal

import (
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/evidence"
)

// NotKept stands in for words that were removed.
const NotKept = "(not kept)"

const currentFormat = 2

// The types here are stored, so their JSON names must stay as they are.
type seal struct {
	// Format is absent in format 1.
	Format int `json:"format,omitempty"`
	// Partial is that of the session, which a transcript that is merged in later must not overrule.
	Partial bool    `json:"partial,omitempty"`
	Entries []entry `json:"entries,omitempty"`
	// Events is what format 1 has in place of Entries.
	Events []event.Event `json:"events,omitempty"`
}

// entry is an event without its content, and the facts that were read from it. An event of kind Sealed holds
// a turn's findings in its Output, or says in its Text what settled the earlier finding named by its Target.
type entry struct {
	Event event.Event `json:"event"`
	// Edits go with the event's Changes, one for one.
	Edits      []edit               `json:"edits,omitempty"`
	Runs       []evidence.Run       `json:"runs,omitempty"`
	Actions    []evidence.Action    `json:"actions,omitempty"`
	BlindSpots []evidence.BlindSpot `json:"blind_spots,omitempty"`

	// unread marks a command of format 1, which has no facts.
	unread bool
}

type edit struct {
	Prints    string `json:"prints,omitempty"`
	Inert     bool   `json:"inert,omitempty"`
	Untracked bool   `json:"untracked,omitempty"`
	Inferred  bool   `json:"inferred,omitempty"`
	ByTool    bool   `json:"by_tool,omitempty"`
}
