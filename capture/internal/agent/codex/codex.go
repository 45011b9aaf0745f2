// Package codex reads Codex's hooks, rollout files and headless output.
package codex

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
	"github.com/orunmila-dev/orunmila/internal/event"
)

const hookTimeout = "30"

var hookEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"}

var tools = adapter.Tools{
	{Names: "Bash exec_command shell_command shell", Kind: event.Command, Text: "cmd command", Dir: "workdir"},
	{Names: "apply_patch", Kind: event.Write, Patch: "input patch command cmd"},
	{Names: "view_image", Kind: event.Read, Target: "path"},
	{Names: "web_search", Kind: event.Network, Text: "query"},
	{Names: "spawn_agent", Kind: event.Delegate, Text: "task_name message"},
	{Names: "update_plan request_user_input tool_search wait write_stdin wait_agent close_agent resume_agent list_agents" +
		" send_input send_message followup_task interrupt_agent"},
}

// Adapter returns the description of Codex.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "codex",
		Sees:   "prompts, messages, patches, commands, subagents; exit codes from its transcript",
		Misses: "exit codes that a script did not print, in transcripts of older clients",
		Tried:  "run for real, 0.177.3",
		Advice: "Codex runs no hook until you have reviewed it. Start `codex` here, trust the folder, and accept" +
			" orunmila's hooks when it asks.",
		Found: func(place adapter.Place) bool {
			return adapter.Exists(home(place), filepath.Join(place.Root, ".codex"))
		},
		Configure: func(place adapter.Place, command string) settings.Edit {
			group := `{"hooks": [{"type": "command", "command": ` + settings.Quote(guarded(command, "linux")) +
				`, "commandWindows": ` + settings.Quote(guarded(command, "windows")) + `, "timeout": ` + hookTimeout + `}]}`
			return settings.JSON(hooksFile(place), " hook codex", settings.Entries("hooks", group, hookEvents...))
		},
		Obstacles:       obstacles,
		Hook:            readHook,
		Reply:           adapter.Verdict("block"),
		NeedsTranscript: true,
		Shell: func() (string, bool) {
			session := cmp.Or(os.Getenv("CODEX_SESSION_ID"), os.Getenv("CODEX_THREAD_ID"))
			return session, session != ""
		},
		Transcripts: transcripts,
		Recognises: func(head []byte) bool {
			first := adapter.Leading(head)
			return first.Has("type", "payload") || first.String("type") == "thread.started"
		},
		Read: readTranscript,
	}
}

func home(place adapter.Place) string {
	return cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(place.Home, ".codex"))
}

func hooksFile(place adapter.Place) string {
	return filepath.Join(place.Either(".codex", home(place)), "hooks.json")
}

// guarded keeps a crash from replacing a tool's result, which exit 2 would do.
func guarded(command, system string) string {
	if system == "windows" {
		return command + " ; exit 0" // for PowerShell; cmd takes these words for arguments, which do no harm
	}
	return command + " || true"
}

func transcripts(place adapter.Place) []adapter.Transcript {
	files := append(adapter.Find(filepath.Join(home(place), "sessions"), "*/*/*/rollout-*.jsonl"),
		adapter.Find(filepath.Join(home(place), "archived_sessions"), "rollout-*.jsonl")...)
	return place.Select(files, 4<<10, func(_ string, head []byte) adapter.Origin {
		meta, _, _ := bytes.Cut(head, []byte{'\n'})
		if bytes.Contains(meta, []byte(`{"subagent":`)) { // read with its parent
			return adapter.Origin{}
		}
		return adapter.Origin{Session: adapter.FirstString(meta, "id"), Dir: adapter.FirstString(meta, "cwd")}
	})
}

// newCall knows that Codex takes a shell command which holds a patch for that patch.
func newCall(id, name string, args adapter.Fields) adapter.Call {
	call := tools.Call(id, strings.TrimPrefix(name, "collaboration"), args)
	if opening, _, isPatch := strings.Cut(args.String("cmd command"), "*** Begin Patch"); isPatch && call.Kind() == event.Command &&
		strings.Contains(opening, "apply_patch") && strings.Count(opening, "\n") <= 1 {
		return tools.Call(id, "apply_patch", args)
	}
	return call
}

// request returns a prompt without the open files and tabs that the editor extension puts before it.
func request(prompt string) string {
	if _, typed, found := strings.Cut(prompt, "## My request for Codex:"); found {
		return typed
	}
	return prompt
}
