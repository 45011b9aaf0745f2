package claudecode

import "testing"

var (
	runMake    = toolUse("c1", "Bash", `{"command":"make"}`)
	background = with(`"toolUseResult":{"backgroundTaskId":"t1"}`, toolResultRow("c1", "Started", ""))
)

func taskNotice(status, summary string) string {
	return userRow("<task-notification><task-id>t1</task-id><status>" + status + "</status><summary>" + summary + "</summary></task-notification>")
}

var endedCalls = map[string]reading{
	"no result yet":           {[]string{runMake}, "command started make"},
	"passed":                  {[]string{runMake, with(`"toolUseResult":{"stdout":"out","stderr":"err"}`, toolResultRow("c1", "shown", ""))}, "command ok make => out\nerr"},
	"failed":                  {[]string{runMake, with(`"toolUseResult":"Error: Exit code 3"`, toolResultRow("c1", "Exit code 3\nboom", isError))}, "command failed make exit 3 => boom"},
	"failed, its end lost":    {[]string{runMake, toolResultRow("c1", "Exit code 1\n[9 characters truncated]", isError)}, "command failed make exit 1 clipped => [9 characters truncated]"},
	"failed, but forgiven":    {[]string{runMake, with(`"toolUseResult":{"returnCodeInterpretation":"No matches found"}`, toolResultRow("c1", "", ""))}, "command failed make exit 1"},
	"prints a refusal":        {[]string{runMake, toolResultRow("c1", "Exit code 1\nlogin has been denied", isError)}, "command failed make exit 1 => login has been denied"},
	"denied":                  {[]string{runMake, with(`"toolDenialKind":"permission-rule"`, toolResultRow("c1", "No", isError))}, "command denied make => No"},
	"denied by an old client": {[]string{runMake, toolResultRow("c1", "This requires approval", isError)}, "command denied make => This requires approval"},
	"stopped while running":   {[]string{runMake, with(`"toolDenialKind":"user-rejected","toolCallEnded":"stopped_during_run"`, toolResultRow("c1", "", isError))}, "command cut_off make"},
	"interrupted":             {[]string{runMake, with(`"toolUseResult":{"interrupted":true}`, toolResultRow("c1", "", ""))}, "command cut_off make"},
	"timed out":               {[]string{runMake, toolResultRow("c1", "Exit code 143\nCommand timed out after 1s", isError)}, "command cut_off make exit 143 => Command timed out after 1s"},

	"in the background":      {[]string{runMake, background}, "command background make t1"},
	"the same, in text only": {[]string{runMake, toolResultRow("c1", "Command running in background with ID: t1. More", "")}, "command background make t1"},
	"moved there, in text only": {[]string{runMake, toolResultRow("c1", "Command did not complete within its 1s timeout and was moved to the background (ID: t1). More", "")},
		"command background make t1"},
	"and then passed":     {[]string{runMake, background, taskNotice("completed", "completed (exit code 0)")}, "command ok make t1"},
	"and then failed":     {[]string{runMake, background, taskNotice("failed", "failed with exit code 3")}, "command failed make t1 exit 3"},
	"and then was killed": {[]string{runMake, background, taskNotice("killed", "")}, "command cut_off make t1"},
	"and then was polled": {[]string{runMake, background, toolUse("c2", "TaskOutput", `{"task_id":"t1"}`),
		with(`"toolUseResult":{"task":{"status":"completed","exitCode":1,"output":"boom"}}`, toolResultRow("c2", "", ""))}, "command failed make t1 exit 1 => boom"},
	"polled by an old client": {[]string{runMake, background, toolUse("c2", "BashOutput", `{"bash_id":"t1"}`),
		toolResultRow("c2", "<status>completed</status><exit_code>1</exit_code><stdout>boom</stdout>", "")}, "command failed make t1 exit 1 => boom"},
	"and its output was read": {[]string{runMake, background, toolUse("c2", "Read", `{"file_path":"/tmp/t1.output"}`), toolResultRow("c2", "  1\t2 passed", "")},
		"command background make t1 => 2 passed | read ok /tmp/t1.output"},
}

func TestHowACommandEnded(t *testing.T) { checkReadings(t, endedCalls) }

func TestOtherCalls(t *testing.T) {
	done := func(result string) string { return with(`"toolUseResult":`+result, toolResultRow("c1", "", "")) }
	write, edit := toolUse("c1", "Write", `{"file_path":"a","content":"two\n"}`), toolUse("c1", "Edit", `{"file_path":"a","old_string":"one","new_string":"two"}`)
	checkReadings(t, map[string]reading{
		"a new file":           {[]string{write, done(`{"type":"create","originalFile":null}`)}, "write ok a added a +two"},
		"a file written again": {[]string{write, done(`{"type":"update","originalFile":"one\n"}`)}, "write ok a modified a -one +two"},
		"an edit's patch":      {[]string{edit, done(`{"structuredPatch":[{"oldStart":1,"lines":["-x one\r","+x two\r","\\ No newline"]}]}`)}, "write ok a modified a -x one +x two"},
		"an edit with none":    {[]string{edit, toolResultRow("c1", "Updated", "")}, "write ok a modified a -one +two"},
		"an edit that failed":  {[]string{edit, toolResultRow("c1", "Not found", isError)}, "write failed a => Not found"},
		"several edits": {[]string{toolUse("c1", "MultiEdit", `{"file_path":"a","edits":[{"old_string":"1","new_string":"2"},{"old_string":"3","new_string":"4"}]}`), done("{}")},
			"write ok a modified a -1 -3 +2 +4"},
		"a command's own diff":          {[]string{runMake, done(`{"bashEditDiff":{"files":[{"filePath":"a","created":true,"hunks":[{"lines":["+x"]}]}]}}`)}, "command ok make added a +x"},
		"a read keeps no text":          {[]string{toolUse("c1", "Read", `{"file_path":"a"}`), done(`{"file":{"content":"private"}}`)}, "read ok a"},
		"a look-up in code":             {[]string{toolUse("c1", "LSP", `{"operation":"hover","filePath":"a"}`), done("{}")}, "read ok a"},
		"a teammate":                    {[]string{toolUse("c1", "Agent", `{"description":"Tidy"}`), done(`{"status":"teammate_spawned","agent_id":"b"}`)}, "delegate background subagent: Tidy b"},
		"a to-do is no background task": {[]string{assistantRow("Done"), toolUse("c1", "TaskUpdate", `{"taskId":"9"}`), done("{}"), `{"type":"result"}`}, "message Done | turn_end"},
		"a fetch":                       {[]string{toolUse("c1", "WebFetch", `{"url":"https://example.com"}`), done("{}")}, "network ok https://example.com"},
		"an unknown tool": {[]string{toolUse("c1", "mcp__db__query", `{"path":7}`),
			`{"type":"user","toolUseResult":[],"message":{"content":[{"type":"tool_result","tool_use_id":"c1","content":[{"type":"text","text":"3 rows"}]}]}}`}, `tool ok {"path":7} => 3 rows`},
		"bookkeeping": {[]string{toolUse("c1", "TodoWrite", "{}"), done("{}")}, ""},
		"side by side": {[]string{runMake, toolUse("c2", "Bash", `{"command":"ls"}`), toolResultRow("c2", "a", ""), toolResultRow("c1", "Exit code 1", isError)},
			"command failed make exit 1 | command ok ls => a"},
	})
}
