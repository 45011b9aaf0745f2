package runner

import (
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

var (
	numberThenLabel = lazy.Regexp(`(?i)(\d+) (?:tests? )?([a-z]+)`)
	labelThenNumber = lazy.Regexp(`(?i)([a-z]+)(?: pass:| failures=|[:= ]) *(\d+)`)
	asides          = lazy.Regexp(`\([^)]*\)|\d+ failed as expected`)
	// failureWord is looked for outside of harmlessCount. nextest gives a fraction, and Karma no time, if the run has not finished.
	failureWord   = lazy.Regexp(`(?i)\b(fail\w*|errors?|interrupted|aborted|disconnected)\b|\d/\d+ tests? run|\(0 secs /`)
	harmlessCount = lazy.Regexp(`(?i)\b0 (tests? )?(fail\w*|errors?)|(fail\w*|errors?)[:= ] *0\b|expected fail\w*`)
	statedTotal   = lazy.Regexp(`, (\d+) total$| \((\d+)\)$`)

	countLabels = lazy.Table(func() map[string]string {
		return map[string]string{
			"passed":  "passed pass passes passing succeeded success successes ok flaky",
			"failed":  "failed fail fails failing failure failures error errors errored cancelled timeout timed exec invalid unexpected",
			"skipped": "skipped skip skips pending pendings ignored omissions excluded incomplete canceled",
			// These count something else, or tests that leave the result as it is.
			"other": "total test tests run runs of example examples spec specs doctest doctests property properties feature features " +
				"assertion assertions subtests suite suites file files completed measured filtered deselected todo todos expected xfailed " +
				"xpassed rerun flakes risky warn warning warnings notice notices notifications deprecated deprecations duration " +
				"s ms seconds sec secs min mins step steps",
		}
	})
)

// tally turns a line that fits the format into numbers.
func (f *summaryFormat) tally(text string) Tally {
	match := f.regexp().FindStringSubmatch(text)
	t := f.read(match[0])
	total := 0
	for i, name := range f.regexp().SubexpNames() {
		if name == "total" {
			total += number(match[i])
		} else if name != "" {
			t.count(name, match[i])
		}
	}
	if total > 0 {
		t.Passed = max(0, total-t.Failed-t.Skipped)
	}
	t.Unclear = t.Unclear || f.role == opening && !t.Empty()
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
	case "":
		t.Unclear = t.Unclear || number(digits) > 0
	}
}

// namedGroups leaves the counting to the pattern, and looks only for words that speak against a pass.
func namedGroups(text string) Tally {
	return Tally{Unclear: failureWord().MatchString(harmlessCount().ReplaceAllString(text, ""))}
}

func noTests(string) Tally       { return Tally{} }
func nothingToTest(string) Tally { return Tally{Uncounted: true} }
func oneSkip(string) Tally       { return Tally{Skipped: 1} }
func onePass(string) Tally       { return Tally{Passed: 1, Uncounted: true} }
func oneFailure(string) Tally    { return Tally{Failed: 1, Uncounted: true} }

// numbersFirst reads "2 passed, 1 failed".
func numbersFirst(text string) Tally {
	t := namedGroups(text)
	for _, pair := range numberThenLabel().FindAllStringSubmatch(text, -1) {
		t.count(pair[2], pair[1])
	}
	return t
}

// withoutAsides is numbersFirst for lines such as "3 passed (1 flaky)" and "1 failed as expected".
func withoutAsides(text string) Tally { return numbersFirst(asides().ReplaceAllString(text, "")) }

// addingUp is numbersFirst for a line that ends with its total. Tests are missing from it if their process died.
func addingUp(text string) Tally {
	t, missing := numbersFirst(text), 0
	if total := statedTotal().FindStringSubmatch(text); total != nil {
		text, missing = strings.TrimSuffix(text, total[0]), number(total[1]+total[2])
	}
	for _, pair := range numberThenLabel().FindAllStringSubmatch(text, -1) {
		missing -= number(pair[1])
	}
	t.Unclear = t.Unclear || missing > 0
	return t
}

// fraction reads "2/3 passed, 1 skipped", where the third has failed.
func fraction(text string) Tally {
	passed, rest, _ := strings.Cut(strings.TrimPrefix(text, "Result: "), "/")
	t := withoutAsides(rest)
	t.Passed, t.Failed = number(passed), t.Failed+max(0, t.Passed-number(passed))
	return t
}

// labelsFirst reads "passed: 2, failed: 1". In "expected failures=1" and "Unexpected Pass: 1", the first word is the label.
func labelsFirst(text string) Tally {
	t := namedGroups(text)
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
