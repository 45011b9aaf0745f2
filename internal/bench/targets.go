package main

import (
	"bufio"
	"fmt"
	"os"
	"time"
)

func (b *bench) orunmila(dir string, args ...string) job {
	return job{dir: dir, args: append([]string{b.path("orunmila")}, args...)}
}

func (b *bench) hook(dir, payload string) job {
	j := b.orunmila(dir, "hook", "claude-code")
	j.input = payload
	return j
}

func (b *bench) fire(dir string, payloads ...string) {
	for _, payload := range payloads {
		b.run(b.hook(dir, payload))
	}
}

func (b *bench) git(dir string, args ...string) {
	b.run(job{dir: dir, args: append([]string{"git"}, args...)})
}

// repository makes a packed repository whose files all differ, and returns a new session in it.
func (b *bench) repository(dir string, files int) *session {
	stream := must(os.Create(b.path("import")))
	out := bufio.NewWriter(stream)
	fmt.Fprint(out, "commit refs/heads/main\ncommitter Dev <dev@example.com> 1700000000 +0000\ndata 6\nStart\n")
	for n := range files {
		text := shortFile(n)
		if n == 0 {
			text = sourceFile(0)
		}
		fmt.Fprintf(out, "M 644 inline %s\ndata %d\n%s\n", fileName(n), len(text), text)
	}
	check(out.Flush())
	check(stream.Close())
	b.git("", "init", "-q", "-b", "main", dir)
	b.run(job{dir: dir, args: []string{"sh", "-c", "git fast-import --quiet <../import && git reset -q --hard"}})
	time.Sleep(time.Second) // git reads again every file that is as new as its index
	b.git(dir, "status")
	s := &session{id: "new", root: b.path(dir)}
	b.fire(dir, s.start())
	return s
}

// work plays the usual turn through real hooks, with its edit made on disk, and returns the payload that ends it.
func (b *bench) work(dir string, s *session, n int) string {
	t := usualTurn(s.root, n)
	payloads := s.work(t)
	const fromEdit = 3 // the edit, and both hooks of the test
	b.fire(dir, payloads[:len(payloads)-fromEdit]...)
	b.write(dir+"/"+fileName(0), sourceFile(n+1))
	b.fire(dir, payloads[len(payloads)-fromEdit:]...)
	return s.stop(t.answer)
}

func (b *bench) hooks() {
	const dir = "hooks"
	events := 100_000
	fresh := b.repository(dir, 200)
	long := &session{id: longSession, root: fresh.root, calls: events}
	b.run(job{dir: dir, args: []string{must(os.Executable()), "-fill", fmt.Sprint(events)}})
	empty, emptyProgram := job{args: []string{b.path("empty")}}, "an empty Go program"

	// The end of a turn goes first: the reads below would make its turn unlike any real one.
	turns, end := 0, b.hook(dir, long.stop("Changed `Rate`. All tests pass, and the linter is clean."))
	end.before, end.prints = func() { b.work(dir, long, turns); turns++ }, "linter"
	ending := b.sideBySide(15, end, job{args: empty.args, before: func() { b.run(empty) }})

	_, inFresh := fresh.around(readCall(fresh.root, 1, sourceFile(1)))
	_, inLong := long.around(readCall(long.root, 1, sourceFile(1)))
	reading := b.sideBySide(300, empty, b.hook(dir, inFresh), b.hook(dir, inLong))

	b.printRatio("A hook that needs no scan", reading[1], reading[0], target{beside: emptyProgram, ratio: 2.5})
	b.printRatio("The same at "+grouped(events)+" events", reading[2], reading[1], target{beside: "a new session", ratio: 1.1})
	b.printRatio(
		"The end of a turn at "+grouped(events)+" events",
		ending[0],
		ending[1],
		target{beside: emptyProgram, ratio: 15, megabytes: 50},
	)
}

func (b *bench) repositories() {
	for _, files := range []int{10_000, 100_000} {
		dir := fmt.Sprint("files", files)
		s := b.repository(dir, files)
		b.fire(dir, b.work(dir, s, 0))
		checking, status := b.orunmila(dir, "check"), job{dir: dir, args: []string{"git", "status"}}
		checking.prints = "2 claims verified"
		for _, state := range []string{"nothing staged", "staged"} {
			costs := b.sideBySide(15, checking, status)
			b.printRatio(
				fmt.Sprintf("`check` in %s files, %s", grouped(files), state),
				costs[0],
				costs[1],
				target{beside: "`git status`", ratio: 2},
			)
			b.git(dir, "add", "-u")
		}
		if files == 100_000 {
			b.aroundCommand(dir, s, files, status)
		}
	}
}

// aroundCommand stops the benchmark if a scan is given up, since that is logged as a problem.
func (b *bench) aroundCommand(dir string, s *session, files int, status job) {
	const deadline = 2 * time.Second
	b.fire(dir, s.prompt("Generate the code."))
	before, after := s.around(shellCall("make generate", ""))
	ending, rate := b.hook(dir, after), 1
	ending.before = func() { rate++; b.write(dir+"/"+fileName(0), sourceFile(rate)) }
	costs := b.sideBySide(7, b.hook(dir, before), ending, status)
	slowest := max(costs[0].wall, costs[1].wall)
	b.printRow(
		fmt.Sprintf("Each hook around a command in %s files; the slowest took %s", grouped(files), millis(slowest)),
		millis(costs[1].cpu),
		"`git status`, "+millis(
			costs[2].cpu,
		),
		fmt.Sprintf("%.2f×", float64(costs[1].cpu)/float64(costs[2].cpu)),
		"",
		"2 s by the clock",
		yesOrNo(slowest < deadline),
	)
}

func (b *bench) sessions() {
	few, many := 20, 2000
	costs := b.sideBySide(51, b.afterSessions("few", few), b.afterSessions("many", many))
	b.printRatio(
		"A person's commit after "+grouped(many)+" sessions",
		costs[1],
		costs[0],
		target{beside: fmt.Sprint("after ", few), ratio: 1.5},
	)
}

// afterSessions leaves sessions that all edited one file, and returns the gate on a person's change to that file.
func (b *bench) afterSessions(dir string, n int) job {
	s := b.repository(dir, 200)
	for i := range n {
		old := &session{id: fmt.Sprint("old", i), root: s.root}
		_, edited := old.around(editCall(s.root, 0, i, sourceFile(i)))
		b.fire(dir, edited, old.stop("Changed `Rate`."))
	}
	b.run(job{args: []string{"find", ".orunmila", "-exec", "touch", "-t", "202001010000", "{}", "+"}})
	b.write(dir+"/"+fileName(0), sourceFile(0)+"\nconst Currency = \"EUR\"\n")
	b.git(dir, "add", "-u")
	return b.orunmila(dir, "gate", "pre-commit")
}

func (b *bench) transcript() {
	size := 100_000_000
	b.writeTranscript("large.jsonl", "/shop", func(turns, bytes int) (turn, bool) { return usualTurn("/shop", turns), bytes < size })
	checking := b.orunmila("", "check", "--transcript", "large.jsonl", "--last-turn")
	checking.prints = "2 claims verified"
	costs := b.sideBySide(7, checking, job{args: []string{"jq", "empty", "large.jsonl"}})
	b.printRatio(
		fmt.Sprintf("`check --transcript --last-turn` on %d MB", size/1e6),
		costs[0],
		costs[1],
		target{beside: "`jq empty`", ratio: 1, megabytes: 200},
	)
}
