// Package continuecli reads the session files of Continue's command-line agent.
package continuecli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

const pathKeys = "filepath file_path dirpath path"

var tools = adapter.Tools{
	{Names: "Bash run_terminal_command", Kind: event.Command, Text: "command"},
	{Names: "Read List Search Diff read_file ls grep_search file_glob_search view_diff", Kind: event.Read, Target: pathKeys,
		Text: "pattern query"},
	{Names: "Write create_new_file", Kind: event.Write, Target: pathKeys, Content: "content contents"},
	{Names: "Edit MultiEdit multi_edit single_find_and_replace edit_existing_file", Kind: event.Write, Target: pathKeys,
		Old: "old_string", New: "new_string", Edits: "edits"},
	{Names: "Fetch fetch_url_content search_web", Kind: event.Network, Target: "url", Text: "query"},
	{Names: "Subagent", Kind: event.Delegate, Text: "description prompt"},
	{Names: "Checklist AskQuestion Exit Skills"},
}

// Adapter returns the description of Continue.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "continue",
		Sees:   "prompts, messages, edits, commands and their output, from its session files",
		Misses: "most exit codes; the turn in progress, so its own commits; times",
		Tried:  "run for real, 1.5.47",
		Advice: "Continue fires no hooks. `orunmila check` and the git hooks read its session files, which it saves when a turn ends.",
		Found:  func(place adapter.Place) bool { return adapter.Exists(filepath.Dir(sessionsDir(place))) },
		Transcripts: func(place adapter.Place) []adapter.Transcript {
			return place.Select(adapter.Find(sessionsDir(place), "*-*.json"), 4<<10, func(_ string, head []byte) adapter.Origin {
				first := adapter.Leading(head)
				return adapter.Origin{Session: first.String("sessionId"), Dir: folder(first.String("workspaceDirectory"))}
			})
		},
		Recognises: func(head []byte) bool { return adapter.Leading(head).Has("sessionId", "history") },
		Read:       readSession,
	}
}

func sessionsDir(place adapter.Place) string {
	return filepath.Join(cmp.Or(os.Getenv("CONTINUE_GLOBAL_DIR"), filepath.Join(place.Home, ".continue")), "sessions")
}

func folder(workspace string) string { return strings.TrimPrefix(workspace, "file://") }

type session struct {
	SessionID, WorkspaceDirectory string
	History                       []struct {
		Message struct {
			Role      string
			Content   adapter.Words
			ToolCalls []struct{}
			Usage     struct {
				Model  string
				Input  int `json:"prompt_tokens"`
				Output int `json:"completion_tokens"`
			}
		}
		// ConversationSummary marks what stands in for the turns that compaction removed.
		ConversationSummary string
		ToolCallStates      []callState
	}
}

type callState struct {
	ToolCallID, Status string
	ToolCall           struct{ Function struct{ Name string } }
	ParsedArgs         adapter.Fields
	Output             []struct{ Content string }
}

func readSession(text io.Reader, _ string) (event.Session, error) {
	log := adapter.Log{Harmless: "system thinking tool"}
	err := adapter.Rows(text, &log, func(s *session) {
		log.ID, log.Root = s.SessionID, folder(s.WorkspaceDirectory)
		for _, item := range s.History {
			switch message := item.Message; {
			case item.ConversationSummary != "":
				log.Partial = log.Partial || len(log.Events) == 0
			case message.Role == "user":
				log.Ask(message.Content.String())
			case message.Role == "assistant":
				log.Model = message.Usage.Model
				log.Spend(message.Usage.Input, message.Usage.Output)
				log.Say(message.Content.String())
			default:
				log.Skip(message.Role)
			}
			if len(item.Message.ToolCalls) > len(item.ToolCallStates) {
				log.Add(adapter.Unknown("toolCalls")...)
			}
			for _, state := range item.ToolCallStates {
				log.Add(state.events()...)
			}
		}
		log.EndTurn()
	})
	return log.Done(), err
}

func (s callState) events() []event.Event {
	call, text := tools.Call(event.Provisional(s.ToolCallID), s.ToolCall.Function.Name, s.ParsedArgs), ""
	for _, output := range s.Output {
		text += output.Content
	}
	end := adapter.Outcome{Status: event.OK, Output: text}
	switch {
	case s.Status == "canceled":
		end.Status = event.Denied
	case s.Status == "errored":
		end = failure(text)
	case s.Status != "done":
		end.Status = event.Started
	case call.Kind() == event.Command: // a failing command is "done" too, unless it wrote to standard error
		end = adapter.Outcome{Status: event.Unknown, Output: strings.Replace(text, "\nStderr: ", "\n", 1)}
	case strings.HasPrefix(text, "Successfully created"):
		end.Changes = []diff.File{diff.Compare(s.ParsedArgs.String(pathKeys), diff.Added, nil, []byte(s.ParsedArgs.String("content")))}
	case call.Kind() == event.Write && len(adapter.Hunks(text)) > 0:
		end.Changes = []diff.File{{Path: s.ParsedArgs.String(pathKeys), Op: diff.Modified, Hunks: adapter.Hunks(text)}}
	}
	return call.Ended(end)
}

func failure(text string) adapter.Outcome {
	_, rest, _ := strings.Cut(text, "Error (exit code ")
	code, stderr, _ := strings.Cut(rest, "): ")
	if exit, err := strconv.Atoi(code); err == nil {
		return adapter.Outcome{Status: event.Failed, Exit: exit, Output: stderr, Clipped: true} // its standard output is dropped
	}
	return adapter.Outcome{Status: event.Failed, Output: text}
}
