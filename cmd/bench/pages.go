package main

import (
	"fmt"
	"os"
	"time"
)

func (b *bench) pages() {
	turns := b.scaled(100_000 / busyEvents)
	b.writeTranscript("busy.jsonl", func(n, _ int) (turn, bool) { return busyTurn("/shop", n), n < turns })
	b.timePages("", fmt.Sprintf("a busy transcript of %s events", grouped(turns*busyEvents)), "--transcript", "busy.jsonl")
}

func (b *bench) timePages(dir, session string, flags ...string) {
	const mostCPU, mostBytes = 2 * time.Second, 10e6
	commands := []string{"html", "trail"}
	var jobs []job
	for _, command := range commands {
		jobs = append(jobs, b.orunmila(dir, append([]string{command, "--out", b.path(command + ".html")}, flags...)...))
	}
	for i, c := range b.sideBySide(7, jobs...) {
		size := float64(must(os.Stat(b.path(commands[i] + ".html"))).Size())
		b.printRow(fmt.Sprintf("`%s` of %s; the page has %.1f MB", commands[i], session, size/1e6), millis(c.cpu), "", "",
			fmt.Sprintf("%.0f MB", c.megabytes), "2 s, a page of 10 MB", yesOrNo(c.cpu <= mostCPU && size <= mostBytes))
	}
}
