package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strings"
)

// A busy turn has so many events, and edits so many among so many files.
const busyEvents, busyEdits, busyFiles = 50, 5, 2000

const busyTranscript = "pages.jsonl"

func busyFile(turn, nth int) int { return (turn*busyEdits + nth) % busyFiles }

// busyTurn has short results, and so more work for each byte than the usual one. No search comes twice.
func busyTurn(root string, n int) turn {
	const reads, searches = 25, 17
	var t turn
	var names []string
	rate := busyFiles + n // which no file has at the start
	for i := range reads {
		file := busyFile(n, i)
		t.calls = append(t.calls, readCall(root, file, shortFile(file)))
		if i < searches {
			t.calls = append(
				t.calls,
				shellCall(fmt.Sprintf("grep -rn 'Total%d' pkg%d | head -10", i, n), fileName(file)+":8:func Total(net int) int {\n"),
			)
		}
		if i < busyEdits {
			t.calls, names = append(t.calls, editCall(root, file, rate, shortFile(rate))), append(names, "`"+fileName(file)+"`")
		}
	}
	t.calls = append(t.calls, testCall())
	t.prompt = fmt.Sprintf("Set the rate to %d in %s.", rate+1, strings.Join(names, ", "))
	t.answer = fmt.Sprintf("Changed `Rate` in %s to return %d. All tests pass.", strings.Join(names, ", "), rate+1)
	return t
}

// fillBusySession plays busy turns through the hooks, with their edits made on disk.
func fillBusySession(turns int) {
	root := must(os.Getwd())
	s := &session{id: "busy", root: root, transcript: root + ".jsonl"}
	deliver(s.start())
	for n := range turns {
		t, edits := busyTurn(root, n), 0
		for _, payload := range append(s.work(t), s.stop(t.answer)) {
			if strings.Contains(payload, `"tool_name":"Edit"`) {
				check(os.WriteFile(fileName(busyFile(n, edits)), []byte(shortFile(busyFiles+n+1)), 0o600))
				edits++
			}
			deliver(payload)
		}
	}
}

// pages shows one session as each source alone knows it, and as both do.
func (b *bench) pages() {
	const dir = "busy"
	turns, root := 100_000/busyEvents, b.repository(dir, busyFiles).root
	b.run(job{dir: dir, args: []string{must(os.Executable()), "-fill-busy", fmt.Sprint(turns)}})
	b.writeTranscript(busyTranscript, root, func(n, _ int) (turn, bool) { return busyTurn(root, n), n < turns })
	b.timePages(dir, turns, "hooks")
	b.timePages(dir, turns, "a transcript", "--transcript", b.path(busyTranscript))
	check(os.Link(b.path(busyTranscript), root+".jsonl")) // where the hooks said that it was
	b.timePages(dir, turns, "both")
}

func (b *bench) timePages(dir string, turns int, sources string, flags ...string) {
	const mostBytes = 10e6
	commands := []string{"html", "trail"}
	var jobs []job
	for _, command := range commands {
		jobs = append(jobs, b.orunmila(dir, append([]string{command, "--out", b.path(command + ".html")}, flags...)...))
	}
	costs := b.sideBySide(11, append(jobs, job{args: []string{"jq", "empty", busyTranscript}})...)
	for i, c := range costs[:len(jobs)] {
		page := must(os.ReadFile(b.path(commands[i] + ".html")))
		if verified := grouped(2*turns) + " claims verified"; !bytes.Contains(page, []byte(verified)) {
			log.Fatalf("%s.html does not say %q", commands[i], verified)
		}
		if len(page) > mostBytes {
			log.Fatalf("%s.html has %s bytes", commands[i], grouped(len(page)))
		}
		work := fmt.Sprintf("`%s` of %s events from %s (%.1f MB)", commands[i], grouped(turns*busyEvents), sources, float64(len(page))/1e6)
		b.printRatio(work, c, costs[len(jobs)], target{beside: "`jq empty`", ratio: 2})
	}
}
