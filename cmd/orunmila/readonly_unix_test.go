//go:build unix

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// home is a folder with the program, a repository and a ledger, all of them an ordinary user's: root could write anywhere.
type home struct {
	*testing.T
	dir string
	// coverage stays writable, for the counters of a program that was built with -cover.
	coverage string
	user     *syscall.Credential
}

func newHome(t *testing.T) home {
	dir, err := os.MkdirTemp("", "home") // the folders above t.TempDir are closed to other users
	if err != nil {
		t.Fatal(err)
	}
	coverage, err := os.MkdirTemp("", "coverage")
	if err != nil {
		t.Fatal(err)
	}
	h := home{T: t, dir: dir, coverage: coverage}
	t.Cleanup(func() { h.setModes(0o700); _, _ = os.RemoveAll(dir), os.RemoveAll(coverage) })
	if os.Geteuid() == 0 {
		const nobody = 65534
		h.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		err = errors.Join(os.Chown(dir, nobody, nobody), os.Chown(coverage, nobody, nobody))
	}
	self, unknown := os.Executable()
	program, unreadable := os.ReadFile(self)
	if err = errors.Join(err, unknown, unreadable, os.WriteFile(filepath.Join(dir, "orunmila"), program, 0o755)); err != nil {
		t.Fatal(err)
	}
	return h
}

func (h home) setModes(mode fs.FileMode) {
	_ = filepath.WalkDir(h.dir, func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Base(path) != "orunmila" {
			_ = os.Chmod(path, mode)
		}
		return nil
	})
}

func (h home) want(script, output string) {
	h.Helper()
	cmd := exec.Command("sh", "-c", script+`; echo "exit $?"`)
	cmd.Dir, cmd.SysProcAttr = h.dir, &syscall.SysProcAttr{Credential: h.user}
	cmd.Env = []string{"HOME=" + h.dir, "PATH=" + h.dir + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0",
		"GOCOVERDIR=" + h.coverage}
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains("^"+string(out), output) {
		h.Errorf("%s gave %v:\n%s\nwant %q", script, err, out, output)
	}
}

func TestAReadOnlyHome(t *testing.T) {
	hook := func(fields string) string {
		return fmt.Sprintf(`cd shop && echo '{"session_id":"s",%s}' | orunmila hook claude-code`, fields)
	}
	h := newHome(t)
	h.want("git init -q shop", "exit 0")
	h.want(hook(`"hook_event_name":"SessionStart","source":"startup"`), "^exit 0")
	h.want(hook(`"hook_event_name":"UserPromptSubmit","prompt":"Run the tests."`), "^exit 0")
	h.want(hook(`"hook_event_name":"Stop","last_assistant_message":"All tests pass."`), "exit 0")
	h.setModes(0o500)
	h.want(hook(`"hook_event_name":"UserPromptSubmit","prompt":"Again."`), "^exit 0")
	h.want("cd shop && orunmila check", "phantom_verification")
	h.want("orunmila verify", "^Whole")
	h.want("orunmila query", "agent-turn")
	h.want("echo {} | orunmila record --agent cron", "permission denied\nexit 2")
}
