package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// makeRepo is `repo DIR`: it enters DIR, installs orunmila, and commits what is there.
func makeRepo(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o755))
	ts.Check(ts.Chdir(args[0]))
	ts.Check(ts.Exec("sh", "-c", "git init -q && orunmila install --agent claude-code && git add -A && git commit -q -m Start"))
}

// grab is `grab NAME stdout|stderr REGEXP`: it puts the first group into a variable.
func grab(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[2]).FindStringSubmatch(ts.ReadFile(args[1]))
	if match == nil {
		ts.Fatalf("no match for %q in %s", args[2], args[1])
	}
	ts.Setenv(args[0], match[1])
}

// wantStatus is `status CODE PROGRAM [ARG]...`.
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	code, ended := 0, new(exec.ExitError)
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &ended) {
		code = ended.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit status %d, want %s", code, args[0])
	}
}

type hookPayload struct {
	Session  string            `json:"session_id"`
	Dir      string            `json:"cwd"`
	Event    string            `json:"hook_event_name"`
	Source   string            `json:"source,omitempty"`
	Prompt   string            `json:"prompt,omitempty"`
	Tool     string            `json:"tool_name,omitempty"`
	Call     string            `json:"tool_use_id,omitempty"`
	Input    map[string]string `json:"tool_input,omitempty"`
	Response map[string]string `json:"tool_response,omitempty"`
	Error    string            `json:"error,omitempty"`
	Message  string            `json:"last_assistant_message,omitempty"`
	SentBack bool              `json:"stop_hook_active,omitempty"`
}

// playAgent stands in for Claude Code in session $SESSION. In its texts, \n is a new line.
//
//	agent prompt TEXT
//	agent write PATH TEXT
//	agent propose PATH TEXT          starts a write that a person declines
//	agent shell COMMAND              really runs it, as the agent's shell would; "! agent shell" expects a failure
//	agent ran COMMAND EXIT OUTPUT    only reports it
//	agent say TEXT [again]           ends the turn; the hook's answer is in stdout
func playAgent(ts *testscript.TestScript, negated bool, args []string) {
	text := func(i int) string { return strings.ReplaceAll(args[i], `\n`, "\n") }
	calls, _ := strconv.Atoi(ts.Getenv("CALLS"))
	ts.Setenv("CALLS", strconv.Itoa(calls+1))
	call := hookPayload{Call: fmt.Sprint("call", calls), Tool: "Bash", Event: "PreToolUse", Input: map[string]string{"command": args[1]}}
	switch args[0] {
	case "prompt":
		if started := "STARTED_" + ts.Getenv("SESSION"); ts.Getenv(started) == "" {
			ts.Setenv(started, "1")
			fire(ts, hookPayload{Event: "SessionStart", Source: "startup"})
		}
		fire(ts, hookPayload{Event: "UserPromptSubmit", Prompt: text(1)})
	case "say":
		fmt.Fprint(ts.Stdout(), fire(ts, hookPayload{Event: "Stop", Message: text(1), SentBack: len(args) > 2}))
	case "write":
		path := ts.MkAbs(args[1])
		call.Event, call.Tool, call.Input, call.Response = "PostToolUse", "Write", map[string]string{"file_path": path, "content": text(2)}, map[string]string{"type": "create"}
		if before, err := os.ReadFile(path); err == nil {
			call.Response = map[string]string{"type": "update", "originalFile": string(before)}
		}
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
		ts.Check(os.WriteFile(path, []byte(text(2)), 0o644))
		fire(ts, call)
	case "propose":
		call.Tool, call.Input = "Write", map[string]string{"file_path": ts.MkAbs(args[1]), "content": text(2)}
		fire(ts, call)
	case "ran":
		fire(ts, call)
		finishCommand(ts, call, args[2], text(3))
	case "shell":
		fire(ts, call)
		cmd := scriptCommand(ts, "sh", "-c", args[1])
		cmd.Env = append(cmd.Env, "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID="+ts.Getenv("SESSION"))
		output, err := cmd.CombinedOutput()
		finishCommand(ts, call, strconv.Itoa(cmd.ProcessState.ExitCode()), string(output))
		if fmt.Fprint(ts.Stdout(), string(output)); (err != nil) != negated {
			ts.Fatalf("the command ended with %v:\n%s", err, output)
		}
	default:
		ts.Fatalf("unknown step %q", args[0])
	}
}

func finishCommand(ts *testscript.TestScript, call hookPayload, exit, output string) {
	if exit == "0" {
		call.Event, call.Response = "PostToolUse", map[string]string{"stdout": output}
	} else {
		call.Event, call.Error = "PostToolUseFailure", "Exit code "+exit+"\n"+output
	}
	fire(ts, call)
}

func fire(ts *testscript.TestScript, payload hookPayload) string {
	payload.Session, payload.Dir = cmp.Or(ts.Getenv("SESSION"), "s1"), ts.MkAbs(".")
	data, err := json.Marshal(payload)
	ts.Check(err)
	cmd := scriptCommand(ts, "sh", "-c", "orunmila hook claude-code")
	cmd.Stdin = strings.NewReader(string(data))
	answer, err := cmd.CombinedOutput()
	if err != nil || len(answer) > 0 && payload.Event != "Stop" {
		ts.Fatalf("the %s hook ended with %v: %s", payload.Event, err, answer)
	}
	return string(answer)
}

func scriptCommand(ts *testscript.TestScript, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = ts.MkAbs(".")
	for _, name := range []string{"PATH", "HOME", "GIT_CONFIG_NOSYSTEM", "GORACE", "GOCOVERDIR", "ORUNMILA_HOME"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	return cmd
}
