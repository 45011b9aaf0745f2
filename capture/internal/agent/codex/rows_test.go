package codex

import (
	"testing"

	"github.com/orunmila-dev/orunmila/internal/event"
)

func TestOnlyAStatedExitCodeEndsACommand(t *testing.T) {
	for shown, want := range map[string]event.Status{
		`{"output": "ok", "exit_code": 0}`:                      event.OK,
		`{"output": "no", "metadata": {"exit_code": 2}}`:        event.Failed,
		`{"output": "", "exit_code": null, "session_id": 41}`:   event.Background,
		`{"output": "ok", "exit_code": "unknown"}`:              event.Unknown,
		"Wall time: 1s\nProcess exited with code 1\nOutput:\nx": event.Failed,
		"Wall time: 1s\nOutput:\nProcess exited with code 0\n":  event.Unknown,
		"Exit code: 0\nOutput:\nprinted by the command itself":  event.Unknown,
	} {
		if got := shownResult(shown).Status; got != want {
			t.Errorf("%q: got %s, want %s", shown, got, want)
		}
	}
}
