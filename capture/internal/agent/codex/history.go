package codex

import (
	"strings"
	"time"
)

// history finds the rows that a fork copied from its parent, or that an import made of another agent's conversation.
type history struct {
	copying, importing bool
	previous           time.Time
}

// markInherited marks the events that a row added, from first on, if the row is not this thread's own.
func (r *reader) markInherited(row *row, first int) {
	const longestPause = time.Second // a copy is written in one go
	p, h := &row.Payload, &r.history
	paused := !h.previous.IsZero() && r.At.Sub(h.previous) > longestPause
	h.previous = r.At
	switch {
	case row.Type == "session_meta":
		h.copying = h.copying || p.ID != r.ID && r.Partial && r.ownHistory == 0
	case p.Type == "task_started" && madeSince(p.TurnID, r.ID), paused:
		h.copying = false
	}
	if row.Type == "turn_context" {
		h.importing = false
	}
	if last := len(r.Events) - 1; last >= first && r.Events[last].CallID == "" && isImported(r.Events[last].Text) {
		if !h.importing {
			first = 0
		}
		h.importing, r.Partial = true, true
	}
	for i := first; i < len(r.Events) && (h.copying || h.importing); i++ {
		r.Events[i].Inherited = true
	}
}

// madeSince compares two ids of UUID version 7, which begin with the time.
func madeSince(id, other string) bool {
	const timeDigits = len("0190a1b2-c3d4-")
	timed := func(id string) bool { return len(id) > timeDigits && id[timeDigits] == '7' }
	return timed(id) && timed(other) && id[:timeDigits] >= other[:timeDigits]
}

func isImported(message string) bool {
	return strings.HasPrefix(message, "[external_agent_tool_") || strings.Contains(message, "\n[external_agent_tool_")
}
