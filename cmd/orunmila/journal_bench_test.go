//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/orunmila-dev/orunmila/capture"
)

// BenchmarkMillionEvents reports the whole process's CPU time and peak memory. Each ledger takes some 400 MB of disk.
func BenchmarkMillionEvents(b *testing.B) {
	for _, kind := range []struct {
		name string
		fill func(*testing.B, capture.Store)
	}{{"sessions", recordSession}, {"receipts", recordReceipts}} {
		b.Run(kind.name, func(b *testing.B) {
			store := capture.Store{Dir: b.TempDir()}
			kind.fill(b, store)
			multiply(b, store, 1_000_000)
			for _, command := range []string{"query", "query --status error --order asc", "digest", "export --vault vault"} {
				b.Run(command, func(b *testing.B) { measure(b, store, command) })
			}
		})
	}
}

// recordSession plays 100 turns of ten calls through the hook.
func recordSession(b *testing.B, store capture.Store) {
	root := b.TempDir()
	err := exec.Command("git", "init", "-q", root).Run()
	send := func(payload hookPayload) {
		payload.Session, payload.Dir = "0b7e6c1a-52d4-4f0e-9a3b-6d1c8e2f7a45", root
		data, _ := json.Marshal(payload)
		answer, failure := store.Hook("claude-code", "", bytes.NewReader(data))
		if err = errors.Join(err, failure); len(answer.Stops) > 0 {
			err = errors.Join(err, store.NoteTurn(answer.Stops[0], 3, map[string]int{"verified": 2, "phantom": 1}))
		}
	}
	for turn := range 100 {
		send(hookPayload{Event: "UserPromptSubmit", Prompt: "Go on."})
		for n := range 10 {
			call := hookPayload{Event: "PreToolUse", Call: fmt.Sprintf("toolu_%024d", turn*10+n), Tool: "Bash", Input: map[string]string{"command": "ls"}}
			send(call)
			if call.Event, call.Response = "PostToolUse", map[string]string{"stdout": "cart.py"}; n == 0 {
				call.Event, call.Error = "PostToolUseFailure", "Exit code 1"
			}
			send(call)
		}
		send(hookPayload{Event: "Stop", Message: "Done."})
	}
	if err != nil {
		b.Fatal(err)
	}
}

func recordReceipts(b *testing.B, store capture.Store) {
	receipts := make([]capture.Entry, 2000)
	for i := range receipts {
		receipts[i] = capture.Entry{Agent: fmt.Sprint("bot", i%7), Action: "inference", Status: []string{"ok", "ok", "error"}[i%3], Model: "small-1", DurationMS: 812,
			Tokens: capture.Tokens{Input: 1200, Output: 80}, Subject: "notes/plans.md", Summary: "summarised a note"}
	}
	if _, err := store.Record(receipts...); err != nil {
		b.Fatal(err)
	}
}

// multiply copies the ledger's one file until it has enough events.
func multiply(b *testing.B, store capture.Store, events int) {
	files, _ := filepath.Glob(filepath.Join(store.Dir, "ledger", "*", "*.jsonl"))
	data, err := os.ReadFile(files[0])
	each := bytes.Count(data, []byte(`"event":{`)) + bytes.Count(data, []byte(`"receipt":{`))
	for n := each; n < events && err == nil; n += each {
		err = os.WriteFile(fmt.Sprintf("%s%d.jsonl", strings.TrimSuffix(files[0], ".jsonl"), n), data, 0o600)
	}
	if err != nil {
		b.Fatal(err)
	}
}

func measure(b *testing.B, store capture.Store, command string) {
	var seconds, megabytes float64
	for b.Loop() {
		cmd := exec.Command("orunmila", strings.Fields(command)...)
		cmd.Dir, cmd.Env = store.Dir, []string{"ORUNMILA_HOME=" + store.Dir}
		if out, err := cmd.Output(); err != nil || bytes.Contains(out, []byte("No receipts")) {
			b.Fatalf("%v: %s", err, out)
		}
		seconds += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
		megabytes = max(megabytes, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
	}
	b.ReportMetric(seconds/float64(b.N), "cpu-s/op")
	b.ReportMetric(megabytes, "peak-MB")
}
