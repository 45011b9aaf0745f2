package capture

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/internal/event"
)

func TestWhatATranscriptSaysOfItsTurns(t *testing.T) {
	codex := func(second, kind, payload string) string {
		return `{"timestamp":"2026-01-05T10:00:` + second + `Z","type":"` + kind + `","payload":{` + payload + "}}\n"
	}
	said := func(second, who, text string) string {
		return codex(second, "event_msg", `"type":"`+who+`_message","message":"`+text+`"`)
	}
	claude := func(role, rest string) string {
		return `{"parentUuid":null,"sessionId":"s","cwd":"/shop","type":"` + role + `",` + rest + "}\n"
	}
	pi := func(minute, kind, rest string) string {
		return `{"type":"` + kind + `","id":"i","timestamp":"2026-01-05T10:` + minute + `:00Z",` + rest + "}\n"
	}
	piSaid := func(minute, role, text string) string {
		return pi(minute, "message", `"message":{"role":"`+role+`","content":"`+text+`"}`)
	}
	fork := codex("00", "session_meta", `"id":"01900000-0002-7000","cwd":"/shop","forked_from_id":"p"`) + codex("00", "session_meta", `"id":"p"`) +
		codex("00", "event_msg", `"type":"task_started","turn_id":"01900000-0001-7000"`) + said("00", "user", "old") + said("00", "agent", "was")
	shown := func(role, text string) string {
		return codex("00", "response_item", `"type":"message","role":"`+role+`","content":[{"text":"`+text+`"}]`)
	}
	unknown := func(rowType string) string { return `a transcript row of type "` + rowType + `" was not read` }
	start := codex("00", "session_meta", `"id":"s"`)
	for name, c := range map[string]struct{ rows, want string }{
		"no event rows": {start + shown("user", "<app_context>x</app_context>") + shown("user", "go") + shown("assistant", "is"),
			"go is"},
		"both kinds": {start + shown("user", "go") + said("00", "user", "go") + shown("assistant", "is") + said("00", "agent", "is"),
			"go is"},
		"new rows, Codex": {start + said("00", "user", "go") + codex("01", "weather", "") +
			codex("01", "response_item", `"type":"robot_call"`),
			"go " + unknown("robot_call")},
		"new rows, Claude Code": {
			claude("user", `"message":{"content":"go"}`) + claude("weather", `"text":"a \"command\": no"`) +
				claude("robot", `"command":"make"`) + claude("system", `"hookInfos":[{"command":"true"}]`),
			"go " + unknown("robot"),
		},
		"a result of no call, Copilot": {
			`{"type":"session.start","data":{}}` + "\n" + `{"type":"user.message","data":{"content":"go"}}` + "\n" +
				`{"type":"tool.execution_complete"}`,
			"go " + unknown("tool.execution_complete"),
		},
		"an answer in Copilot's autopilot": {
			`{"type":"session.start","data":{}}` + "\n" + `{"type":"session.task_complete","data":{"summary":"done"}}`, "done",
		},
		"a new part, OpenCode": {`{"type":"x","sessionID":"s","part":{"type":"shell"}}`, unknown("shell")},
		"a call with no state, Continue": {
			`{"sessionId":"s","history":[{"message":{"role":"assistant","content":"on it","toolCalls":[{}]}}]}`,
			"on it " + unknown("toolCalls"),
		},
		"a fork that is prompted later": {fork + said("09", "user", "new") + said("10", "agent", "is"), "partial (old) (was) new is"},
		"a fork that starts at once": {
			fork + codex("00", "event_msg", `"type":"task_started","turn_id":"01900000-0003-7000"`) + said("00", "user", "new"),
			"partial (old) (was) new",
		},
		"an import": {
			codex("00", "session_meta", `"id":"i","cwd":"/shop"`) + said("00", "user", "old") + said("00", "agent", "[external_agent_tool_result]") +
				said("00", "agent", "was") + codex("09", "turn_context", "") + said("09", "user", "new"),
			"partial (old) ([external_agent_tool_result]) (was) new",
		},
		"a fork of Pi's": {
			pi("05", "session", `"cwd":"/shop","parentSession":"p.jsonl"`) + piSaid("01", "user", "old") + piSaid("02", "assistant", "was") +
				piSaid("06", "user", "new") + piSaid("07", "assistant", "is"),
			"partial (old) (was) new is",
		},
		"Pi's summaries, and words that look like another client's": {
			pi("00", "session", `"cwd":"/shop"`) + piSaid("01", "user", "go") + pi("02", "compaction", `"summary":"so far"`) +
				pi("03", "custom", `"data":{"parentUuid":"u"}`) + pi("04", "branch_summary", `"summary":"left"`),
			"go +so far +left",
		},
		"Pi's stream of a resumed session": {
			pi("00", "session", `"cwd":"/shop"`) + `{"type":"message_end","message":{"role":"user","content":"go","timestamp":1800000000000}}`,
			"partial go",
		},
		"only words": {
			`{"role":"user","message":{"content":[{"type":"text","text":"go"}]}}` + "\n" +
				`{"role":"assistant","message":{"content":[{"type":"text","text":"done"}]}}`,
			"go the transcript holds only words, and no tool calls done",
		},
		"a plan and a notice": {
			claude("user", `"message":{"content":"go"}`) +
				claude("assistant", `"message":{"content":[{"type":"tool_use","id":"c","name":"ExitPlanMode","input":{"plan":"Round the tax"}}]}`) +
				claude("user", `"message":{"content":"<agent-message>hi</agent-message>"}`),
			"go +Round the tax automatic <agent-message>hi</agent-message>",
		},
	} {
		path := filepath.Join(t.TempDir(), "session.jsonl")
		if err := os.WriteFile(path, []byte(c.rows), 0o600); err != nil {
			t.Fatal(err)
		}
		session, err := ReadTranscript(path, "")
		if got := wordsOf(session); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

// wordsOf puts inherited words in brackets, and a plus before notes.
func wordsOf(session event.Session) string {
	var words []string
	if session.Partial {
		words = append(words, "partial")
	}
	for _, e := range session.Events {
		switch {
		case e.Text == "":
		case e.Inherited:
			words = append(words, "("+e.Text+")")
		case e.Automatic:
			words = append(words, "automatic", e.Text)
		default:
			words = append(words, e.Text)
		}
		for _, note := range e.Notes {
			words = append(words, "+"+note)
		}
	}
	return strings.Join(words, " ")
}
