package opencode

import (
	"cmp"
	"io"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

var tools = adapter.Tools{
	{Names: "bash", Kind: event.Command, Text: "command", Dir: "workdir"},
	{Names: "read glob grep list lsp", Kind: event.Read, Target: "filePath path", Text: "pattern"},
	{Names: "write", Kind: event.Write, Target: "filePath", Content: "content"},
	{Names: "edit multiedit", Kind: event.Write, Target: "filePath", Old: "oldString", New: "newString", Edits: "edits"},
	{Names: "apply_patch patch", Kind: event.Write, Patch: "patchText"},
	{Names: "webfetch websearch codesearch", Kind: event.Network, Target: "url", Text: "query"},
	{Names: "task", Kind: event.Delegate, Text: "description"},
	{Names: "todowrite todoread question skill invalid plan_enter plan_exit"},
}

// part is a piece of a message. It has one shape in the plugin, in an export and in the headless stream.
type part struct {
	Type, Text, Tool, SessionID, CallID, Reason string
	Synthetic                                   bool
	Tokens                                      struct {
		Input, Output, Reasoning int
		Cache                    struct{ Read, Write int }
	}
	State struct {
		Status, Output, Error string
		Input                 adapter.Fields
		Time                  struct{ Start, End int64 }
		Metadata              struct {
			// Exit is null after a timeout.
			Exit      *int
			Exists    *bool
			SessionID string
			FileDiff  struct{ File, Patch string }
		}
	}
}

func (p part) events() []event.Event {
	if p.Type == "text" && !p.Synthetic {
		return adapter.Message(p.Text)
	} else if p.Type != "tool" {
		return nil
	}
	// the model's provider picks the id, and may repeat it
	call := tools.Call(event.Provisional(p.SessionID+p.CallID), p.Tool, p.State.Input)
	events := call.Ended(p.outcome(call))
	for i := range events {
		events[i].DurationMS = int(max(0, p.State.Time.End-p.State.Time.Start))
		if existed := p.State.Metadata.Exists; existed != nil && !*existed && len(events[i].Changes) == 1 {
			events[i].Changes[0].Op = diff.Added
		}
	}
	return events
}

func (p part) outcome(call adapter.Call) adapter.Outcome {
	state, meta := p.State, p.State.Metadata
	switch {
	case state.Status == "error" && strings.Contains(state.Error, "aborted"):
		return adapter.Outcome{Status: event.CutOff, Output: state.Error}
	case state.Status == "error" && call.Kind() == event.Command: // one that ran is completed, whatever its exit code
		return adapter.Outcome{Status: event.Denied, Output: state.Error}
	case state.Status == "error":
		return adapter.Outcome{Status: event.Failed, Output: state.Error}
	case state.Status != "completed":
		return adapter.Outcome{Status: event.Started}
	case call.Kind() == event.Command && meta.Exit != nil:
		return adapter.Exited(*meta.Exit, state.Output)
	case call.Kind() == event.Command && strings.Contains(state.Output, "<shell_metadata>"):
		return adapter.Outcome{Status: event.CutOff, Output: state.Output}
	case call.Kind() == event.Command:
		return adapter.Outcome{Status: event.Unknown, Output: state.Output}
	}
	end := adapter.Outcome{Status: event.OK, Output: state.Output, Target: meta.SessionID}
	if hunks := adapter.Hunks(meta.FileDiff.Patch); len(hunks) > 0 {
		end.Changes = []diff.File{{Path: meta.FileDiff.File, Op: diff.Modified, Hunks: hunks}}
	}
	return end
}

type info struct {
	ID, Directory, Role, ModelID string
	// Summary is true for what the model wrote to compact the conversation.
	Summary bool
	Time    struct{ Created int64 }
}

// row is a whole export, or a line of `opencode run --format json`.
type row struct {
	Info     info
	Messages []struct {
		Info  info
		Parts []part
	}
	SessionID string
	Timestamp int64
	Part      part
}

func readTranscript(text io.Reader, _ string) (event.Session, error) {
	log := adapter.Log{Harmless: "step- reasoning patch snapshot file agent retry compaction"}
	err := adapter.Rows(text, &log, func(r *row) {
		log.ID, log.Root = cmp.Or(log.ID, r.Info.ID, r.SessionID), r.Info.Directory
		if r.Part.Type != "" {
			log.At = adapter.Millis(r.Timestamp)
			if last := len(log.Events) - 1; last < 0 || log.Events[last].Kind == event.TurnEnd {
				log.Ask("") // the stream holds no prompt
			}
			answered(&log, r.Part)
		}
		for _, message := range r.Messages {
			log.At, log.Model = adapter.Millis(message.Info.Time.Created), message.Info.ModelID
			var typed []string
			for _, p := range message.Parts {
				if message.Info.Role == "assistant" && !message.Info.Summary {
					answered(&log, p)
				} else if message.Info.Role == "user" && p.Type == "text" && !p.Synthetic {
					typed = append(typed, p.Text)
				}
			}
			if typed != nil {
				log.Ask(unquoted(strings.Join(typed, "\n")))
			}
		}
	})
	return log.Done(), err
}

func answered(log *adapter.Log, p part) {
	switch tokens := p.Tokens; p.Type {
	case "text", "tool":
		log.Add(p.events()...)
	case "step-finish":
		if log.Spend(tokens.Input+tokens.Cache.Read+tokens.Cache.Write, tokens.Output+tokens.Reasoning); p.Reason == "stop" {
			log.EndTurn()
		}
	default:
		log.Skip(p.Type)
	}
}
