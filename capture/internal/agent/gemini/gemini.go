// Package gemini reads Gemini CLI's hooks, chat files and headless output.
package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Adapter returns the description of Gemini CLI.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "gemini-cli",
		Sees:   "prompts, messages, edits, commands with exit codes, subagents",
		Misses: "the end of a background command that it never asks about",
		Tried:  "run for real, 0.72.0",
		Advice: "Gemini CLI runs a project's hooks only in a trusted folder, and only when started at its top. Its commits" +
			" skip git hooks, so they are judged before the call.",
		Found: func(place adapter.Place) bool { // Antigravity shares the folder, but not these
			userSettings := filepath.Join(home(place), "settings.json")
			return adapter.Exists(userSettings, filepath.Join(home(place), "tmp"), filepath.Join(place.Root, ".gemini"))
		},
		Configure:     configure,
		Obstacles:     obstacles,
		Hook:          readHook,
		Reply:         adapter.Verdict("deny"),
		SkipsGitHooks: true,
		Shell:         func() (string, bool) { return "", os.Getenv("GEMINI_CLI") != "" },
		Transcripts:   transcripts,
		Recognises: func(head []byte) bool {
			first := adapter.Leading(head)
			return first.Has("sessionId", "projectHash") || first.String("type") == "init" && first.Has("session_id", "timestamp")
		},
		Read: readTranscript,
	}
}

func home(place adapter.Place) string {
	return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), place.Home), ".gemini")
}

func configure(place adapter.Place, command string) settings.Edit {
	hooks := func(whenMissing string) string {
		line := settings.Quote(orEcho(command, whenMissing))
		return `"hooks": [{"name": "orunmila", "type": "command", "command": ` + line + `, "timeout": 30000}]`
	}
	const unchecked = "orunmila did not start. This session is not recorded and its commits are not checked."
	entries := slices.Concat(
		settings.Entries("hooks", `{"matcher": "run_shell_command|mcp_.*", `+hooks("{}")+`}`, "BeforeTool"),
		settings.Entries("hooks", "{"+hooks("{}")+"}", "AfterTool", "BeforeAgent", "AfterAgent"),
		settings.Entries("hooks", "{"+hooks(unchecked)+"}", "SessionStart"))
	return settings.JSON(filepath.Join(place.Either(".gemini", home(place)), "settings.json"), " hook gemini-cli", entries)
}

// orEcho prints text in place of a failure, whose own words would block the tool or be shown at every call.
// The line serves bash and PowerShell 5.1: bash stops at the #, and PowerShell takes all from \' to #' for one idle argument.
func orEcho(command, text string) string {
	return command + ` \' 2>/dev/null || echo ` + text + ` #'; if (!$?) { '` + text + `' }; exit 0`
}

func obstacles(place adapter.Place, _ string) []adapter.Obstacle {
	var chosen struct {
		HooksConfig struct{ Enabled *bool }
		Security    struct{ FolderTrust struct{ Enabled *bool } }
	}
	settings.Read(filepath.Join(home(place), "settings.json"), &chosen)
	settings.Read(filepath.Join(place.Root, ".gemini", "settings.json"), &chosen)
	off := func(enabled *bool) bool { return enabled != nil && !*enabled }
	switch {
	case off(chosen.HooksConfig.Enabled):
		return []adapter.Obstacle{{What: "all hooks are switched off", Fix: "remove hooksConfig.enabled from its settings.json"}}
	case place.Global || off(chosen.Security.FolderTrust.Enabled) || os.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" || trusted(place):
		return nil
	}
	return adapter.Untrusted("start `gemini` here and trust the folder")
}

func trusted(place adapter.Place) bool {
	var rules map[string]string
	settings.Read(filepath.Join(home(place), "trustedFolders.json"), &rules)
	nearest, verdict := "", false
	for dir, rule := range rules {
		covered := dir
		if rule == "TRUST_PARENT" {
			covered = filepath.Dir(dir)
		}
		if len(dir) > len(nearest) && event.Inside(place.Root, covered) {
			nearest, verdict = dir, rule != "DO_NOT_TRUST"
		}
	}
	return verdict
}

func transcripts(place adapter.Place) (found []adapter.Transcript) {
	var registry struct{ Projects map[string]string }
	settings.Read(filepath.Join(home(place), "projects.json"), &registry)
	folders := map[string]string{event.HashOf([]byte(place.Root)): place.Root} // as older clients named it
	for dir, folder := range registry.Projects {
		if place.Holds(dir) {
			folders[folder] = dir
		}
	}
	for folder, dir := range folders {
		files := adapter.Find(filepath.Join(home(place), "tmp", folder, "chats"), "session-*.json*")
		found = append(found, place.Select(files, 512, func(_ string, head []byte) adapter.Origin {
			return adapter.Origin{Session: adapter.Leading(head).String("sessionId"), Dir: dir}
		})...)
	}
	return found
}
