package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestAgentScripts(t *testing.T) {
	params := scriptParams("testdata/agents")
	params.Cmds["payload"] = sendPayload
	params.Cmds["documented"] = saveDocumented
	for _, tool := range []string{"node", "jq", "make"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "" {
			t.Errorf("%s is not installed", tool)
		}
	}
	testscript.Run(t, params)
}

// sendPayload is `payload 'ID [EVENT]' JSON`. The hook must succeed and write no error; its answer is in stdout.
func sendPayload(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.Getenv("WORK")+"/payload", []byte(strings.ReplaceAll(args[1], "$PWD", ts.MkAbs("."))), 0o600))
	ts.Check(ts.Exec("sh", "-c", "orunmila hook "+args[0]+` <"$WORK/payload"`))
	if complaint := ts.ReadFile("stderr"); complaint != "" {
		ts.Fatalf("the hook wrote %q", complaint)
	}
}

// saveDocumented is `documented WORDS FILE`: it saves the shell example in docs/agents.md that holds the words.
func saveDocumented(ts *testscript.TestScript, _ bool, args []string) {
	page, err := os.ReadFile("../../docs/agents.md")
	ts.Check(err)
	for _, rest := range strings.Split(string(page), "```sh\n")[1:] {
		if example, _, _ := strings.Cut(rest, "```"); strings.Contains(example, args[0]) {
			ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(example), 0o600))
			return
		}
	}
	ts.Fatalf("no example holds %q", args[0])
}
