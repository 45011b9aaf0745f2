package main

import (
	"fmt"
	"os"
	"regexp"
)

// audit compares the audit of many sessions with reading them, and its memory with that for a tenth of them.
func (b *bench) audit() {
	const sessions, slack = 1000, 1.25
	few, _ := b.pastSessions("audit-few", sessions/10)
	many, files := b.pastSessions("audit-many", sessions)
	costs := b.sideBySide(7, many, job{args: append([]string{"jq", "empty"}, files...)})
	// A peak is partly chance, so the few get as many chances as the many.
	usual := b.sideBySide(70, few)[0].megabytes
	work := fmt.Sprintf("`audit` of %s sessions; a tenth of them take %.0f MB", grouped(sessions), usual)
	b.printRatio(work, costs[0], costs[1], target{beside: "`jq empty`", ratio: 2, megabytes: float64(int(slack * usual))})
}

// pastSessions leaves transcripts where Claude Code keeps them, and returns their audit and their names.
func (b *bench) pastSessions(dir string, n int) (auditing job, files []string) {
	const turnsEach = 8
	b.git("", "init", "-q", dir)
	folder := ".claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(b.path(dir), "-")
	check(os.MkdirAll(b.path(folder), 0o700))
	for i := range n {
		files = append(files, fmt.Sprintf("%s/s%d.jsonl", folder, i))
		b.writeTranscript(files[i], b.path(dir), func(turns, _ int) (turn, bool) {
			return usualTurn(b.path(dir), i*turnsEach+turns), turns < turnsEach
		})
	}
	auditing = b.orunmila(dir, "audit")
	auditing.prints = " " + grouped(2*turnsEach*n) + "  "
	return auditing, files
}
