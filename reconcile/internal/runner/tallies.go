package runner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// Tally is a test runner's summary. Seals hold it, so its JSON names must stay as they are.
type Tally struct {
	Passed  int `json:"passed,omitempty"`
	Failed  int `json:"failed,omitempty"`
	Skipped int `json:"skipped,omitempty"`
	// Uncounted means that the numbers are of packages or suites, not of tests.
	Uncounted bool `json:"uncounted,omitempty"`
	// Unclear means that the summary was understood only in part, or that the run broke off. Its failures count, but it is no pass.
	Unclear bool `json:"unclear,omitempty"`
	// Additive means that the runner prints one such summary for each package or binary.
	Additive bool `json:"additive,omitempty"`
	// Line is the summary as printed.
	Line string `json:"line,omitempty"`
}

// Empty reports whether no test ran.
func (t Tally) Empty() bool { return t.Passed+t.Failed == 0 }

func (t Tally) plus(more Tally) Tally {
	t.Passed, t.Failed, t.Skipped = max(0, t.Passed+more.Passed), t.Failed+more.Failed, t.Skipped+more.Skipped
	t.Unclear = t.Unclear || more.Unclear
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
	r := tallyReader{lines: slices.Collect(lines(output)), latest: map[source]position{}}
	for at, l := range r.lines {
		r.at = at
		for _, form := range l.forms() {
			if r.read(form) {
				break
			}
		}
	}
	if len(r.found) == 0 {
		r.found = r.hints
	}
	for i := range r.found {
		r.found[i].Unclear = r.found[i].Unclear || r.sawCaveat
	}
	return r.found
}

// source tells apart the summaries of tasks that print at the same time.
type source struct{ task, runner string }

// position is a summary's index among those found, and that of its last line.
type position struct{ index, at int }

type tallyReader struct {
	lines        []line
	at           int
	found, hints []Tally
	latest       map[source]position
	// sessions holds how many summaries had been found when each open pytest session began.
	sessions []int
	// sawPass, sawFailure and sawCaveat are what the summaries so far have said.
	sawPass, sawFailure, sawCaveat bool
	// sawCargoStart means that the output was not cut above cargo's first summary.
	sawCargoStart bool
}

// read reports whether the line was part of a summary.
func (r *tallyReader) read(l line) bool {
	switch {
	case l.task == "" && strings.HasPrefix(l.text, "=") && strings.Contains(l.text, "= test session starts ="):
		r.sessions = append(r.sessions, len(r.found))
	case strings.HasPrefix(l.text, "Finished ") || strings.HasPrefix(l.text, "Running unittests "):
		r.sawCargoStart = true
	case strings.HasPrefix(l.text, "BUILD SUCCESSFUL") || l.text == "[INFO] BUILD SUCCESS":
		r.hints = nil // the tests' own logging, under a builder that prints no summary when all is well
	}
	formats := summaryFormats()
	for i := range formats {
		format := &formats[i]
		if !format.matches(&l) {
			continue
		}
		from := source{l.task, format.runner}
		if format.role == continuation && !r.follows(from) || format.role == heading && !r.headsListing(l) {
			continue
		}
		tally := format.tally(l.text)
		tally.Additive = format.role == part || l.task != ""
		if !r.misleads(format, tally, l) {
			r.add(format.role, from, tally)
		}
		return true
	}
	return false
}

var playwrightListing = lazy.Regexp(`^(\[.*\] › )?\S+:\d+:\d+ › |^\d+ (passed \(.*\)|flaky|skipped|did not run)$`)

// headsListing reports whether the next line of the same task is Playwright's.
func (r *tallyReader) headsListing(l line) bool {
	const mostInterleaved = 50
	for _, next := range r.lines[r.at+1 : min(len(r.lines), r.at+mostInterleaved)] {
		if forms := next.forms(); len(forms) > 0 && forms[0].task == l.task {
			return (l.indented || r.at == 0) && playwrightListing().MatchString(forms[0].text)
		}
	}
	return false
}

// misleads reports whether a line that looks like a summary says nothing about the run.
func (r *tallyReader) misleads(format *summaryFormat, tally Tally, l line) bool {
	switch {
	case format.runner == golang && tally.Failed > 0:
		return l.indented // a test's log, or a subtest whose parent fails too
	case format.runner == playwright && tally.Failed == 0 && strings.Contains(r.lines[0].text, " › "):
		// The output may begin among the failed tests, below their count.
		return !r.sawFailure && playwrightListing().MatchString(strings.TrimSpace(strings.TrimPrefix(r.lines[0].text, l.task)))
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
	last, seen := r.latest[from]
	return seen && (r.at-last.at <= longestGap || from.task != "")
}

func (r *tallyReader) add(role role, from source, tally Tally) {
	if from == (source{"", pytest}) && len(r.sessions) > 0 {
		r.closeSession()
	}
	at, seen := r.latest[from]
	switch {
	case role == hint:
		r.hints = append(r.hints, tally)
		return
	case role == caveat:
		r.sawCaveat = true
		return
	case role == verdict && (r.sawFailure || tally.Failed == 0 && (r.sawPass || r.follows(from))):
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
		r.latest[from] = position{at.index, r.at}
	}
}

func (t Tally) continuedBy(more Tally) Tally {
	if (!more.Empty() || more.Failed+more.Skipped > 0) && len(t.Line) < longestVerdict && !strings.HasPrefix(t.Line, more.Line) {
		t.Line += ", " + more.Line
	}
	t.Unclear = false // an opening is now whole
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
func (r *tallyReader) closeSession() {
	last := len(r.sessions) - 1
	if start := r.sessions[last]; start < len(r.found) {
		r.found, r.latest, r.sawPass, r.sawFailure = r.found[:start], map[source]position{}, false, false
	}
	r.sessions = r.sessions[:last]
}
