package evidence

import (
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Result is how a run or an action ended.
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

// Run is one kind of check, as one command carried it out. Seals hold the fields with JSON names.
type Run struct {
	Place `json:"-"`
	Kind  runner.Kind `json:"kind,omitempty"`
	// Check has no kinds for a task such as "ci", whose Kind is then empty.
	runner.Check
	// Command is the step as typed, and Dir where it ran, seen from the root.
	Command string `json:"command"`
	Dir     string `json:"dir,omitempty"`
	Result  Result `json:"result"`
	// Tallies are the test summaries that it printed.
	Tallies []runner.Tally `json:"tallies,omitempty"`
	// Line is the line of Output that gives the result, if there is one.
	Line, Output string `json:"-"`
	// Implied means that the check was a by-product, as the build is of compiled tests.
	Implied bool `json:"implied,omitempty"`
	// Piped means that its output may have been cut on the way.
	Piped bool `json:"piped,omitempty"`
	// Opaque means that it is a task which does not show what it started.
	Opaque bool `json:"opaque,omitempty"`
	// Elsewhere means that it ran on stashed-away or other content.
	Elsewhere bool `json:"elsewhere,omitempty"`
	// ByHook means that a git hook ran it.
	ByHook bool `json:"by_hook,omitempty"`
	// Misfired means that it Failed before it checked anything, as with a bad flag or a missing program.
	Misfired bool `json:"misfired,omitempty"`
	// Unrecognised means that only its output shows it to be a check.
	Unrecognised bool `json:"-"`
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
	tallies, signs := runner.Tallies(l.output), runner.Signs(l.output)
	for _, s := range l.checks {
		s.takeShare(tallies, signs)
	}
	failed := map[*step]bool{}
	for _, s := range l.checks {
		if s.spoke || !s.waitsFor(func(earlier *step) bool { return failed[earlier] }) {
			own := s.ownRuns()
			failed[s] = len(own) > 0 && own[0].Result == Failed && l.Event.Status == event.Failed && !s.succeeded()
			runs = append(runs, own...)
		}
	}
	if len(runs) == 0 {
		return l.unrecognisedRuns(tallies, signs)
	}
	return runs
}

// takeShare gives a check its part of what the line printed, and notes whether that shows it to have started.
func (s *step) takeShare(tallies []runner.Tally, signs []runner.Sign) {
	s.tallies, s.signs = tallies, signs
	text := s.output
	if s.byHook {
		if text = s.hookText(); text != s.output {
			s.tallies, s.signs = runner.Tallies(text), runner.Signs(text)
		}
	}
	if s.check.Task {
		s.echoed = runner.Echoed(text)
	}
	testers := slices.DeleteFunc(slices.Clone(s.checks), func(other *step) bool {
		return other.byHook || len(other.check.Kinds) > 0 && !other.checksKind(runner.Test)
	})
	n := slices.Index(testers, s)
	switch last := len(tallies) - 1; {
	case n >= 0 && len(testers) == len(tallies):
		s.tallies = tallies[n : n+1]
	case n < 0 && (len(testers) > 0 || !s.check.Task):
		s.tallies = nil
	case last > 0 && len(testers) == 1 && !s.check.Task && !tallies[last].Additive && !tallies[last].Empty() && s.succeeded():
		s.tallies = tallies[last:] // it exited with 0, so the summaries before its last were printed by its tests
	}
	s.spoke = n >= 0 && len(tallies) >= len(testers) || len(s.check.Kinds) > 0 && slices.ContainsFunc(signs, func(sign runner.Sign) bool {
		return slices.Contains(sign.Kinds, s.check.Kinds[0]) && !slices.ContainsFunc(sign.Kinds, s.leavesToOther)
	})
}

// leavesToOther reports whether another check of the line is known to be of a kind.
func (s *step) leavesToOther(kind runner.Kind) bool {
	return s.has(func(other *step) bool { return other != s && other.checksKind(kind) })
}

func (s *step) ownRuns() (runs []*Run) {
	kinds, command := slices.Clone(s.check.Kinds), s.command
	if s.byHook {
		command = "git " + s.git // without its message
	} else if len(kinds) == 0 {
		kinds = []runner.Kind{""}
	}
	if s.check.Task {
		kinds = append(kinds, slices.DeleteFunc(kindsShown(s.tallies, s.signs, s.echoed), s.leavesToOther)...)
	}
	for n, kind := range unique(kinds) {
		run := &Run{
			Place: s.Place, Kind: kind, Check: *s.check, Command: command, Dir: s.dir, Output: s.output, Piped: s.Piped,
			Implied: n > 0 && !s.byHook, Opaque: s.check.Task && (len(s.echoed) == 0 && !s.byHook || s.Piped),
			Elsewhere: s.elsewhere, ByHook: s.byHook,
		}
		if kind == runner.Test || kind == "" {
			run.Tallies = s.tallies
		}
		s.judge(run)
		linterPassed := run.Implied && runs[0].Result == Passed && runs[0].Kind != runner.Test && !anyFailed(s.signs)
		if linterPassed && run.Result == Unknown && kind != runner.Test {
			run.Result = Passed // a linter that accepts the code has compiled it
		}
		// When a hook fails git stops, so a failure beside git's success is another step's.
		if !s.byHook || run.Result != Failed || !s.succeeded() {
			runs = append(runs, run)
		}
	}
	return runs
}

func kindsShown(tallies []runner.Tally, signs []runner.Sign, echoed []runner.Check) (kinds []runner.Kind) {
	if len(tallies) > 0 {
		kinds = append(kinds, runner.Test)
	}
	for _, sign := range signs {
		kinds = append(kinds, sign.Kinds...)
	}
	for _, stage := range echoed {
		kinds = append(kinds, stage.Kinds...)
	}
	return slices.DeleteFunc(unique(kinds), func(kind runner.Kind) bool { return kind == runner.CI || kind == "" })
}

func unique(kinds []runner.Kind) (first []runner.Kind) {
	for _, kind := range kinds {
		if !slices.Contains(first, kind) {
			first = append(first, kind)
		}
	}
	return first
}

var compiledBy = map[string]string{"go": "go", "cargo": "rust", "dotnet": "dotnet", "swift": "swift"}

// unrecognisedRuns counts the summary that an unknown script or tool printed, and running a compiled program as building it.
func (l *commandLine) unrecognisedRuns(tallies []runner.Tally, signs []runner.Sign) (runs []*Run) {
	command := l.Event.Text
	if i := slices.IndexFunc(l.steps, (*step).mayRunChecks); i >= 0 {
		command = l.steps[i].command
	} else if len(l.steps) > 0 {
		return nil // what cat prints is no run
	} else if l.Event.Kind == event.Tool {
		command = l.Event.Tool
	}
	for _, kind := range kindsShown(tallies, signs, nil) {
		run := &Run{
			Place: l.Place, Kind: kind, Check: runner.Check{Tool: command, Task: true}, Command: command, Dir: l.Event.Dir, Output: l.output,
			Implied: kind != runner.Test, Unrecognised: true,
		}
		if run.Result, run.Line = signed(signs, kind); kind == runner.Test && len(tallies) > 0 {
			run.Tallies = tallies
			run.Result, run.Line = Tallied(tallies)
		}
		runs = append(runs, run)
	}
	for _, s := range l.steps {
		language := compiledBy[s.Program()]
		if language != "" && len(s.Args) > 1 && s.Args[1] == "run" && !s.hasArg("--no-build") && s.succeeded() && !anyFailed(signs) {
			check := runner.Check{Tool: s.Program() + " run", Language: language}
			return append(runs, &Run{
				Place: l.Place, Kind: runner.Build, Check: check, Command: s.command, Dir: l.Event.Dir, Result: Passed, Implied: true,
			})
		}
	}
	return runs
}

// AsRuns takes the wanted steps of a command for checks, though no table knows them. Only their exit status tells how they ended.
func AsRuns(p Place, wanted func(step string) bool) (runs []*Run) {
	for _, s := range parse(p).steps {
		if wanted(s.command) && !runner.Inquires(s.Step) && (!s.Looks() || s.git != "") {
			run := &Run{Place: p, Check: runner.Check{Tool: s.command}, Command: s.command, Dir: p.Event.Dir, Result: Unknown, Unrecognised: true}
			if s.succeeded() {
				run.Result = Passed
			}
			runs = append(runs, run)
		}
	}
	return runs
}

// Reported returns the run that a test report stands for.
func Reported(name string, tally runner.Tally) *Run {
	run := &Run{
		Place: Place{Event: &event.Event{Text: name}}, Kind: runner.Test, Check: runner.Check{Tool: name}, Command: name,
		Tallies: []runner.Tally{tally},
	}
	run.Result, run.Line = Tallied(run.Tallies)
	return run
}
