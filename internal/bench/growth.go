package main

import (
	"fmt"
	"math"
	"strings"
)

// dimension is one way in which input grows. prepare makes input of size n under a name, and returns the check on it.
type dimension struct {
	name    string
	usual   int
	prepare func(b *bench, name string, n int) job
}

var dimensions = []dimension{
	{"turns of a transcript", 100, (*bench).manyTurns},
	{"files changed in a turn", 200, (*bench).manyFiles},
	{"hunks in a file", 200, (*bench).manyHunks},
	{"claims in a message", 100, (*bench).manyClaims},
}

func (b *bench) growth() {
	const factor = 10
	for i, d := range dimensions {
		n := d.usual
		costs := b.sideBySide(7, d.prepare(b, fmt.Sprint("usual", i), n), d.prepare(b, fmt.Sprint("tenfold", i), factor*n))
		growth := target{beside: "on " + grouped(n), ratio: factor, megabytes: math.Floor(factor * costs[0].megabytes)}
		b.printRatio("`check` on "+grouped(factor*n)+" "+d.name, costs[1], costs[0], growth)
	}
}

func (b *bench) verifying(dir string, claims int, flags ...string) job {
	j := b.orunmila(dir, append([]string{"check"}, flags...)...)
	j.prints = " " + grouped(claims) + " claim"
	return j
}

func (b *bench) manyTurns(name string, n int) job {
	b.writeTranscript(name, "/shop", func(turns, _ int) (turn, bool) { return usualTurn("/shop", turns), turns < n })
	return b.verifying("", 2*n, "--transcript", name)
}

// scripted records a turn in which one command makes the changes, and stages them.
func (b *bench) scripted(dir string, s *session, change func()) job {
	before, after := s.around(shellCall("./scripts/raise-rates", ""))
	beforeTest, afterTest := s.around(testCall())
	b.fire(dir, s.prompt("Raise every rate."), before)
	change()
	b.fire(dir, after, beforeTest, afterTest, s.stop("All tests pass."))
	b.git(dir, "add", "-A")
	return b.verifying(dir, 1)
}

func (b *bench) manyFiles(dir string, n int) job {
	return b.scripted(dir, b.repository(dir, n), func() {
		for i := range n {
			b.write(dir+"/"+fileName(i), fmt.Sprintf("package shop\n\nfunc Rate() int {\n\treturn %d\n}\n", i+n))
		}
	})
}

func (b *bench) manyHunks(dir string, n int) job {
	write := func(rate int) {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "// Rate%[1]d is for\n// zone %[1]d.\nfunc Rate%[1]d(net int) int {\n"+
				"\tbase := net * %[1]d\n\tbase++\n\treturn base * %[2]d / %[1]d\n}\n\n", i, rate)
		}
		b.write(dir+"/rates.go", text.String())
	}
	s := b.repository(dir, 1)
	write(20)
	b.git(dir, "add", "-A")
	b.git(dir, "commit", "-q", "-m", "Add rates")
	return b.scripted(dir, s, func() { write(21) })
}

func (b *bench) manyClaims(name string, n int) job {
	var diff, message strings.Builder
	for i := range n {
		fmt.Fprintf(
			&diff,
			"--- a/%[1]s\n+++ b/%[1]s\n@@ -9,0 +10,3 @@\n+func ZoneRate%[2]d() int {\n+\treturn base * %[2]d\n+}\n",
			fileName(i),
			i,
		)
		fmt.Fprintf(&message, "- Added `ZoneRate%d` to `%s`.\n", i, fileName(i))
	}
	b.write(name+".diff", diff.String())
	b.write(name+".md", message.String())
	return b.verifying("", n, "--diff", name+".diff", "--message-file", name+".md")
}
