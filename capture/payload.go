package capture

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// maxPayload is far above the largest seen: 4 MB, for a command that printed 60,000 lines.
const maxPayload = 64 << 20

var errOversized = fmt.Errorf("the payload is over %d MiB", maxPayload>>20)

// receive reads a payload. One that cannot be read becomes a gap in its session, if that can be told.
func (s Store) receive(a adapter.Adapter, eventName string, payload io.Reader) (adapter.Delivery, error) {
	data, err := io.ReadAll(io.LimitReader(adapter.Text(payload), maxPayload+1))
	if len(data) > maxPayload {
		_, _ = io.Copy(io.Discard, payload) // the agent must not meet a closed pipe
		err = errOversized
	}
	if err == nil {
		var delivery adapter.Delivery
		if delivery, err = a.Hook(data, eventName); err == nil {
			return delivery, nil
		}
	}
	head, _ := a.Hook(salvage(data), eventName)
	lost := adapter.Delivery{Session: head.Session, Transcript: head.Transcript, Dir: head.Dir, Project: head.Project, Quiet: head.Quiet,
		Events: []event.Event{{Kind: event.Gap, Text: fmt.Sprintf("a hook's payload was not read: %.100s", err)}}}
	if lost.Session == "" && errors.Is(err, errOversized) {
		lost.Session = s.latestSession(a.ID)
	}
	return lost, err
}

// salvage returns the short members at the start of a payload as an object of their own. They name its session.
func salvage(data []byte) []byte {
	const reach, longestMember = 1 << 20, 4 << 10
	fields := adapter.Leading(data[:min(len(data), reach)])
	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return len(value) > longestMember })
	object, _ := json.Marshal(fields)
	return object
}

// latestSession returns the id of the agent's session that was last recorded in the working folder's tree, or "".
func (s Store) latestSession(agent string) string {
	repo, err := gitint.Find(".")
	if err != nil {
		return ""
	}
	newestFirst, _ := s.Sessions(repo)
	for _, ref := range newestFirst {
		if ref.Agent == agent && ref.recorded != "" {
			return ref.ID
		}
	}
	return ""
}
