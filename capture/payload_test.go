package capture

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// prompts holds, for each agent with hooks, the start of a payload that begins a turn. SESSION is a JSON string.
var prompts = map[string]string{
	"claude-code": `{"session_id":SESSION,"hook_event_name":"UserPromptSubmit","prompt":`,
	"codex":       `{"session_id":SESSION,"hook_event_name":"UserPromptSubmit","prompt":`,
	"gemini-cli":  `{"session_id":SESSION,"hook_event_name":"BeforeAgent","prompt":`,
	"cursor":      `{"conversation_id":SESSION,"hook_event_name":"beforeSubmitPrompt","prompt":`,
	"copilot":     `{"sessionId":SESSION,"prompt":`,
	"opencode":    `{"session":SESSION,"event":"prompt","text":`,
	"antigravity": `{"conversationId":SESSION,"hookEventName":"PreInvocation","lastUserInput":`,
	"generic":     `{"session":SESSION,"event":"prompt","text":`,
}

// hookedAgent sends one agent's payloads.
type hookedAgent struct {
	stage
	id string
}

func eachHookedAgent(t *testing.T, test func(*testing.T, hookedAgent)) {
	for _, a := range adapters() {
		if a.Hook != nil {
			t.Run(a.ID, func(t *testing.T) { test(t, hookedAgent{newStage(t), a.ID}) })
		}
	}
}

func (a hookedAgent) opening(session string) string {
	return strings.Replace(prompts[a.id], "SESSION", strconv.Quote(session), 1)
}

func (a hookedAgent) send(payload io.Reader) error {
	name := ""
	if a.id == "copilot" {
		name = "userPromptSubmitted"
	}
	_, err := a.store.Hook(a.id, name, payload)
	return err
}

func (a hookedAgent) prompt(session, text string) {
	a.t.Helper()
	if err := a.send(strings.NewReader(a.opening(session) + `"` + text + `"}`)); err != nil {
		a.t.Fatal(err)
	}
}

// events returns what was recorded, without the lines that name sessions.
func (a hookedAgent) events() []string {
	lines := strings.Split(strings.TrimSpace(a.describeAll()), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" || strings.HasPrefix(line, a.id+" ") })
}

func (a hookedAgent) wantGapAfter(payload io.Reader) {
	a.t.Helper()
	a.prompt("s", "Go.")
	err := a.send(payload)
	if got := a.events(); err == nil || len(got) != 2 || got[0] != `prompt "Go."` || !strings.HasPrefix(got[1], `gap "a hook's payload was not read`) {
		a.t.Errorf("got %v, and the record %.200q", err, got)
	}
}

func TestAPayloadWithNoSessionIsAnErrorAndRecordsNothing(t *testing.T) {
	eachHookedAgent(t, func(t *testing.T, a hookedAgent) {
		for _, payload := range []string{"", " \n", "null", "[]", "{}", "42", `"text"`, "\x00\xff\xfe", `{"sess`} {
			if err := a.send(strings.NewReader(payload)); err == nil {
				t.Errorf("%q gave no error", payload)
			}
		}
		if _, err := os.Stat(a.store.Dir); err == nil {
			t.Error("the ledger was written to")
		}
	})
}

func TestACutOffPayloadLeavesAGap(t *testing.T) {
	eachHookedAgent(t, func(_ *testing.T, a hookedAgent) { a.wantGapAfter(strings.NewReader(a.opening("s") + `"Go o`)) })
}

func TestAPayloadAMillionLevelsDeepLeavesAGap(t *testing.T) {
	deep := strings.Repeat("[", 1e6) + strings.Repeat("]", 1e6)
	eachHookedAgent(t, func(_ *testing.T, a hookedAgent) { a.wantGapAfter(strings.NewReader(a.opening("s") + deep + "}")) })
}

// letters is an endless text.
type letters struct{}

func (letters) Read(buffer []byte) (int, error) {
	buffer[0] = 'x'
	for filled := 1; filled < len(buffer); filled *= 2 {
		copy(buffer[filled:], buffer[:filled])
	}
	return len(buffer), nil
}

func TestAnOversizedPayloadIsDrainedAndLeavesAGap(t *testing.T) {
	const size = 200 << 20
	for name, ends := range map[string][2]string{
		"session first": {`{"session_id":"s","hook_event_name":"PostToolUse","tool_response":"`, `"}`},
		"session last":  {`{"tool_response":"`, `","session_id":"s"}`},
	} {
		t.Run(name, func(t *testing.T) {
			a, end := hookedAgent{newStage(t), "claude-code"}, strings.NewReader(ends[1])
			a.wantGapAfter(io.MultiReader(strings.NewReader(ends[0]), io.LimitReader(letters{}, size), end))
			if record := a.describeAll(); !strings.Contains(record, "over 64 MiB") {
				t.Errorf("the gap does not name the limit: %.300s", record)
			}
			if end.Len() > 0 {
				t.Error("the agent would have met a closed pipe")
			}
		})
	}
}

func TestAPayloadThatIsNotUTF8IsRecorded(t *testing.T) {
	eachHookedAgent(t, func(t *testing.T, a hookedAgent) {
		a.prompt("s", "caf\xe9")
		wide := "\xff\xfe" + strings.Join(strings.Split(a.opening("s")+`"wide"}`, ""), "\x00") + "\x00"
		err := errors.Join(a.send(strings.NewReader(wide)), a.send(strings.NewReader("\ufeff"+a.opening("s")+`"marked"}`+"\r\n")))
		if got, want := a.events(), []string{"prompt \"caf\ufffd\"", `prompt "wide"`, `prompt "marked"`}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestASessionIDThatIsAPathStaysInsideTheLedger(t *testing.T) {
	eachHookedAgent(t, func(t *testing.T, a hookedAgent) {
		home := os.Getenv("HOME")
		ids := []string{"../../../escaped", filepath.Join(home, "escaped"), `..\..\escaped`, "..", "a\nb", strings.Repeat("long", 500)}
		for _, id := range ids {
			a.prompt(id, "Go.")
		}
		if got := a.events(); len(slices.DeleteFunc(got, func(line string) bool { return line != `prompt "Go."` })) != len(ids) {
			t.Errorf("got %q", got)
		}
		_ = filepath.WalkDir(filepath.Dir(home), func(path string, entry fs.DirEntry, _ error) error {
			info, _ := entry.Info()
			inLedger := strings.HasPrefix(path, a.store.Dir)
			if strings.Contains(path, "escaped") || strings.HasPrefix(path, home) && path != home && !inLedger {
				t.Errorf("wrote %s", path)
			} else if inLedger && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
				t.Errorf("%s has the mode %v", path, info.Mode())
			}
			return nil
		})
	})
}
