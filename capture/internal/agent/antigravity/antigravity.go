// Package antigravity reads the hooks and transcripts of Google Antigravity's app, editor and command-line agent.
package antigravity

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Adapter returns the description of Antigravity.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "antigravity",
		Sees:   "edits and commands; prompts, messages, output and exit codes from its transcript",
		Misses: "subagents; the closing message at a turn's end, where the transcript lags",
		Tried:  "transcripts read from real files; hooks built from documents",
		Found: func(place adapter.Place) bool {
			return adapter.Exists(append(dataDirs(place), filepath.Join(place.Root, ".agents", "hooks.json"))...)
		},
		Configure: configure,
		Hook:      readHook,
		Reply: func(text string, sendBack bool) []byte {
			if !sendBack {
				return nil
			}
			return adapter.Verdict("continue")(text, true)
		},
		NeedsTranscript: true,
		Shell:           func() (string, bool) { return "", os.Getenv("ANTIGRAVITY_AGENT") != "" },
		Transcripts:     transcripts,
		Recognises:      func(head []byte) bool { return adapter.Leading(head).Has("step_index", "type") },
		Read:            readTranscript,
	}
}

func dataDirs(place adapter.Place) []string {
	base := filepath.Join(place.Home, ".gemini", "antigravity")
	return []string{base, base + "-cli", base + "-ide"}
}

// configure leaves out PreToolUse, where anything but an approval denies the call.
func configure(place adapter.Place, command string) settings.Edit {
	handler := func(name string) string {
		return `{"type": "command", "command": ` + settings.Quote(command+" "+name+" || echo {}") + `, "timeout": 30}`
	}
	entries := settings.Entries("orunmila", `{"matcher": "*", "hooks": [`+handler("PostToolUse")+`]}`, "PostToolUse")
	for _, name := range []string{"SessionStart", "PreInvocation", "Stop"} {
		entries = append(entries, settings.Entries("orunmila", handler(name), name)...)
	}
	dir := place.Either(".agents", filepath.Join(place.Home, ".gemini", "config"))
	return settings.JSON(filepath.Join(dir, "hooks.json"), " hook antigravity", entries)
}

// transcripts goes by the first folder or file that a call names: a transcript does not say where it was made.
func transcripts(place adapter.Place) (found []adapter.Transcript) {
	for _, dir := range dataDirs(place) {
		files := adapter.Find(filepath.Join(dir, "brain"), "*/.system_generated/logs/transcript.jsonl")
		found = append(found, place.Select(files, 64<<10, func(path string, head []byte) adapter.Origin {
			return adapter.Origin{Session: conversation(path), Dir: firstPlace(head)}
		})...)
	}
	for i := range found {
		found[i].Path = fullest(found[i].Path)
	}
	return found
}

// fullest prefers the sibling file whose outputs are not cut.
func fullest(path string) string {
	full := filepath.Join(filepath.Dir(path), "transcript_full.jsonl")
	if filepath.Base(path) == "transcript.jsonl" && adapter.Exists(full) {
		return full
	}
	return path
}

func conversation(path string) string {
	if generated := filepath.Dir(filepath.Dir(path)); filepath.Base(generated) == ".system_generated" {
		return filepath.Base(filepath.Dir(generated))
	}
	return ""
}

type payload struct {
	ConversationID, HookEventName, TranscriptPath string
	Cwd, ModelName, LastUserInput, Error          string
	WorkspacePaths                                []string
	ToolCall                                      toolCall
	StepIdx, InvocationNum, ExecutionNum          int
	FullyIdle                                     *bool
}

func readHook(data []byte, name string) (adapter.Delivery, error) {
	var p payload
	err := adapter.Decode(data, &p)
	delivery := adapter.Delivery{}
	if name = cmp.Or(name, p.HookEventName); name != "PreToolUse" { // there, {} denies the call
		delivery.Quiet = "{}"
	}
	if err != nil || p.ConversationID == "" {
		return delivery, cmp.Or(err, adapter.Lacks("conversationId"))
	}
	log, transcript := adapter.Log{Model: p.ModelName}, fullest(p.TranscriptPath)
	switch {
	case name == "PreInvocation" && p.InvocationNum == 0 && p.LastUserInput != "": // without it, the transcript has the prompt
		log.Ask(adapter.Between(p.LastUserInput, "USER_REQUEST"))
	case name == "PostToolUse" && p.ToolCall.Name != "":
		end := adapter.Outcome{Status: event.Unknown} // an empty error does not prove a pass
		call := p.ToolCall.at(p.StepIdx)
		if p.Error != "" {
			end = adapter.Outcome{Status: event.Failed}
		} else if call.Kind() != event.Command {
			end.Status = event.OK
		}
		log.Add(call.Ended(end)...)
	case name == "Stop":
		log.Add(adapter.Closing(adapter.LastWords(adapter.Recent(transcript, readTranscript)))...)
	}
	delivery.Session, delivery.Transcript, delivery.Events = p.ConversationID, transcript, log.Events
	delivery.Dir, delivery.Fresh = cmp.Or(cmp.Or(p.WorkspacePaths...), p.Cwd), name == "SessionStart"
	delivery.SentBack = p.ExecutionNum > 0 || p.FullyIdle != nil && !*p.FullyIdle
	return delivery, nil
}
