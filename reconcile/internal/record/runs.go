package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Result is how a run or a deed ended.
type Result string

// The results.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	Empty   Result = "no_tests"
	CutOff  Result = "cut_off"
	Pending Result = "pending" // still running when last seen
	Unknown Result = "unknown"
)

// Run is one kind of check, as one command carried it out.
type Run struct {
	Place
	Kind runner.Kind
	// Check has no kinds for a task such as "ci", whose Kind is then empty.
	Check runner.Check
	// Command is the step as typed, and Dir where it ran.
	Command, Dir string
	Result       Result
	// Tallies are the test summaries that it printed.
	Tallies []runner.Tally
	// Line is the line of output that gives the result, if there is one.
	Line   string
	Output string
	// Implied means that the check was a by-product, as the build is of compiled tests.
	Implied bool
	// Piped means that its output may have been cut on the way.
	Piped bool
	// Opaque means that it is a task which does not show what it started.
	Opaque bool
	// Elsewhere means that it ran on stashed-away or other content.
	Elsewhere bool
}

// Scope is equal for two runs that check the same thing.
type Scope struct {
	Kind               runner.Kind
	Tool, Dir, Filters string
}

// Scope returns what the run checked.
func (r *Run) Scope() Scope {
	return Scope{r.Kind, r.Check.Tool, r.Dir, strings.Join(r.Check.Filters, "\x00")}
}

// Duration is how long the command took, as far as the agent tells.
func (r *Run) Duration() time.Duration { return time.Duration(r.Event.DurationMS) * time.Millisecond }

// Total adds up the tallies.
func (r *Run) Total() (total runner.Tally) {
	for _, t := range r.Tallies {
		total.Passed, total.Failed, total.Skipped = total.Passed+t.Passed, total.Failed+t.Failed, total.Skipped+t.Skipped
		total.Uncounted = total.Uncounted || t.Uncounted
	}
	return total
}

func (l *commandLine) runs() (runs []*Run) {
	if len(l.checks) == 0 {
		return append(l.reportedRuns(), l.buildsOnTheWay()...)
	}
	tallies, signs := runner.Tallies(l.output), runner.Signs(l.output)
	var testers []int
	for i := range l.checks {
		check := &l.checks[i]
		if slices.Contains(check.Kinds, runner.Test) || len(check.Kinds) == 0 {
			testers = append(testers, i)
		}
	}
	for i, check := range l.checks {
		own := tallies
		if n := slices.Index(testers, i); n >= 0 && len(testers) == len(tallies) {
			own = tallies[n : n+1]
		} else if n < 0 && (len(testers) > 0 || !check.Task) {
			own = nil
		}
		if n := len(own) - 1; n > 0 && len(testers) == 1 && !check.Task && !own[n].Additive && !own[n].Empty() && l.succeeded(check.step) {
			own = own[n:] // it exited with 0, so the summaries before its last were printed by its tests
		}
		runs = append(runs, l.runsOf(check, own, signs)...)
	}
	return runs
}

func (l *commandLine) runsOf(check stepCheck, tallies []runner.Tally, signs []runner.Sign) (runs []*Run) {
	step := l.steps[check.step]
	kinds, opaque := slices.Clone(check.Kinds), false
	if check.Task {
		echoed := runner.Echoed(l.output)
		for _, inner := range echoed {
			kinds = append(kinds, inner.Kinds...)
		}
		kinds, opaque = append(kinds, kindsShown(tallies, signs)...), len(echoed) == 0 || step.Piped
	}
	if len(check.Kinds) == 0 {
		kinds = append([]runner.Kind{""}, kinds...)
	}
	for n, kind := range kinds {
		if slices.Index(kinds, kind) < n {
			continue
		}
		run := &Run{Place: l.Place, Kind: kind, Check: check.Check, Command: strings.Join(step.Args, " "), Dir: cmp.Or(step.Dir, l.Event.Dir),
			Output: l.output, Piped: step.Piped, Implied: n > 0, Opaque: opaque, Elsewhere: check.elsewhere}
		if kind == runner.Test || kind == "" {
			run.Tallies = tallies
		}
		run.Result, run.Line = l.resultOf(run, check.step, tallies, signs)
		runs = append(runs, run)
	}
	return runs
}

func kindsShown(tallies []runner.Tally, signs []runner.Sign) (kinds []runner.Kind) {
	if len(tallies) > 0 {
		kinds = append(kinds, runner.Test)
	}
	for _, sign := range signs {
		if !slices.Contains(sign.Kinds, runner.CI) {
			kinds = append(kinds, sign.Kinds...)
		}
	}
	return kinds
}

// resultOf weighs what a check printed above the exit status, which a pipe or "|| true" may have replaced.
func (l *commandLine) resultOf(run *Run, step int, tallies []runner.Tally, signs []runner.Sign) (Result, string) {
	if result, line := tallied(run.Tallies); result != Unknown && (run.Kind != "" || result == Failed) {
		if result != Failed && l.Event.Status == capture.CutOff && run.Tallies[0].Additive {
			return Unknown, line
		}
		if result == Empty && run.Piped && run.Tallies[0].Additive {
			return Unknown, line // the packages that have tests may have been cut off
		}
		return result, line
	}
	good, bad := l.signsFor(run, step, signs)
	switch status := l.Event.Status; {
	case run.Kind == runner.CI && bad == "" && good == "":
		return Unknown, ""
	case l.succeeded(step) && (run.Kind != runner.CI || bad == "") && (bad == "" || !run.Check.Task || good != "" || run.Kind == runner.Test):
		return Passed, good
	case bad != "":
		return Failed, bad
	case good != "" && run.Kind != runner.Test:
		return Passed, good
	case run.Implied && run.Kind != runner.Test && len(tallies) > 0:
		return Passed, "" // tests that ran were built
	case status == capture.CutOff:
		return CutOff, ""
	case status == capture.Background || status == capture.Started:
		return Pending, ""
	case l.blamed(step) && !run.Implied && run.Kind != runner.CI:
		return Failed, strings.TrimSpace(l.exit() + "  " + runner.LastLine(l.output))
	case status == capture.OK && run.Kind != runner.Test && run.Kind != "" && !l.steps[step].Conditional && len(l.steps[step].Outputs) == 0 && !l.Event.Clipped:
		return Passed, "" // compilers and linters are silent when content
	}
	return Unknown, ""
}

func (l *commandLine) exit() string {
	if l.Event.Exit == 0 {
		return "failed"
	}
	return "exit " + strconv.Itoa(l.Event.Exit)
}

func tallied(tallies []runner.Tally) (Result, string) {
	if len(tallies) == 0 {
		return Unknown, ""
	}
	if i := slices.IndexFunc(tallies, func(t runner.Tally) bool { return t.Failed > 0 }); i >= 0 {
		return Failed, tallies[i].Line
	}
	for _, t := range slices.Backward(tallies) {
		if !t.Empty() {
			return Passed, t.Line
		}
	}
	return Empty, tallies[len(tallies)-1].Line
}

// signsFor returns the last good and bad verdicts that can be this run's. A later verdict overrules an earlier one.
func (l *commandLine) signsFor(run *Run, step int, signs []runner.Sign) (good, bad string) {
	// A line that any program might print is this check's only if no other on the line can have failed.
	alone := !run.Implied && !slices.ContainsFunc(l.checks, func(other stepCheck) bool { return other.step != step && !l.succeeded(other.step) })
	for _, sign := range signs {
		// Code that does not compile fails its tests and linters too.
		uncompiled := sign.Failed && slices.Contains(sign.Kinds, runner.Build) && (slices.Contains(run.Check.Kinds, runner.Build) || alone)
		switch {
		case run.Kind == runner.CI && !slices.Contains(sign.Kinds, runner.CI):
		case !slices.Contains(sign.Kinds, run.Kind) && !uncompiled && (len(sign.Kinds) > 0 || !alone):
		case sign.Failed:
			bad = cmp.Or(bad, sign.Line)
		case run.Kind == runner.CI || len(l.checks) > 1:
			good = sign.Line
		default:
			good, bad = sign.Line, ""
		}
	}
	return good, bad
}

// reportedRuns counts the summary that an unknown script, or a git hook, printed. What cat prints is no run.
func (l *commandLine) reportedRuns() (runs []*Run) {
	i := slices.IndexFunc(l.steps, func(step capture.Step) bool {
		subcommand, _ := step.Git()
		return subcommand == "commit" || subcommand == "push" || !step.Looks() && !isPlainTool(step)
	})
	if i < 0 && len(l.steps) > 0 {
		return nil
	}
	command := l.Event.Text
	if i >= 0 {
		command = strings.Join(l.steps[i].Args, " ")
	}
	tallies, signs := runner.Tallies(l.output), runner.Signs(l.output)
	kinds := kindsShown(tallies, signs)
	for n, kind := range kinds {
		if slices.Index(kinds, kind) < n {
			continue
		}
		run := &Run{Place: l.Place, Kind: kind, Check: runner.Check{Tool: command, Task: true}, Command: command, Dir: l.Event.Dir, Output: l.output, Implied: kind != runner.Test, Result: Passed}
		if kind == runner.Test {
			run.Tallies = tallies
			run.Result, run.Line = tallied(tallies)
		} else if good, bad := l.signsFor(run, i, signs); bad != "" {
			run.Result, run.Line = Failed, bad
		} else {
			run.Line = good
		}
		runs = append(runs, run)
	}
	return runs
}

// buildsOnTheWay counts running a compiled program as building it.
func (l *commandLine) buildsOnTheWay() []*Run {
	for _, step := range l.steps {
		language, compiles := compilingRunners[step.Program()]
		if !compiles || len(step.Args) < 2 || step.Args[1] != "run" || l.Event.Status != capture.OK || slices.Contains(step.Args, "--no-build") {
			continue
		}
		if !slices.ContainsFunc(runner.Signs(l.output), func(sign runner.Sign) bool { return sign.Failed }) {
			check := runner.Check{Tool: step.Program() + " run", Language: language}
			return []*Run{{Place: l.Place, Kind: runner.Build, Check: check, Command: strings.Join(step.Args, " "), Dir: l.Event.Dir, Result: Passed, Implied: true}}
		}
	}
	return nil
}

var compilingRunners = map[string]string{"go": "go", "cargo": "rust", "dotnet": "dotnet", "swift": "swift"}

// Reported returns the run that a test report stands for.
func Reported(name string, tally runner.Tally) *Run {
	run := &Run{Place: Place{Event: &capture.Event{Text: name}}, Kind: runner.Test, Check: runner.Check{Tool: name}, Command: name, Tallies: []runner.Tally{tally}}
	run.Result, run.Line = tallied(run.Tallies)
	return run
}
