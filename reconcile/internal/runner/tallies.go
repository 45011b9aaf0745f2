package runner

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
)

// Tally is a test runner's summary.
type Tally struct {
	Passed, Failed, Skipped int
	// Uncounted means that the numbers are of packages or suites, not of tests.
	Uncounted bool
	// Additive means that the runner prints one such summary for each package or binary.
	Additive bool
	// Line is the summary as printed.
	Line string
}

// Empty reports whether no test ran.
func (t Tally) Empty() bool { return t.Passed+t.Failed == 0 }

// tallyFormat is one runner's summary line.
type tallyFormat struct {
	runner  string
	cue     string // plain text that the line must hold; it spares running the pattern
	pattern func() *regexp.Regexp
	read    func(match []string) Tally
	// continues means that the line is the rest of the summary just before it.
	continues, additive bool
}

var tallyFormats = []tallyFormat{
	{runner: "cargo", cue: "test result", pattern: lazy.Regexp(`^test result: \w+\. .*`), read: numbersFirst, additive: true},
	{runner: "nextest", cue: " run", pattern: lazy.Regexp(`^Summary \[.*\] +[\d/]+ tests? run: .*`), read: numbersFirst},
	{runner: "go", cue: "ok", pattern: lazy.Regexp(`^ok\s+\S+\s+(\(cached\)|[\d.]+s).*`), additive: true, read: func(m []string) Tally {
		if strings.Contains(m[0], "[no tests to run]") {
			return Tally{Uncounted: true}
		}
		return Tally{Passed: 1, Uncounted: true}
	}},
	{runner: "go", cue: "[no test files]", pattern: lazy.Regexp(`^\?\s+\S+\s+\[no test files\]`), additive: true, read: func([]string) Tally { return Tally{Uncounted: true} }},
	{runner: "go", cue: "FAIL", pattern: lazy.Regexp(`^(FAIL(\s+\S+\s+([\d.]+s|\[\w+ failed\]))?|--- FAIL: \S+ \([\d.]+s\))$`), additive: true, read: oneFailure},
	{runner: "go", cue: "PASS", pattern: lazy.Regexp(`^--- PASS: \S+ \([\d.]+s\)$`), additive: true, read: func([]string) Tally { return Tally{Passed: 1, Uncounted: true} }},
	{runner: "gotestsum", cue: "DONE", pattern: lazy.Regexp(`^DONE (\d+) tests?\b.* in .*`), read: totalFirst},
	{runner: "pytest", cue: " in ", pattern: lazy.Regexp(`^=* ?(?:(?:\d+ [a-z ]+,? )+|no tests ran )in [\d.]+ ?s.*`), read: numbersFirst},
	{runner: "unittest", cue: "Ran ", pattern: lazy.Regexp(`^Ran (\d+) tests? in [\d.]+s$`), read: totalFirst},
	{runner: "unittest", cue: "FAILED (", pattern: lazy.Regexp(`^FAILED \(\w+=\d+.*`), continues: true, read: func(m []string) Tally {
		t := labelsFirst(m)
		return Tally{Passed: -t.Failed, Failed: t.Failed}
	}},
	{runner: "jest", cue: "Tests:", pattern: lazy.Regexp(`^Tests: +\d+ (?:passed|failed|skipped|todo|total).*`), read: numbersFirst},
	{runner: "vitest", cue: "Tests ", pattern: lazy.Regexp(`^Tests +(?:\d+ (?:passed|failed|skipped|todo).*|no tests)`), read: numbersFirst},
	{runner: "jest suites", cue: "Test ", pattern: lazy.Regexp(`^Test (?:Suites:|Files) +\d+ (?:passed|failed).*`), read: func(m []string) Tally {
		t := numbersFirst(m)
		t.Uncounted = true
		return t
	}},
	{runner: "jest", cue: "No test", pattern: lazy.Regexp(`^No test(s| files) found\b.*`), read: numbersFirst},
	{runner: "mocha", cue: " passing", pattern: lazy.Regexp(`^\d+ passing \(.*\)$`), read: numbersFirst},
	{runner: "mocha", cue: "ing", pattern: lazy.Regexp(`^\d+ (failing|pending)$`), read: numbersFirst, continues: true},
	{runner: "node", cue: " pass ", pattern: lazy.Regexp(`^[#ℹ] pass \d+$`), read: labelsFirst},
	{runner: "node", cue: " fail ", pattern: lazy.Regexp(`^[#ℹ] fail \d+$`), read: labelsFirst, continues: true},
	{runner: "bun", cue: " pass", pattern: lazy.Regexp(`^\d+ pass$`), read: numbersFirst},
	{runner: "bun", cue: " fail", pattern: lazy.Regexp(`^\d+ fail$`), read: numbersFirst, continues: true},
	{runner: "playwright", cue: "ed", pattern: lazy.Regexp(`^\d+ (passed \([\d.]+m?[smh]\)|failed)$`), read: numbersFirst, additive: true},
	{runner: "deno", cue: " | ", pattern: lazy.Regexp(`^(ok|FAILED) \| \d+ passed.*`), read: numbersFirst},
	{runner: "maven", cue: "Tests run", pattern: lazy.Regexp(`^(?:\[\w+\] )?Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$`), read: labelsAfterTotal, additive: true},
	{runner: "gradle", cue: " completed", pattern: lazy.Regexp(`^(\d+) tests? completed, .*`), read: totalFirst, additive: true},
	{runner: "rspec", cue: " failure", pattern: lazy.Regexp(`^(?:\d+ (?:doctests?|propert\w+), )*(\d+) (?:examples?|runs|tests?|specs?), (?:\d+ assertions, )?\d+ failures?\b.*`), read: totalFirst},
	{runner: "dotnet", cue: "Failed:", pattern: lazy.Regexp(`^(?:Passed|Failed)! +- Failed: +\d+, Passed: +\d+, Skipped: +\d+`), read: labelsFirst, additive: true},
	{runner: "dotnet", cue: "Test summary", pattern: lazy.Regexp(`^Test summary: total: \d+.*`), read: labelsFirst},
	{runner: "dotnet", cue: "Test Run ", pattern: lazy.Regexp(`^Test Run (Successful|Failed)\.$`), additive: true, read: passedIf("Successful")},
	{runner: "dotnet", cue: "No test ", pattern: lazy.Regexp(`^No test (matches|is available)\b.*`), read: numbersFirst, additive: true},
	{runner: "phpunit", cue: "OK (", pattern: lazy.Regexp(`^OK \((\d+) tests?, \d+ assertions?\)`), read: totalFirst},
	{runner: "phpunit", cue: "Assertions:", pattern: lazy.Regexp(`^Tests: (\d+), Assertions: \d+.*`), read: labelsAfterTotal},
	{runner: "phpunit", cue: "No tests", pattern: lazy.Regexp(`^No tests executed!`), read: numbersFirst},
	{runner: "xctest", cue: "Executed ", pattern: lazy.Regexp(`^Executed (\d+) tests?, with .*`), read: totalFirst},
	{runner: "xcodebuild", cue: "** TEST", pattern: lazy.Regexp(`^\*\* TEST (SUCCEEDED|FAILED) \*\*`), read: passedIf("SUCCEEDED")},
	{runner: "ctest", cue: "% tests passed", pattern: lazy.Regexp(`^\d+% tests passed, (\d+) tests? failed out of (\d+)`), read: func(m []string) Tally {
		return Tally{Passed: number(m[2]) - number(m[1]), Failed: number(m[1])}
	}},
	{runner: "script", cue: "", pattern: lazy.Regexp(`(?i)^\W*(?:[\w ]{1,20}: +)?(?:\d+ (?:tests? )?(?:passed|failed|skipped)\b[,;| ]*)+(?:\(.*\)|in \d+ \w+)?\W*$`), read: numbersFirst},
}

var (
	numberThenLabel = lazy.Regexp(`(?i)(\d+) (?:tests? )?([a-z]+)`)
	labelThenNumber = lazy.Regexp(`(?i)(expected )?([a-z]+)[:= ] *(\d+)`)
	colourCodes     = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]`)
	// taskPrefix is what monorepo tools put before each line of a task's output.
	taskPrefix = lazy.Regexp(`^(?:\[[a-z][\w:. -]*\]|[@a-z][\w/.-]*[: ][\w:-]+:) +`)

	countLabels = lazy.Table(func() map[string]string {
		return map[string]string{
			"passed": "passed pass passing succeeded", "failed": "failed fail failing failure failures error errors", "skipped": "skipped skip skips pending ignored",
		}
	})
)

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (t *Tally) count(label, digits string) {
	switch meaning, _ := countLabels(strings.ToLower(label)); meaning {
	case "passed":
		t.Passed += number(digits)
	case "failed":
		t.Failed += number(digits)
	case "skipped":
		t.Skipped += number(digits)
	}
}

func numbersFirst(match []string) (t Tally) {
	for _, pair := range numberThenLabel().FindAllStringSubmatch(match[0], -1) {
		t.count(pair[2], pair[1])
	}
	return t
}

func labelsFirst(match []string) (t Tally) {
	for _, pair := range labelThenNumber().FindAllStringSubmatch(match[0], -1) {
		if pair[1] == "" {
			t.count(pair[2], pair[3])
		}
	}
	return t
}

func (t Tally) outOf(total string) Tally {
	t.Passed = max(0, number(total)-t.Failed-t.Skipped)
	return t
}

func totalFirst(match []string) Tally       { return numbersFirst(match).outOf(match[1]) }
func labelsAfterTotal(match []string) Tally { return labelsFirst(match).outOf(match[1]) }
func oneFailure([]string) Tally             { return Tally{Failed: 1, Uncounted: true} }

func passedIf(word string) func([]string) Tally {
	return func(match []string) Tally {
		if match[1] == word {
			return Tally{Passed: 1, Uncounted: true}
		}
		return oneFailure(match)
	}
}

func lines(output string) []string {
	if strings.Contains(output, "\x1b") {
		output = colourCodes().ReplaceAllString(output, "")
	}
	all := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range all {
		all[i] = strings.TrimSpace(line)
	}
	return all
}

// Tallies returns the test summaries in an output, in order. A runner's summaries for its several packages are added up.
func Tallies(output string) []Tally {
	var found, improvised []Tally
	latest := map[string]int{}
	for _, line := range lines(output) {
		format, tally, ok := readTally(line)
		at, seen := latest[format.runner]
		switch {
		case !ok:
		case format.runner == "script":
			improvised = append(improvised, tally)
		case seen && (format.additive || format.continues):
			found[at] = found[at].plus(tally, format.continues)
		case format.cue == "Tests:" || format.cue == "Tests ":
			// A suite that could not load counts as a failed file, and as no failed test.
			if n := len(found) - 1; n >= 0 && found[n].Uncounted && strings.HasPrefix(found[n].Line, "Test ") {
				if found[n].Failed > 0 && tally.Failed == 0 {
					tally.Failed, tally.Line = found[n].Failed, found[n].Line
				}
				found = found[:n]
			}
			fallthrough
		default:
			latest[format.runner], found = len(found), append(found, tally)
		}
	}
	if len(found) == 0 {
		return improvised
	}
	return found
}

func readTally(line string) (tallyFormat, Tally, bool) {
	if len(line) > 300 || !strings.ContainsAny(line, "0123456789") && !strings.Contains(line, "FAIL") && !strings.Contains(line, "cached") && !strings.Contains(strings.ToLower(line), "test") {
		return tallyFormat{}, Tally{}, false
	}
	if strings.Contains(line, "] ") || strings.Contains(line, ": ") {
		if bare := taskPrefix().ReplaceAllString(line, ""); !strings.HasPrefix(line, "test result") {
			line = bare
		}
	}
	for _, format := range tallyFormats {
		if !strings.Contains(line, format.cue) || format.cue == "" && !strings.Contains(line, "assed") && !strings.Contains(line, "ailed") {
			continue
		}
		if match := format.pattern().FindStringSubmatch(line); match != nil {
			tally := format.read(match)
			if format.runner == "pytest" && tally == (Tally{}) && !strings.Contains(line, "no tests ran") && !strings.Contains(line, "deselected") {
				continue // "3 files checked in 2s"
			}
			tally.Line, tally.Additive = strings.Join(strings.Fields(strings.Trim(line, "= ")), " "), format.additive
			return format, tally, true
		}
	}
	return tallyFormat{}, Tally{}, false
}

func (t Tally) plus(more Tally, sameSummary bool) Tally {
	switch {
	case sameSummary:
		t.Line += ", " + more.Line
	case t.Failed == 0 && (more.Failed > 0 || t.Empty()):
		t.Line = more.Line
	case !t.Uncounted && !more.Empty():
		t.Line = strconv.Itoa(t.Passed+more.Passed) + " passed, " + strconv.Itoa(t.Failed+more.Failed) + " failed"
	}
	t.Passed, t.Failed, t.Skipped = t.Passed+more.Passed, t.Failed+more.Failed, t.Skipped+more.Skipped
	return t
}
