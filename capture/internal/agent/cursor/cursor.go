// Package cursor reads the hooks and transcripts of Cursor's editor and command-line agent.
package cursor

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/settings"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
)

const pathKeys = "file_path path filePath"

var tools = adapter.Tools{
	{Names: "Shell", Kind: event.Command, Text: "command", Dir: "cwd working_directory"},
	{Names: "Read ReadFile Grep rg Glob LS SemanticSearch ReadLints", Kind: event.Read, Target: pathKeys, Text: "pattern"},
	{Names: "Write", Kind: event.Write, Target: pathKeys, Content: "content contents"},
	{Names: "StrReplace afterFileEdit", Kind: event.Write, Target: pathKeys, Old: "old_string", New: "new_string", Edits: "edits"},
	{Names: "ApplyPatch", Kind: event.Write, Patch: "patch input"},
	{Names: "Delete", Kind: event.Write, Target: pathKeys, Op: diff.Deleted},
	{Names: "WebFetch WebSearch", Kind: event.Network, Target: "url", Text: "query search_term"},
	{Names: "Task", Kind: event.Delegate, Text: "description prompt"},
	{Names: "CallMcpTool", Kind: event.Tool, Server: "server", Callee: "toolName"},
	{Names: "TodoWrite AskQuestion CreatePlan SwitchMode GetMcpTools SetActiveBranch"},
}

// Adapter returns the description of Cursor.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		ID:     "cursor",
		Sees:   "prompts, messages, edits, commands and whether they failed",
		Misses: "subagents; without hooks, every result",
		Tried:  "transcripts read from real files; hooks built from documents",
		Advice: "Cursor runs a project's hooks only in a trusted workspace.",
		Found: func(place adapter.Place) bool {
			return adapter.Exists(home(place), filepath.Join(place.Root, ".cursor"))
		},
		Configure: func(place adapter.Place, command string) settings.Edit {
			// No gate is among these: one that gets no answer blocks the call. One unknown name would void the whole file.
			// Cursor puts a pipe before the command on Windows and a here-document after it elsewhere, so it must stand alone.
			entries := settings.Entries("hooks", `{"command": `+settings.Quote(command)+`, "timeout": 30}`,
				"sessionStart", "beforeSubmitPrompt", "postToolUse", "postToolUseFailure", "afterFileEdit", "afterAgentResponse",
				"stop", "sessionEnd")
			file := filepath.Join(place.Either(".cursor", home(place)), "hooks.json")
			return settings.JSON(file, " hook cursor", entries).StartingFrom("{\n  \"version\": 1\n}\n")
		},
		Hook: readHook,
		Reply: func(text string, sendBack bool) []byte {
			if !sendBack {
				return nil
			}
			return []byte(`{"followup_message":` + settings.Quote(text) + "}")
		},
		Quiet:       "{}",
		Shell:       func() (string, bool) { return "", os.Getenv("CURSOR_AGENT") != "" },
		Transcripts: transcripts,
		Recognises: func(head []byte) bool {
			first := adapter.Leading(head)
			return first.Has("role", "message") && !first.Has("type")
		},
		Read: readTranscript,
	}
}

func home(place adapter.Place) string { return filepath.Join(place.Home, ".cursor") }

// transcripts takes only the work tree's own folders, since a transcript does not say where it was made.
func transcripts(place adapter.Place) (found []adapter.Transcript) {
	for _, project := range adapter.Find(filepath.Join(home(place), "projects"), "*") {
		if !standsFor(project, place.Root) {
			continue
		}
		dir := filepath.Join(project, "agent-transcripts")
		for _, path := range append(adapter.Find(dir, "*.jsonl"), adapter.Find(dir, "*/*.jsonl")...) {
			found = append(found, adapter.Transcript{Session: strings.TrimSuffix(filepath.Base(path), ".jsonl"), Path: path})
		}
	}
	return found
}

// standsFor goes by the path that a project's folder records, and only then by its name, which is lossy and may be cut short.
func standsFor(project, root string) bool {
	trusted := adapter.FileEnd(filepath.Join(project, ".workspace-trusted"))
	if workspace := adapter.FirstString([]byte(trusted), "workspacePath"); workspace != "" {
		resolved, _ := filepath.EvalSymlinks(native(workspace))
		return event.Relative(resolved, "", root) == "."
	}
	words := func(path string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(adapter.Slug(path)), func(r rune) bool { return r == '-' }), "-")
	}
	name := words(filepath.Base(project))
	return name == words(root) || name == words(strings.ReplaceAll(root, ".", ""))
}
