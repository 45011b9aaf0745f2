package runner

import (
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
)

// The functions here turn the match of a summary's pattern into numbers.

var (
	numberThenLabel = lazy.Regexp(`(?i)(\d+) (?:tests? )?([a-z]+)`)
	labelThenNumber = lazy.Regexp(`(?i)(expected )?([a-z]+)[:= ] *(\d+)`)

	countLabels = lazy.Table(func() map[string]string {
		return map[string]string{
			"passed":  "passed pass passes passing succeeded success successes ok flaky",
			"failed":  "failed fail fails failing failure failures error errors errored cancelled timeout timed",
			"skipped": "skipped skip skips pending pendings ignored omissions",
			"tests":   "test tests doctest doctests property properties feature features example examples runs spec specs",
		}
	})
)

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

// numbersFirst reads "2 passed, 1 failed".
func numbersFirst(match []string) (t Tally) {
	for _, pair := range numberThenLabel().FindAllStringSubmatch(match[0], -1) {
		t.count(pair[2], pair[1])
	}
	return t
}

// labelsFirst reads "passed: 2, failed: 1".
func labelsFirst(match []string) (t Tally) {
	for _, pair := range labelThenNumber().FindAllStringSubmatch(match[0], -1) {
		if pair[1] == "" {
			t.count(pair[2], pair[3])
		}
	}
	return t
}

func (t Tally) outOf(total int) Tally {
	t.Passed = max(0, total-t.Failed-t.Skipped)
	return t
}

func totalFirst(match []string) Tally       { return numbersFirst(match).outOf(number(match[1])) }
func labelsAfterTotal(match []string) Tally { return labelsFirst(match).outOf(number(match[1])) }
func failedOfTotal(match []string) Tally {
	return Tally{Failed: number(match[1])}.outOf(number(match[2]))
}
func noTests([]string) Tally       { return Tally{} }
func nothingToTest([]string) Tally { return Tally{Uncounted: true} }
func onePass([]string) Tally       { return Tally{Passed: 1, Uncounted: true} }
func oneFailure([]string) Tally    { return Tally{Failed: 1, Uncounted: true} }

// totalsByKind reads "1 doctest, 3 tests, 1 failure".
func totalsByKind(match []string) Tally {
	total := 0
	for _, pair := range numberThenLabel().FindAllStringSubmatch(match[1], -1) {
		if meaning, _ := countLabels(pair[2]); meaning == "tests" {
			total += number(pair[1])
		}
	}
	return numbersFirst(match).outOf(total)
}

// uncounted is for numbers that are of files, targets or assertions.
func uncounted(read func([]string) Tally) func([]string) Tally {
	return func(match []string) Tally {
		t := read(match)
		t.Uncounted = true
		return t
	}
}

// ofTotalAbove is for failures that the line before has counted among all the tests that ran.
func ofTotalAbove(read func([]string) Tally) func([]string) Tally {
	return func(match []string) Tally {
		failed := read(match).Failed
		return Tally{Passed: -failed, Failed: failed}
	}
}

// pytestCounts knows that a test which failed as expected has run.
func pytestCounts(match []string) Tally {
	t := numbersFirst(match)
	if t.Empty() && (strings.Contains(match[0], "xfailed") || strings.Contains(match[0], "xpassed")) {
		return onePass(match)
	}
	return t
}

func dartCounts(match []string) Tally {
	return Tally{Passed: number(match[1]), Skipped: number(match[2]), Failed: number(match[3])}
}

func failedPassedSkipped(match []string) Tally {
	return Tally{Failed: number(match[1]), Passed: number(match[2]), Skipped: number(match[3])}
}

var asides = lazy.Regexp(`\([^)]*\)|\d+ failed as expected`)

// withoutAsides is numbersFirst for lines such as "3 passed (1 flaky)" and "1 failed as expected".
func withoutAsides(match []string) Tally {
	return numbersFirst([]string{asides().ReplaceAllString(match[0], "")})
}

// zigCounts reads only what follows the total, since failed build steps come before it.
func zigCounts(match []string) Tally { return numbersFirst(match[2:]).outOf(number(match[1])) }
