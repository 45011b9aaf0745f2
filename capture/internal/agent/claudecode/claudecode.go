// Package claudecode reads Claude Code's hooks, transcripts and headless output.
package claudecode

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
)

// Adapter returns the description of Claude Code.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "claude-code",
		Sees:   "prompts, messages, edits, commands with exit codes, subagents",
		Misses: "what an MCP tool does beyond the work tree",
		Tried:  "run for real, 2.1.358",
		Found: func(place adapter.Place) bool {
			return adapter.Exists(configDir(place), filepath.Join(place.Root, ".claude"))
		},
		Configure: configure,
		Hook:      readHook,
		Obstacles: obstacles,
		Reply:     adapter.Verdict("block"),
		Shell: func() (string, bool) {
			return os.Getenv("CLAUDE_CODE_SESSION_ID"), os.Getenv("CLAUDECODE") != ""
		},
		Transcripts: transcripts,
		Recognises:  recognises,
		Read:        readTranscript,
	}
}

func configDir(place adapter.Place) string {
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(place.Home, ".claude"))
}

func configure(place adapter.Place, command string) settings.Edit {
	// Exit 2 would block the agent, and a teammate without the binary should see no error. PowerShell 5.1 has no ||.
	hooks := `"hooks": [{"type": "command", "command": ` + settings.Quote(command+"; exit 0") + `, "timeout": 30}]`
	// Reads and edits need no scan beforehand, so they are spared one process each.
	entries := settings.Entries("hooks", `{"matcher": "Bash|PowerShell|Agent|Task|mcp__.*", `+hooks+`}`, "PreToolUse")
	otherEvents := []string{"PostToolUse", "PostToolUseFailure", "SessionStart", "UserPromptSubmit", "Stop", "StopFailure", "Interrupt"}
	entries = append(entries, settings.Entries("hooks", "{"+hooks+"}", otherEvents...)...)
	return settings.JSON(filepath.Join(place.Either(".claude", configDir(place)), "settings.json"), " hook claude-code", entries)
}

func obstacles(place adapter.Place, _ string) []adapter.Obstacle {
	project := filepath.Join(place.Root, ".claude")
	files := []string{filepath.Join(project, "settings.local.json"), filepath.Join(project, "settings.json"),
		filepath.Join(configDir(place), "settings.json")}
	for _, file := range files {
		var chosen struct{ DisableAllHooks *bool }
		if settings.Read(file, &chosen); chosen.DisableAllHooks == nil {
			continue
		}
		if *chosen.DisableAllHooks {
			return []adapter.Obstacle{{What: "all hooks are switched off", Fix: "remove disableAllHooks from " + file}}
		}
		break
	}
	return nil
}

// transcripts over-approximates: folder names are lossy, and sessions may start in a subfolder.
func transcripts(place adapter.Place) (found []adapter.Transcript) {
	const longestFolder = 200
	prefix := adapter.Slug(place.Root)
	projects := filepath.Join(configDir(place), "projects")
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		isNearby := slices.ContainsFunc(place.Nearby, func(dir string) bool { return adapter.Slug(dir) == folder.Name() })
		if !isNearby && !strings.HasPrefix(folder.Name(), prefix[:min(len(prefix), longestFolder)]) {
			continue
		}
		files, _ := os.ReadDir(filepath.Join(projects, folder.Name()))
		for _, file := range files {
			if id, ok := strings.CutSuffix(file.Name(), ".jsonl"); ok && !strings.HasPrefix(id, "agent-") {
				found = append(found, adapter.Transcript{Session: id, Path: filepath.Join(projects, folder.Name(), file.Name())})
			}
		}
	}
	return found
}

func recognises(head []byte) bool {
	ownKeys := []string{`"parentUuid"`, `"leafUuid"`, `"parent_tool_use_id"`, `"claude_code_version"`, `"file-history-snapshot"`,
		`"queue-operation"`}
	for _, key := range ownKeys {
		if bytes.Contains(head, []byte(key)) {
			return true
		}
	}
	has := func(key string) bool { return bytes.Contains(head, []byte(key)) }
	return has(`"message"`) && has(`"role"`) && has(`"sessionId"`)
}
