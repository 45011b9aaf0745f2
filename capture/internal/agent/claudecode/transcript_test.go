package claudecode

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/capture/internal/treetest"
	"github.com/orunmila-dev/orunmila/internal/event"
)

func lines(rows ...string) string { return strings.Join(rows, "\n") + "\n" }

func userRow(text string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":%q}}`, text)
}

func assistantRow(text string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"text","text":%q}]}}`, text)
}

func toolUse(id, tool, input string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, id, tool, input)
}

// toolResultRow takes more fields for the block, such as isError.
func toolResultRow(id, shown, more string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%q%s}]}}`, id, shown, more)
}

const isError = `,"is_error":true`

// with adds fields to a row.
func with(fields, row string) string { return "{" + fields + "," + row[1:] }

func atSecond(second int, row string) string {
	return with(fmt.Sprintf(`"timestamp":"2026-03-01T09:00:%02dZ"`, second), row)
}

// eventsOf reads a transcript and puts its events on one line.
func eventsOf(text, path string) string {
	session, err := readTranscript(strings.NewReader(text), path)
	if err != nil {
		return "error: " + err.Error()
	}
	var described []string
	for _, e := range session.Events {
		words := []string{string(e.Kind), string(e.Status), e.Text, e.Target, treetest.Describe(e.Changes)}
		for _, extra := range []struct {
			applies bool
			text    string
		}{{e.Exit != 0, fmt.Sprint("exit ", e.Exit)}, {e.Subagent != "", "by " + e.Subagent}, {e.Clipped, "clipped"}, {e.Output != "", "=> " + e.Output}} {
			if extra.applies {
				words = append(words, extra.text)
			}
		}
		described = append(described, strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " "))
	}
	return strings.Join(described, " | ")
}

type reading struct {
	rows []string
	want string
}

func checkReadings(t *testing.T, readings map[string]reading) {
	t.Helper()
	for name, c := range readings {
		if got := eventsOf(lines(c.rows...), ""); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestOnlyWhatTheUserTypedIsAPrompt(t *testing.T) {
	const slash = "<command-message>fix</command-message><command-name>/fix</command-name><command-args>cart</command-args>"
	checkReadings(t, map[string]reading{
		"the client's rows": {[]string{with(`"isMeta":true`, userRow("Caveat")), userRow("<bash-input>ls</bash-input>"), userRow("[Request interrupted by user]"),
			`{"type":"assistant","message":{"model":"<synthetic>","content":"API Error"}}`}, ""},
		"a command for the model":  {[]string{userRow(slash), with(`"isMeta":true`, userRow("Fix it")), assistantRow("Fixed")}, "prompt /fix cart | message Fixed"},
		"words after a command":    {[]string{userRow(slash + " and docs"), assistantRow("Fixed")}, "prompt /fix cart and docs | message Fixed"},
		"a command for the client": {[]string{userRow(slash), userRow("<local-command-stdout>ok"), userRow("Go"), assistantRow("Done")}, "prompt Go | message Done"},
		"typed during a turn":      {[]string{`{"type":"attachment","attachment":{"type":"queued_command","prompt":"And docs"}}`}, "prompt And docs"},
		"a picture alone":          {[]string{`{"type":"user","message":{"content":[{"type":"image"}]}}`}, "prompt"},
		"sent back by a hook":      {[]string{assistantRow("Done"), userRow("Stop hook feedback: no"), assistantRow("Sorry")}, "message Done | turn_end | message Sorry"},
		"thoughts are not said":    {[]string{`{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"Tests pass"}]}}`}, ""},
	})
}

func TestResumesAndForks(t *testing.T) {
	first := []string{with(`"uuid":"u1","sessionId":"old","cwd":"/shop"`, userRow("One")), with(`"uuid":"u2","sessionId":"old"`, assistantRow("Done"))}
	summary, next := with(`"isCompactSummary":true`, userRow("All tests passed")), with(`"uuid":"u3","sessionId":"new","cwd":"/shop/web"`, userRow("Two"))
	for name, c := range map[string]struct {
		rows    []string
		events  int
		partial bool
	}{
		"a fork":                  {append(slices.Clone(first), next), 3, false},
		"rows written twice":      {slices.Concat(first, first, []string{next}), 3, false},
		"compacted in the middle": {append(slices.Clone(first), summary, next), 3, false},
		"begun from a summary":    {[]string{with(`"cwd":"/shop"`, summary), next}, 1, true},
	} {
		session, err := readTranscript(strings.NewReader(lines(c.rows...)), "")
		if err != nil || len(session.Events) != c.events || session.Partial != c.partial || session.ID != "new" || session.Root != "/shop" {
			t.Errorf("%s: got %+v, %v", name, session, err)
		}
	}
}

func TestUsageCountsOnceForAMessageAndUnknownRowsAreCounted(t *testing.T) {
	const row = `{"type":"assistant","message":{"id":"m1","usage":{"input_tokens":1,"cache_read_input_tokens":20,"output_tokens":5},"content":"Part"}}`
	session, err := readTranscript(strings.NewReader(lines(row, row, `{"type":"novel"}`)), "")
	if e := session.Events; err != nil || e[0].InputTokens != 21 || e[0].OutputTokens != 5 || e[1].InputTokens != 0 || session.Skipped["novel"] != 1 {
		t.Errorf("got %+v, %v", session, err)
	}
}

func TestUsageCountsOnceWhenASubagentSpeaksInBetween(t *testing.T) {
	said := func(id string) string {
		return `{"type":"assistant","message":{"id":"` + id + `","usage":{"output_tokens":5},"content":"Part"}}`
	}
	session, err := readTranscript(strings.NewReader(lines(said("m1"), with(`"agentId":"a1"`, said("m2")), said("m1"), said("m3"))), "")
	var counted []int
	for _, e := range session.Events {
		counted = append(counted, e.OutputTokens)
	}
	if err != nil || !slices.Equal(counted, []int{5, 5, 0, 5}) {
		t.Errorf("got %v, %v", counted, err)
	}
}

func TestRowsThatAreWrappedOrRepeated(t *testing.T) {
	call := with(`"uuid":"u1"`, toolUse("c1", "Bash", `{"command":"make"}`))
	result := `{"uuid":"u2","type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":"built"}]}}`
	checkReadings(t, map[string]reading{
		"a call written twice": {[]string{call, result, call, result}, "command ok make => built"},
		"a subagent's bare words": {[]string{`{"type":"progress","data":{"agentId":"a1","message":{"type":"assistant","message":{"content":"Found it"}}}}`},
			"message Found it by a1"},
	})
}

// besideTranscript writes files into a transcript's own folder, and returns the transcript's path.
func besideTranscript(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, "s1", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "s1.jsonl")
}

func TestSubagentsFilesJoinByTime(t *testing.T) {
	path := besideTranscript(t, map[string]string{
		"subagents/agent-b.meta.json": `{"toolUseId":"c1"}`,
		"subagents/agent-b.jsonl": lines(atSecond(2, userRow("The brief")), atSecond(3, toolUse("c2", "Bash", `{"command":"make"}`)),
			atSecond(5, toolResultRow("c2", "Exit code 2\nboom", isError))),
		"subagents/agent-a.jsonl":           "\ufeff" + lines(atSecond(4, assistantRow("Looked"))),
		"subagents/agent-folder.jsonl/file": "",
	})
	main := lines(atSecond(1, toolUse("c1", "Agent", `{"description":"Build"}`)), atSecond(6, toolResultRow("c1", "Built", "")), atSecond(7, assistantRow("Done")))
	const want = "delegate ok subagent: Build b => Built | command failed make exit 2 by b => boom | message Looked by a | message Done"
	if got := eventsOf(main, path); got != want {
		t.Errorf("got %s", got)
	}
	if session, _ := readTranscript(strings.NewReader(main), path); session.Events[0].Kind != event.Delegate || !session.Events[0].Contained {
		t.Errorf("a subagent whose file was read counts as unseen: %+v", session.Events[0])
	}
}

func TestAnUnreadableSubagentFileIsAnError(t *testing.T) {
	path := besideTranscript(t, map[string]string{"subagents/agent-a.jsonl": "garbage\n"})
	if got := eventsOf(shortSession, path); !strings.HasPrefix(got, "error: subagent file agent-a.jsonl: line 1") {
		t.Errorf("got %s", got)
	}
}

func TestLongOutputIsReadOnlyFromBesideTheTranscript(t *testing.T) {
	path := besideTranscript(t, map[string]string{"tool-results/out.txt": "start end", "other.txt": "private"})
	for saved, want := range map[string]string{"/elsewhere/out.txt": "command ok make => start end", "../other.txt": "command ok make clipped => start"} {
		result := fmt.Sprintf(`"toolUseResult":{"stdout":"start","persistedOutputPath":%q}`, saved)
		if got := eventsOf(lines(runMake, with(result, toolResultRow("c1", "", ""))), path); got != want {
			t.Errorf("%s: got %s", saved, got)
		}
	}
}

func TestOlderClientsKeepSubagentsInTheMainFile(t *testing.T) {
	progress := func(row string) string {
		return `{"type":"progress","parentToolUseID":"c9","data":{"type":"agent_progress","agentId":"b","message":` + row + `}}`
	}
	checkReadings(t, map[string]reading{
		"as progress":     {[]string{toolUse("c9", "Task", `{"description":"Build"}`), progress(runMake), progress(toolResultRow("c1", "ok", ""))}, "delegate started subagent: Build b | command ok make by b => ok"},
		"as a side chain": {[]string{with(`"isSidechain":true`, userRow("The brief")), with(`"isSidechain":true`, assistantRow("Looked"))}, "message Looked by subagent"},
	})
}

var headlessRun = []string{
	`{"type":"system","subtype":"init","cwd":"/shop","session_id":"s1","claude_code_version":"2.1.0"}`,
	with(`"parent_tool_use_id":null`, toolUse("c9", "Agent", `{"description":"Build"}`)),
	with(`"tool_use_result":{"status":"async_launched","agentId":"b"}`, toolResultRow("c9", "Launched", "")),
	with(`"parent_tool_use_id":"c9","agent_id":"b"`, runMake),
	with(`"parent_tool_use_id":"c9","agent_id":"b","tool_use_result":"Error: Exit code 2"`, toolResultRow("c1", "Exit code 2\nboom", isError)),
	`{"type":"system","subtype":"task_notification","task_id":"b","tool_use_id":"c9","status":"completed"}`,
	assistantRow("Done"),
	`{"type":"result","subtype":"success","result":"Done"}`,
}

func TestTheHeadlessStreamAndTheActionsExecutionFile(t *testing.T) {
	const want = "prompt | delegate ok subagent: Build b | command failed make exit 2 by b => boom | message Done | turn_end"
	for _, text := range []string{lines(headlessRun...), "[\n  " + strings.Join(headlessRun, ",\n  ") + "\n]"} {
		session, _ := readTranscript(strings.NewReader(text), "")
		if got := eventsOf(text, ""); got != want || session.ID != "s1" || session.Root != "/shop" || !recognises([]byte(text)) {
			t.Errorf("got %s in session %q at %q", got, session.ID, session.Root)
		}
	}
}

func TestAHeadlessRunIsWhole(t *testing.T) {
	start, end := headlessRun[0], `{"type":"result"}`
	comment := func(id, body, more string) string {
		return toolUse(id, "mcp__github_comment__update_claude_comment", `{"body":"`+body+`"}`) + "\n" + toolResultRow(id, "", more)
	}
	checkReadings(t, map[string]reading{
		"its prompt is replayed": {[]string{start, userRow("Go"), assistantRow("Done")}, "prompt Go | message Done"},
		"its last comment": {[]string{start, comment("a", "Working", ""), comment("b", "Fixed", ""), comment("c", "Lost", isError), end},
			"prompt | tool ok | tool ok | tool failed | message Fixed | turn_end"},
		"a crash after the comment": {[]string{start, comment("a", "Fixed", "")}, "prompt | tool ok | message Fixed"},
	})
	resumed := lines(`{"type":"system","subtype":"hook_started","hook_name":"SessionStart:resume"}`, start, assistantRow("Done"))
	if session, _ := readTranscript(strings.NewReader(resumed), ""); !session.Partial {
		t.Error("a resumed run counts as whole")
	}
}

func TestMonitorsAndWorkflows(t *testing.T) {
	notice := func(rest string) string {
		return userRow("<task-notification><task-id>m1</task-id>" + rest + "</task-notification>")
	}
	watch := []string{toolUse("c1", "Monitor", `{"command":"pytest"}`),
		with(`"toolUseResult":{"taskId":"m1"}`, toolResultRow("c1", "Started", ""))}
	checkReadings(t, map[string]reading{
		"still watching": {watch, "command background pytest m1"},
		"ended": {append(watch, notice("<event>2 failed</event>"), notice("<status>failed</status>")),
			"command failed pytest m1 => 2 failed"},
	})
	main := lines(atSecond(1, toolUse("c9", "Workflow", `{}`)),
		with(`"toolUseResult":{"status":"async_launched","runId":"wf_1"}`, toolResultRow("c9", "Launched", "")))
	path := besideTranscript(t, map[string]string{"subagents/workflows/wf_1/agent-a.jsonl": atSecond(2, runMake)})
	if got := eventsOf(main, path); got != "delegate background subagent: Workflow wf_1 | command started make by a" {
		t.Errorf("got %s", got)
	}
	seen, _ := readTranscript(strings.NewReader(main), path)
	if unseen, _ := readTranscript(strings.NewReader(main), ""); !seen.Events[0].Contained || unseen.Events[0].Contained {
		t.Error("a workflow must count as seen just when its files are there")
	}
}

func TestAForksCopyIsLeftToItsSource(t *testing.T) {
	own := []string{with(`"sessionId":"s1"`, userRow("Two")), with(`"sessionId":"s1"`, assistantRow("Is"))}
	for _, sign := range []string{`"sessionId":"old"`, `"requestSessionId":"old"`, `"forkedFrom":{"sessionId":"old"}`} {
		for source, want := range map[string][]bool{"../old.jsonl": {true, true, false, false}, "../other.jsonl": make([]bool, 4)} {
			text := lines(userRow("One"), with(sign, assistantRow("Was"))) + lines(own...)
			session, _ := readTranscript(strings.NewReader(text), besideTranscript(t, map[string]string{source: ""}))
			var inherited []bool
			for _, e := range session.Events {
				inherited = append(inherited, e.Inherited)
			}
			if !slices.Equal(inherited, want) {
				t.Errorf("%s beside %s: got %v", sign, source, inherited)
			}
		}
	}
}
