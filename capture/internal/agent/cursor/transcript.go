package cursor

import (
	"io"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/event"
)

type row struct {
	Role, Type string
	Message    struct {
		Content []struct {
			Type, Text, Name string
			Input            adapter.Fields
		}
	}
}

// readTranscript shows what was asked of each tool. The file holds no results, ids or times.
func readTranscript(text io.Reader, _ string) (event.Session, error) {
	log := adapter.Log{Harmless: "thinking"}
	hasCalls := false
	err := adapter.Rows(text, &log, func(r *row) {
		var typed []string
		for _, block := range r.Message.Content {
			switch {
			case r.Role == "user":
				typed = append(typed, block.Text)
			case block.Type == "tool_use":
				call := tools.Call("", block.Name, block.Input)
				hasCalls = true
				log.NotePlan(call)
				log.Add(call.Ended(adapter.Outcome{Status: event.Unknown})...)
			case block.Type == "text":
				log.Say(strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(block.Text), "[REDACTED]")))
			default:
				log.Skip(block.Type)
			}
		}
		switch {
		case r.Role == "user":
			log.Ask(adapter.Between(strings.Join(typed, "\n"), "user_query"))
		case r.Type == "turn_ended":
			log.EndTurn()
		case r.Role == "":
			log.Skip(r.Type)
		}
	})
	if !hasCalls {
		log.Events = withGaps(log.Events)
	}
	return log.Done(), err
}

// withGaps puts a gap into each turn, since some versions write only the words.
func withGaps(events []event.Event) (marked []event.Event) {
	for i, e := range events {
		if e.Kind == event.Message && (i == 0 || events[i-1].Kind != event.Message) {
			marked = append(marked, event.Event{Kind: event.Gap, Text: adapter.OnlyWords})
		}
		marked = append(marked, e)
	}
	return marked
}
