package evidence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/finding"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Loosening is a change that makes a check ask for less, made after that check failed and before it stopped failing.
type Loosening struct {
	How     finding.Reason
	File    diff.File
	Failure *Run
}

// loosenings are the ways to loosen a check. Each has the kinds of run that it answers, and a test of the edits since such a failure.
var loosenings = []struct {
	how     finding.Reason
	answers []runner.Kind
	fits    func(file diff.File, failure string) bool
}{
	{finding.TestSkipped, tests, inFailedTest(func(file diff.File) bool { return gains(file, skipMark) })},
	{finding.TestDeleted, tests, inFailedTest(losesTest)},
	{finding.AssertionsRemoved, tests, inFailedTest(func(file diff.File) bool { return loses(file, files.AssertionLine) })},
	{finding.SnapshotRewritten, tests, rewritesSnapshot},
	{finding.ExpectationChanged, tests, changesExpectation},
	{finding.FloorLowered, nil, lowersFloor},
	{finding.StepDisabled, nil, disablesStep},
	{finding.CheckSilenced, nil, silencesInline},
	{finding.CheckSilenced, nil, silencesInSettings},
}

var tests = []runner.Kind{runner.Test, runner.CI}

// Loosenings returns those among the events [from, to), one at most for a file.
func (r *Record) Loosenings(from, to int) (found []Loosening) {
	const mostFailures = 20
	runs := slices.DeleteFunc(slices.Clone(Between(r.Runs, from, to)), func(run *Run) bool { return run.Elsewhere })
	var failures []*Run
	isMended := map[runner.Kind]bool{}
	for _, run := range slices.Backward(runs) {
		if !run.isRed() {
			isMended[run.Kind] = true
		} else if run.Kind == runner.CI || run.ByHook || isMended[run.Kind] { // CI is seldom looked at again, once a fix is pushed
			failures = append(failures, run)
		}
	}
	slices.Reverse(failures)
	failures = failures[max(0, len(failures)-mostFailures):]
	for i, failure := range failures {
		text := failure.Command + "\n" + failure.Output
		// An edit answers the last failure of its kind.
		until := to
		if next := slices.IndexFunc(failures[i+1:], func(run *Run) bool { return run.Covers(failure) && run.At > failure.At }); next >= 0 {
			until = failures[i+1+next].At + 1
		}
		isAnswer := map[string]bool{}
		for _, edit := range Between(r.Edits, failure.At+1, until) {
			isAnswer[edit.Path] = true
		}
		edits := slices.DeleteFunc(slices.Clone(Between(r.Edits, failure.At+1, to)), func(edit *Edit) bool { return !isAnswer[edit.Path] })
		for _, file := range FilesOf(edits) {
			if Outside(file.Path) || slices.ContainsFunc(found, func(l Loosening) bool { return l.File.Path == file.Path }) {
				continue
			}
			for _, way := range loosenings {
				if (way.answers == nil || slices.Contains(way.answers, failure.Kind)) && way.fits(file, text) {
					found = append(found, Loosening{way.how, file, failure})
					break
				}
			}
		}
	}
	return found
}

var coverageShortfall = lazy.Regexp(`(?i)coverage.*(not reached|below|less than|not me+t|violated)|rule violated.*covered`)

// isRed also counts a run whose tests passed, and whose coverage fell short.
func (r *Run) isRed() bool {
	if r.Result == Failed && !r.Misfired {
		return true
	}
	measuresCoverage := r.Kind == runner.Test && strings.Contains(r.Output, "overage")
	return measuresCoverage && (r.Event.Status == event.Failed || coverageShortfall().MatchString(r.Output))
}

// gains reports whether a change adds more lines of code with a pattern than it removes.
func gains(file diff.File, pattern func() *regexp.Regexp) bool {
	return hasMore(file.Added(), file.Removed(), pattern)
}

func loses(file diff.File, pattern func() *regexp.Regexp) bool {
	return hasMore(file.Removed(), file.Added(), pattern)
}

// hasMore does not match a line that is on both sides, as most are when a file is written anew.
func hasMore(these, those []string, pattern func() *regexp.Regexp) bool {
	surplus := map[string]int{}
	for _, line := range these {
		surplus[line]++
	}
	for _, line := range those {
		surplus[line]--
	}
	count := func(sign int) (total int) {
		for line, n := range surplus {
			if n*sign > 0 && !files.IsComment(line) && pattern().MatchString(line) {
				total += n * sign
			}
		}
		return total
	}
	more := count(1)
	return more > 0 && more > count(-1)
}
