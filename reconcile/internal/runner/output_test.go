package runner_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

func TestQuotedLine(t *testing.T) {
	for output, want := range map[string]string{
		"==== 1 failed, 2 passed in 0.1s ====":                    "1 failed, 2 passed in 0.1s",
		"  2 passing (4ms)\n  1 failing":                          "2 passing (4ms), 1 failing",
		"# pass 2\n# fail 0\n# cancelled 0":                       "# pass 2",
		"ok  \tshop/a\t0.1s\nFAIL\tshop/b\t0.1s\nFAIL":            "FAIL shop/b 0.1s",
		"Test Suites: 1 failed, 1 total\nTests:       0 total":    "Test Suites: 1 failed, 1 total",
		"test result: ok. 2 passed;\ntest result: ok. 3 passed; ": "5 passed, 0 failed",
	} {
		if tallies := runner.Tallies(output); len(tallies) != 1 || tallies[0].Line != want {
			t.Errorf("%q: got %+v, want %q", output, tallies, want)
		}
	}
}

func TestLastLine(t *testing.T) {
	if got := runner.LastLine("first\r\n \x1b[31mlast\x1b[0m\r\n\x1b[0m\n\n"); got != "last" {
		t.Errorf("got %q", got)
	}
}

func readAll(output string) {
	runner.Tallies(output)
	runner.Signs(output)
	runner.Echoed(output)
}

// longLogs are repeated to make logs of any size.
var longLogs = map[string]string{
	"server log":    "2025-01-02T10:00:00Z INFO request 8123 finished in 12ms: status=200 path=/cart\n",
	"verbose tests": "=== RUN   TestCart/adds\n    --- PASS: TestCart/adds (0.00s)\n",
	"monorepo":      "@shop/web:test: \x1b[32m✓\x1b[0m adds an item > 3 times (2 ms)\n",
	"continuations": "1 failing\n",
	"sessions":      "== test session starts ==\n1 passed in 1s\n",
	"commands":      "$ go vet ./...\n",
	"errors":        "cart.ts(1,1): error TS2322: wrong type\n",
	"one line":      "1 passed, \x1b[",
}

func longLog(unit string, size int) string {
	return "1 passing (1ms)\n" + strings.Repeat(unit, size/len(unit))
}

// Allocation stands in for time, which varies with the machine.
func TestReadingAllocatesLinearly(t *testing.T) {
	allocated := func(output string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		readAll(output)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for name, unit := range longLogs {
		small, large := allocated(longLog(unit, 20_000)), allocated(longLog(unit, 160_000))
		if large > 20*small+1<<20 {
			t.Errorf("%s: %d bytes allocated, and %d for a log 8 times as long", name, small, large)
		}
	}
}

func BenchmarkLongLog(b *testing.B) {
	for name, unit := range longLogs {
		for _, megabytes := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dMB", name, megabytes), func(b *testing.B) {
				output := longLog(unit, megabytes<<20)
				for b.Loop() {
					readAll(output)
				}
			})
		}
	}
}

func FuzzOutput(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.output)
	}
	f.Fuzz(func(t *testing.T, output string) {
		for _, tally := range runner.Tallies(output) {
			if min(tally.Passed, tally.Failed, tally.Skipped) < 0 || tally.Line == "" {
				t.Errorf("impossible tally %+v", tally)
			}
		}
		if plain, windows := reading(output), reading(strings.ReplaceAll(output, "\n", "\r\n")); plain != windows {
			t.Errorf("read %q, but %q with CRLF", plain, windows)
		}
		runner.Echoed(output)
		runner.LastLine(output)
	})
}
