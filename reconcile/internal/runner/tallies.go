package runner

import (
	"fmt"
	"strings"
	"sync"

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

func (t Tally) plus(more Tally) Tally {
	t.Passed, t.Failed, t.Skipped = max(0, t.Passed+more.Passed), t.Failed+more.Failed, t.Skipped+more.Skipped
	return t
}

// withPart adds another package's summary, and keeps the line that says most.
func (t Tally) withPart(more Tally) Tally {
	sum := t.plus(more)
	switch {
	case t.Failed == 0 && (more.Failed > 0 || t.Empty()):
		sum.Line = more.Line
	case !t.Uncounted && !more.Empty():
		sum.Line = fmt.Sprintf("%d passed, %d failed", sum.Passed, sum.Failed)
	}
	return sum
}

// Tallies returns the test summaries in an output, in order. A runner's summaries for its several packages are added up.
func Tallies(output string) []Tally {
	r := tallyReader{latest: map[source]position{}, sessions: map[string][]int{}, heading: map[string]Tally{}}
	for l := range lines(output) {
		if len(l.text) > longestVerdict {
			continue
		}
		r.lineNumber++
		// What looks like a prefix may be the start of a summary, as in "test result:".
		if inner, ok := l.unprefixed(); !ok || !r.read(inner) {
			r.read(l)
		}
	}
	if len(r.found) == 0 {
		return r.hints
	}
	return r.found
}

// source tells apart the summaries of tasks that print at the same time.
type source struct{ task, runner string }

// position is a summary's index among those found, and the number of its last line.
type position struct{ index, lineNumber int }

type tallyReader struct {
	found, hints []Tally
	latest       map[source]position
	lineNumber   int
	// sessions holds, for each task, how many summaries had been found when each open pytest session began.
	sessions map[string][]int
	// heading holds, for each task, the "2 failed" that may turn out to be Playwright's.
	heading map[string]Tally
	// sawPass and sawFailure are what the summaries so far have said.
	sawPass, sawFailure bool
	// sawCargoStart means that the output was not cut above cargo's first summary.
	sawCargoStart bool
	// cutInListing means that the output begins among Playwright's failed or flaky tests, below their count.
	cutInListing bool
}

var summaryCues = sync.OnceValue(func() cues { return cuesOf(summaryFormats, func(f summaryFormat) string { return f.cue }) })

// read reports whether the line was part of a summary.
func (r *tallyReader) read(l line) bool {
	r.noteLandmarks(l)
	r.readPlaywrightFailures(l)
	for i := range summaryCues().in(l.text) {
		format := &summaryFormats[i]
		if format.role == continuation && !r.follows(source{l.task, format.runner}) {
			continue
		}
		match := format.pattern().FindStringSubmatch(l.text)
		if match == nil {
			continue
		}
		tally := format.read(match)
		tally.Line = strings.Join(strings.Fields(strings.Trim(l.text, "= ")), " ")
		tally.Additive = format.role == part || l.task != ""
		if !r.misleads(format, tally, l) {
			r.add(format.role, source{l.task, format.runner}, tally)
		}
		return true
	}
	return false
}

func (r *tallyReader) noteLandmarks(l line) {
	switch {
	case strings.HasPrefix(l.text, "=") && strings.Contains(l.text, "= test session starts ="):
		r.sessions[l.task] = append(r.sessions[l.task], len(r.found))
	case r.lineNumber == 1 && strings.Contains(l.text, " › "):
		r.cutInListing = r.cutInListing || playwrightListing().MatchString(l.text)
	case strings.HasPrefix(l.text, "Finished ") || strings.HasPrefix(l.text, "Running unittests "):
		r.sawCargoStart = true
	case strings.HasPrefix(l.text, "BUILD SUCCESSFUL") || l.text == "[INFO] BUILD SUCCESS":
		r.hints = nil // the tests' own logging, under a builder that prints no summary when all is well
	}
}

var (
	playwrightHeading = lazy.Regexp(`^[1-9]\d* failed$`)
	playwrightListing = lazy.Regexp(`^(\[.*\] › )?\S+:\d+:\d+ › |^\d+ (passed \(.*\)|flaky|skipped|did not run)$`)
)

// readPlaywrightFailures takes "2 failed", which any test might print, only when the rest of Playwright's summary follows.
func (r *tallyReader) readPlaywrightFailures(l line) {
	if failures, ok := r.heading[l.task]; ok {
		delete(r.heading, l.task)
		if playwrightListing().MatchString(l.text) {
			r.add(whole, source{l.task, playwright}, failures)
		}
	}
	if strings.HasSuffix(l.text, " failed") && (l.indented || r.lineNumber == 1) && playwrightHeading().MatchString(l.text) {
		failures := numbersFirst([]string{l.text})
		failures.Line = l.text
		r.heading[l.task] = failures
	}
}

// misleads reports whether a line that looks like a summary says nothing about the run.
func (r *tallyReader) misleads(format *summaryFormat, tally Tally, l line) bool {
	switch {
	case format.runner == golang && tally.Failed > 0:
		return l.indented // a test's log, or a subtest whose parent fails too
	case format.runner == playwright && r.cutInListing:
		return !r.sawFailure
	case !tally.Empty() || format.role == continuation || format.role == detail:
		return false
	case format.runner == cargo:
		// The last summary, which is all that tail leaves, is that of the doc tests. Most crates have none.
		return !r.sawCargoStart && tally.Skipped == 0 && strings.Contains(l.text, " 0 filtered out")
	}
	return format.role == progress || format.role == hint && tally.Skipped > 0
}

// follows reports whether a summary from the source ended just above.
func (r *tallyReader) follows(from source) bool {
	const longestGap = 6
	at, seen := r.latest[from]
	return seen && (r.lineNumber-at.lineNumber <= longestGap || from.task != "")
}

func (r *tallyReader) add(role role, from source, tally Tally) {
	if from.runner == pytest {
		r.closeSession(from.task)
	}
	at, seen := r.latest[from]
	switch {
	case role == hint:
		r.hints = append(r.hints, tally)
		return
	case role == verdict && (r.sawFailure || r.sawPass && tally.Failed == 0):
		return
	case role == part && seen:
		r.found[at.index] = r.found[at.index].withPart(tally)
	case role == continuation, from.runner == playwright && tally.Failed == 0 && seen && r.found[at.index].Passed == 0:
		r.found[at.index] = r.found[at.index].continuedBy(tally)
	case role == detail && r.follows(from) && r.found[at.index].Uncounted:
		r.found[at.index] = r.found[at.index].detailedBy(tally)
	case role == progress && seen:
		r.found[at.index] = tally
	default:
		at.index, r.found = len(r.found), append(r.found, tally)
	}
	r.sawPass, r.sawFailure = r.sawPass || tally.Passed > 0, r.sawFailure || tally.Failed > 0
	if role != verdict {
		r.latest[from] = position{at.index, r.lineNumber}
	}
}

func (t Tally) continuedBy(more Tally) Tally {
	if (!more.Empty() || more.Failed+more.Skipped > 0) && len(t.Line) < longestVerdict && !strings.HasPrefix(t.Line, more.Line) {
		t.Line += ", " + more.Line
	}
	return t.plus(more)
}

// detailedBy swaps a count of files for the count of their tests. A file that could not load fails, though no test does.
func (t Tally) detailedBy(tests Tally) Tally {
	if t.Failed > 0 && tests.Failed == 0 {
		tests.Failed, tests.Line = t.Failed, t.Line
	}
	return tests
}

// closeSession forgets the summaries that the tests of a pytest session printed, as the tests of a plugin or a test tool do.
func (r *tallyReader) closeSession(task string) {
	open := r.sessions[task]
	if len(open) == 0 {
		return
	}
	start := open[len(open)-1]
	r.sessions[task] = open[:len(open)-1]
	if task == "" && start < len(r.found) { // with a prefix, they may be another task's
		r.found = r.found[:start]
		r.latest, r.sawPass, r.sawFailure = map[source]position{}, false, false
	}
}
