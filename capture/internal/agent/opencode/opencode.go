// Package opencode reads what our plugin sends from OpenCode, its exported sessions and its headless output.
package opencode

import (
	"cmp"
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
	"github.com/orunmila-dev/orunmila/internal/event"
)

//go:embed plugin.js
var plugin string

// Adapter returns the description of OpenCode.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "opencode",
		Sees:   "prompts, messages, edits, commands with exit codes, subagents",
		Misses: "sessions from before install, unless exported; an export lacks subagents",
		Tried:  "run for real, 1.19.5",
		Found: func(place adapter.Place) bool {
			return adapter.Exists(configDir(place), filepath.Join(place.Root, ".opencode"), filepath.Join(place.Root, "opencode.json"))
		},
		Configure: func(place adapter.Place, command string) settings.Edit {
			file := filepath.Join(place.Either(".opencode", configDir(place)), "plugins", "orunmila.js")
			return settings.File(file, " hook opencode", strings.Replace(plugin, "COMMAND", settings.Quote(command), 1))
		},
		Hook:  readHook,
		Reply: adapter.Verdict("block"),
		Shell: func() (string, bool) { return os.Getenv("ORUNMILA_OPENCODE_SESSION"), os.Getenv("OPENCODE") != "" },
		Recognises: func(head []byte) bool {
			first := adapter.Leading(head)
			return first.Has("info", "messages") || first.Has("type", "sessionID", "part")
		},
		Read: readTranscript,
	}
}

func configDir(place adapter.Place) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(place.Home, ".config")), "opencode")
}

// payload is what plugin.js sends.
type payload struct {
	Event, Session, Subagent, Directory, Text, Model string
	SentBack                                         bool
	Part                                             part
}

func readHook(data []byte, _ string) (adapter.Delivery, error) {
	var p payload
	if err := adapter.Decode(data, &p); err != nil {
		return adapter.Delivery{}, err
	}
	if p.Session == "" || p.Event == "" {
		return adapter.Delivery{}, adapter.Lacks("session or event")
	}
	log := adapter.Log{Subagent: p.Subagent}
	switch p.Event {
	case "prompt":
		log.Ask(unquoted(p.Text))
	case "part":
		log.Add(p.Part.events()...)
	case "idle":
		log.Add(event.Event{Kind: event.TurnEnd})
	}
	for i := range log.Events {
		log.Events[i].Model, log.Events[i].Contained = p.Model, log.Events[i].Kind == event.Delegate // a subagent's calls are sent too
	}
	return adapter.Delivery{Session: p.Session, Dir: p.Directory, Events: log.Events, Fresh: p.Event == "start", SentBack: p.SentBack}, nil
}

// unquoted takes off the quotes that `opencode run` puts around a prompt.
func unquoted(prompt string) string {
	if len(prompt) > 2 && prompt[0] == '"' && prompt[len(prompt)-1] == '"' {
		return strings.ReplaceAll(prompt[1:len(prompt)-1], `\"`, `"`)
	}
	return prompt
}
