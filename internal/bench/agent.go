package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
)

// The made-up agent speaks Claude Code's formats. Its turns have about as many calls and bytes as real ones.

// call is a use of a tool. Its input and result are JSON, and shown is what the model sees.
type call struct{ tool, input, result, shown string }

type turn struct {
	prompt string
	calls  []call
	answer string
}

func quote(text string) string { return string(must(json.Marshal(text))) }

func shortFile(rate int) string {
	return fmt.Sprintf("package shop\n\nfunc Rate() int {\n\treturn %d\n}\n", rate)
}

// sourceFile has one function that returns the rate, among others that never change.
func sourceFile(rate int) string {
	text := shortFile(rate)
	for i := range 24 {
		text += fmt.Sprintf("\n// Total%[1]d adds the tax to a \"net\" price.\n"+
			"func Total%[1]d(net int) int {\n\treturn net + net*Rate()/100 + %[1]d\n}\n", i)
	}
	return text
}

func fileName(n int) string { return fmt.Sprintf("pkg%d/part%d.go", n/20, n) }

func readCall(root string, n int, text string) call {
	return call{
		"Read",
		fmt.Sprintf(`{"file_path":%s}`, quote(root+"/"+fileName(n))),
		fmt.Sprintf(`{"type":"text","file":{"content":%s}}`, quote(text)),
		text,
	}
}

// editCall raises the rate by one, in a file that held the text.
func editCall(root string, file, rate int, text string) call {
	return call{"Edit",
		fmt.Sprintf(`{"file_path":%s,"old_string":"return %d","new_string":"return %d"}`, quote(root+"/"+fileName(file)), rate, rate+1),
		fmt.Sprintf(`{"originalFile":%s,"structuredPatch":[{"oldStart":3,"newStart":3,`+
			`"lines":[" func Rate() int {","-\treturn %d","+\treturn %d"," }"]}]}`, quote(text), rate, rate+1),
		"The file has been updated."}
}

func shellCall(line, output string) call {
	return call{"Bash", fmt.Sprintf(`{"command":%s}`, quote(line)), fmt.Sprintf(`{"stdout":%s,"stderr":""}`, quote(output)), output}
}

func testCall() call {
	return shellCall("go test ./... 2>&1 | tail -20", strings.Repeat("ok  \texample.com/shop/pkg\t0.012s\n", 20))
}

// usualTurn reads and searches, raises the rate in the first file from n to n+1, tests, and says so.
func usualTurn(root string, n int) turn {
	t := turn{prompt: fmt.Sprintf("Set the rate in `%s` to %d.", fileName(0), n+1)}
	for i := range 7 {
		search := fmt.Sprintf("grep -rn 'Total%d' pkg%d | head -10", i, n)
		t.calls = append(
			t.calls,
			readCall(root, n+i, sourceFile(n+i)),
			shellCall(search, strings.Repeat("pkg0/part1.go:8:func Total(net int) int {\n", 10)),
		)
	}
	t.calls = append(t.calls, editCall(root, 0, n, sourceFile(n)), testCall())
	t.answer = fmt.Sprintf("Changed `Rate` in `%s` to return %d. All tests pass.", fileName(0), n+1)
	return t
}

// session makes the hook payloads of one conversation.
type session struct {
	id, root, transcript string
	calls                int
}

func (s *session) payload(event, fields string) string {
	return fmt.Sprintf(
		`{"session_id":%q,"transcript_path":%s,"cwd":%s,"hook_event_name":%q,%s}`,
		s.id,
		quote(s.transcript),
		quote(s.root),
		event,
		fields,
	)
}

func (s *session) start() string { return s.payload("SessionStart", `"source":"startup"`) }

func (s *session) prompt(text string) string {
	return s.payload("UserPromptSubmit", `"prompt":`+quote(text))
}

func (s *session) stop(text string) string {
	return s.payload("Stop", `"last_assistant_message":`+quote(text))
}

func (s *session) around(c call) (before, after string) {
	s.calls++
	fields := fmt.Sprintf(`"tool_name":%q,"tool_use_id":"call%d","tool_input":%s`, c.tool, s.calls, c.input)
	return s.payload("PreToolUse", fields), s.payload("PostToolUse", fields+`,"tool_response":`+c.result)
}

// work returns a turn's payloads, up to its end.
func (s *session) work(t turn) []string {
	payloads := []string{s.prompt(t.prompt)}
	for _, c := range t.calls {
		before, after := s.around(c)
		if c.tool == "Bash" {
			payloads = append(payloads, before)
		}
		payloads = append(payloads, after)
	}
	return payloads
}

const longSession = "long"

// deliver records payloads without a process for each.
func deliver(payloads ...string) {
	for _, payload := range payloads {
		must(must(capture.DefaultStore()).Hook("claude-code", "", strings.NewReader(payload)))
	}
}

// fillSession runs in a process of its own, so that the benchmark stays small.
func fillSession(events int) {
	s := &session{id: longSession, root: must(os.Getwd())}
	record := func(payloads ...string) { events -= len(payloads); deliver(payloads...) }
	// To spare minutes of scans, all but the last thousand events come in turns that only read.
	for record(s.start()); events > 1000; {
		t := turn{prompt: "Explain the totals.", answer: "They add the tax."}
		for i := range min(500, events-1000) {
			t.calls = append(t.calls, call{"Read", fmt.Sprintf(`{"file_path":%q}`, fileName(i)), "{}", ""})
		}
		record(append(s.work(t), s.stop(t.answer))...)
	}
	for n := 0; events > 0; n++ {
		t := usualTurn(s.root, n)
		record(append(s.work(t), s.stop(t.answer))...)
	}
}

// writeTranscript writes turns until next returns false. It is told how many turns and bytes there are so far.
func (b *bench) writeTranscript(name, root string, next func(turns, bytes int) (turn, bool)) {
	file := must(os.Create(b.path(name)))
	out, rows, calls, size := bufio.NewWriter(file), 0, 0, 0
	row := func(role, block, more string) {
		rows++
		at := time.Date(2026, 1, 1, 0, 0, rows, 0, time.UTC).Format(time.RFC3339)
		size += must(fmt.Fprintf(out, `{"parentUuid":"%036[1]d","isSidechain":false,"userType":"external","cwd":%[7]s,`+
			`"sessionId":"s1","version":"2.1.0","gitBranch":"main",`+
			`"type":%[2]q,"message":{"id":"msg%024[3]d","role":%[2]q,"content":[%[4]s],`+
			`"usage":{"input_tokens":9,"cache_read_input_tokens":50000,"output_tokens":90}},`+
			`"uuid":"%036[3]d","timestamp":%[5]q%[6]s}`+"\n", rows-1, role, rows, block, at, more, quote(root)))
	}
	for n := 0; ; n++ {
		t, more := next(n, size)
		if !more {
			break
		}
		row("user", `{"type":"text","text":`+quote(t.prompt)+"}", "")
		for _, c := range t.calls {
			calls++
			id := fmt.Sprint("call", calls)
			row("assistant", fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, c.tool, c.input), "")
			row(
				"user",
				fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,"content":%s}`, id, quote(c.shown)),
				`,"toolUseResult":`+c.result,
			)
		}
		row("assistant", `{"type":"text","text":`+quote(t.answer)+"}", "")
	}
	check(out.Flush())
	check(file.Close())
}
