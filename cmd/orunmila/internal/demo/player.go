// Package demo plays a made-up Claude Code session through the real hooks.
package demo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
)

// play makes a repository in the current folder, records the session in the store, and stages its work.
func play(store capture.Store) error {
	dir, err := os.Getwd()
	p := &player{store: store, dir: dir, err: err}
	p.git("init", "-q")
	p.startingFiles()
	p.git("add", "-A")
	p.git("-c", "user.name=Demo", "-c", "user.email=demo@example.com", "commit", "-q", "-m", "Open the shop")
	p.fire(payload{Event: "SessionStart", Source: "startup"})
	p.firstTurn()
	p.secondTurn()
	p.git("add", "-A")
	return p.err
}

// player does nothing more after its first error.
type player struct {
	store    capture.Store
	dir      string
	calls    int
	subagent string
	err      error
}

type fields map[string]string

type payload struct {
	Session  string   `json:"session_id"`
	Dir      string   `json:"cwd"`
	Event    string   `json:"hook_event_name"`
	Subagent string   `json:"agent_id,omitempty"`
	Source   string   `json:"source,omitempty"`
	Prompt   string   `json:"prompt,omitempty"`
	Message  string   `json:"last_assistant_message,omitempty"`
	Tool     string   `json:"tool_name,omitempty"`
	Call     string   `json:"tool_use_id,omitempty"`
	Input    fields   `json:"tool_input,omitempty"`
	Response response `json:"tool_response,omitzero"`
	Error    string   `json:"error,omitempty"`
}

type response struct {
	Stdout   string `json:"stdout,omitempty"`
	Type     string `json:"type,omitempty"`
	Original string `json:"originalFile,omitempty"`
	File     fields `json:"file,omitempty"`
	Subagent string `json:"agentId,omitempty"`
}

func (p *player) do(work func() error) {
	if p.err == nil {
		p.err = work()
	}
}

func (p *player) git(args ...string) {
	p.do(func() error {
		git := exec.Command("git", args...)
		// The first commit must lie before the session, and git keeps whole seconds.
		git.Env = append(os.Environ(), "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z")
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git: %w %s", err, output)
		}
		return nil
	})
}

// put changes a file with no word to the hooks.
func (p *player) put(name, content string) {
	p.do(func() error { return os.MkdirAll(filepath.Dir(name), 0o700) })
	p.do(func() error { return os.WriteFile(name, []byte(content), 0o600) })
}

func (p *player) content(name string) string {
	data, _ := os.ReadFile(name) // a new file has none
	return string(data)
}

func (p *player) fire(message payload) {
	p.do(func() error {
		message.Session, message.Dir, message.Subagent = "demo", p.dir, p.subagent
		data, err := json.Marshal(message)
		if err == nil {
			_, err = p.store.Hook("claude-code", "", bytes.NewReader(data))
		}
		return err
	})
}

// begin announces a call, and returns the payload that will end it well.
func (p *player) begin(tool string, input fields) payload {
	p.calls++
	call := payload{Event: "PreToolUse", Tool: tool, Call: fmt.Sprint("call-", p.calls), Input: input}
	p.fire(call)
	call.Event = "PostToolUse"
	return call
}

func (p *player) ask(text string) { p.fire(payload{Event: "UserPromptSubmit", Prompt: text}) }

func (p *player) say(text string) { p.fire(payload{Event: "Stop", Message: text}) }

func (p *player) read(names ...string) {
	for _, name := range names {
		call := p.begin("Read", fields{"file_path": name})
		call.Response.File = fields{"content": p.content(name)}
		p.fire(call)
	}
}

func (p *player) fetch(url string) { p.fire(p.begin("WebFetch", fields{"url": url})) }

func (p *player) write(name, content string) {
	call := p.begin("Write", fields{"file_path": name, "content": content})
	if call.Response.Original = p.content(name); call.Response.Original == "" {
		call.Response.Type = "create"
	}
	p.put(name, content)
	p.fire(call)
}

func (p *player) edit(name, old, replacement string) {
	p.write(name, strings.Replace(p.content(name), old, replacement, 1))
}

// run only reports a command: the demo starts no program but git.
func (p *player) run(command string, exit int, output string) {
	call := p.begin("Bash", fields{"command": command})
	if exit == 0 {
		call.Response.Stdout = output
	} else {
		call.Event, call.Error = "PostToolUseFailure", fmt.Sprintf("Exit code %d\n%s", exit, output)
	}
	p.fire(call)
}

func (p *player) delegate(id, task string, work func()) {
	call := p.begin("Agent", fields{"subagent_type": "general-purpose", "description": task})
	p.subagent = id
	work()
	p.subagent, call.Response.Subagent = "", id
	p.fire(call)
}
