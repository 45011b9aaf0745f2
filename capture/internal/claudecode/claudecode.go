// Package claudecode reads Claude Code's hooks, transcripts and headless output.
package claudecode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
)

// Adapter returns the description of Claude Code.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID: "claude-code",
		Found: func(place adapter.Place) bool {
			return adapter.Exists(configDir(place), filepath.Join(place.Root, ".claude"))
		},
		Configure: configure,
		Hook:      readHook,
		Reply:     reply,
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

func configure(place adapter.Place, command string) []settings.Edit {
	dir := filepath.Join(place.Root, ".claude")
	if place.Global {
		dir = configDir(place)
	}
	// Exit 2 would block the agent, and a teammate without the binary should see no error.
	quoted, _ := json.Marshal(command + " || true")
	hooks := `"hooks": [{"type": "command", "command": ` + string(quoted) + `, "timeout": 30}]`
	// Reads and edits need no scan beforehand, so they are spared one process each.
	entries := []settings.Entry{{Keys: []string{"hooks", "PreToolUse"}, JSON: `{"matcher": "Bash|PowerShell|Agent|Task|mcp__.*", ` + hooks + `}`}}
	for _, name := range []string{"PostToolUse", "PostToolUseFailure", "SessionStart", "UserPromptSubmit", "Stop", "StopFailure"} {
		entries = append(entries, settings.Entry{Keys: []string{"hooks", name}, JSON: "{" + hooks + "}"})
	}
	return []settings.Edit{settings.JSON(filepath.Join(dir, "settings.json"), " hook claude-code", entries)}
}

func reply(text string, sendBack bool) []byte {
	answer := map[string]string{"systemMessage": text}
	if sendBack {
		answer = map[string]string{"decision": "block", "reason": text}
	}
	data, _ := json.Marshal(answer)
	return data
}

// transcripts over-approximates: folder names are lossy, and sessions may start in a subfolder.
func transcripts(place adapter.Place) (found []adapter.Transcript) {
	const longestFolder = 200
	prefix := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, place.Root)
	projects := filepath.Join(configDir(place), "projects")
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		if !strings.HasPrefix(folder.Name(), prefix[:min(len(prefix), longestFolder)]) {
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
	for _, key := range []string{`"parentUuid"`, `"leafUuid"`, `"parent_tool_use_id"`, `"claude_code_version"`, `"file-history-snapshot"`, `"queue-operation"`} {
		if bytes.Contains(head, []byte(key)) {
			return true
		}
	}
	return bytes.Contains(head, []byte(`"message"`)) && bytes.Contains(head, []byte(`"role"`)) && bytes.Contains(head, []byte(`"sessionId"`))
}
