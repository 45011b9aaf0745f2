package runner

import (
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

var (
	numberThenLabel = lazy.Regexp(`(?i)(\d+) (?:tests? )?([a-z]+)`)
	labelThenNumber = lazy.Regexp(`(?i)((?:expected )?[a-z]+)[:= ] *(\d+)`)
	asides          = lazy.Regexp(`\([^)]*\)|\d+ failed as expected`)

	countLabels = lazy.Table(func() map[string]string {
		return map[string]string{
			"passed":  "passed pass passes passing succeeded success successes ok flaky",
			"failed":  "failed fail fails failing failure failures error errors errored cancelled timeout timed",
			"skipped": "skipped skip skips pending pendings ignored omissions",
		}
	})
)

// tally turns a line that fits the format into numbers.
func (f *summaryFormat) tally(text string) Tally {
	match := f.regexp().FindStringSubmatch(text)
	t := f.read(match[0])
	total := 0
	for i, name := range f.regexp().SubexpNames() {
		if t.count(name, match[i]); name == "total" {
			total += number(match[i])
		}
	}
	if total > 0 {
		t.Passed = max(0, total-t.Failed-t.Skipped)
	}
	t.Line = strings.Join(strings.Fields(strings.Trim(text, "= ")), " ")
	return t
}

// number reads digits. The bound keeps sums from overflowing.
func number(digits string) int {
	n, _ := strconv.ParseUint(digits, 10, 24)
	return int(n)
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

func namedGroups(string) Tally   { return Tally{} }
func noTests(string) Tally       { return Tally{} }
func nothingToTest(string) Tally { return Tally{Uncounted: true} }
func onePass(string) Tally       { return Tally{Passed: 1, Uncounted: true} }
func oneFailure(string) Tally    { return Tally{Failed: 1, Uncounted: true} }

// numbersFirst reads "2 passed, 1 failed".
func numbersFirst(text string) (t Tally) {
	for _, pair := range numberThenLabel().FindAllStringSubmatch(text, -1) {
		t.count(pair[2], pair[1])
	}
	return t
}

// withoutAsides is numbersFirst for lines such as "3 passed (1 flaky)" and "1 failed as expected".
func withoutAsides(text string) Tally { return numbersFirst(asides().ReplaceAllString(text, "")) }

// labelsFirst reads "passed: 2, failed: 1", and passes over "expected failures=1".
func labelsFirst(text string) (t Tally) {
	for _, pair := range labelThenNumber().FindAllStringSubmatch(text, -1) {
		t.count(pair[1], pair[2])
	}
	return t
}

// uncounted is for numbers that are of files, targets or assertions.
func uncounted(read func(string) Tally) func(string) Tally {
	return func(text string) Tally {
		t := read(text)
		t.Uncounted = true
		return t
	}
}

// ofTotalAbove is for failures and skips that the line before has counted among all the tests that ran.
func ofTotalAbove(read func(string) Tally) func(string) Tally {
	return func(text string) Tally {
		t := read(text)
		t.Passed = -t.Failed - t.Skipped
		return t
	}
}
