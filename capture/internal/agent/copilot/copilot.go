// Package copilot reads GitHub Copilot CLI's hooks and session logs.
package copilot

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Adapter returns the description of Copilot CLI.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "copilot",
		Sees:   "prompts, edits, commands with exit codes, subagents; messages from its transcript",
		Misses: "the end of a very long output",
		Tried:  "run for real, 1.0.102",
		Advice: "Copilot runs a project's hooks only in a trusted folder, and with -p skips them without a word.",
		Found: func(place adapter.Place) bool {
			return adapter.Exists(home(place), filepath.Join(place.Root, ".github", "hooks"))
		},
		Configure: configure,
		Obstacles: obstacles,
		Hook:      readHook,
		Reply: func(text string, sendBack bool) []byte {
			if !sendBack {
				return []byte(`{"type":"progress","message":` + settings.Quote(text) + "}\n")
			}
			return adapter.Verdict("block")(text, true)
		},
		NeedsTranscript: true,
		Shell: func() (string, bool) {
			return os.Getenv("COPILOT_AGENT_SESSION_ID"), os.Getenv("COPILOT_CLI") != ""
		},
		Transcripts: func(place adapter.Place) []adapter.Transcript {
			transcripts := adapter.Find(filepath.Join(home(place), "session-state"), "*/events.jsonl")
			return place.Select(transcripts, 4<<10, func(path string, head []byte) adapter.Origin {
				return adapter.Origin{Session: filepath.Base(filepath.Dir(path)), Dir: adapter.FirstString(head, "cwd")}
			})
		},
		Recognises: func(head []byte) bool {
			first := adapter.Leading(head)
			return first.Has("data") && strings.HasPrefix(first.String("type"), "session.")
		},
		Read: readTranscript,
	}
}

func home(place adapter.Place) string {
	return cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(place.Home, ".copilot"))
}

// configure puts the event in the arguments, since a payload does not name it.
func configure(place adapter.Place, command string) settings.Edit {
	var entries []settings.Entry
	for _, name := range []string{"sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure", "agentStop"} {
		line := command + " " + name
		bash, powershell := settings.Quote(line+" || true"), settings.Quote("& "+line+"; exit 0")
		hook := `{"type": "command", "bash": ` + bash + `, "powershell": ` + powershell + `}`
		entries = append(entries, settings.Entries("hooks", hook, name)...)
	}
	file := filepath.Join(place.Either(".github", home(place)), "hooks", "orunmila.json")
	return settings.JSON(file, " hook copilot", entries).StartingFrom("{\n  \"version\": 1\n}\n")
}

func obstacles(place adapter.Place, _ string) []adapter.Obstacle {
	var config struct{ TrustedFolders []string }
	settings.Read(filepath.Join(home(place), "config.json"), &config)
	holdsRoot := func(dir string) bool { return event.Inside(place.Root, dir) }
	if place.Global || slices.ContainsFunc(config.TrustedFolders, holdsRoot) {
		return nil
	}
	return adapter.Untrusted("start `copilot` here and have it remember the folder as trusted")
}
