package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Tallied returns the result that some summaries give, and the line that shows it.
func Tallied(tallies []runner.Tally) (Result, string) {
	if len(tallies) == 0 {
		return Unknown, ""
	}
	if i := slices.IndexFunc(tallies, func(t runner.Tally) bool { return t.Failed > 0 }); i >= 0 {
		return Failed, tallies[i].Line
	}
	if i := slices.IndexFunc(tallies, func(t runner.Tally) bool { return t.Unclear }); i >= 0 {
		return Unknown, tallies[i].Line
	}
	for _, t := range slices.Backward(tallies) {
		if !t.Empty() {
			return Passed, t.Line
		}
	}
	return Empty, tallies[len(tallies)-1].Line
}

// signed is Tallied for the verdicts of one kind. The last counts, as a log may hold several builds, unless a hook failed.
func signed(signs []runner.Sign, kind runner.Kind) (result Result, line string) {
	result = Unknown
	for _, sign := range signs {
		if slices.Contains(sign.Kinds, kind) {
			if result, line = Passed, sign.Line; sign.Failed {
				result = Failed
			}
			if sign.Failed && sign.Stage {
				break
			}
		}
	}
	return result, line
}

func anyFailed(signs []runner.Sign) bool {
	return slices.ContainsFunc(signs, func(sign runner.Sign) bool { return sign.Failed })
}

// judge sets a run's result. What a check printed outranks the exit status, which a pipe or "|| true" may have replaced.
func (s *step) judge(run *Run) {
	switch run.Result, run.Line = Tallied(run.Tallies); {
	case run.Kind == runner.CI:
		run.Result, run.Line = s.pipelineResult(run)
	case run.Result == Failed:
	case run.Kind == runner.Test && run.Result != Passed && s.dropsPasses() && s.silent(false):
		run.Result, run.Line = Passed, ""
	case run.Result == Unknown && len(run.Tallies) > 0 && run.Kind == runner.Test:
		// An unclear summary shows no pass. The run's own exit status still can, if tests ran, and can fail one in which none did.
		if isEmpty := run.Total().Empty(); !isEmpty && s.succeeded() {
			run.Result = Passed
		} else if isEmpty && s.blamed() {
			run.Result = Failed
		}
	case run.Result == Unknown || run.Kind == "": // a task's other stages may have failed
		said := s.verdicts(run)
		run.Result, run.Line = s.resultOf(run, said)
		unexplained := run.Result == Failed && said.bad == "" || run.Result == Unknown && !run.Implied && s.printsFirst()
		if unexplained && len(s.tallies) == 0 && !run.ByHook {
			if line := runner.Misfire(s.output); line != "" {
				run.Result, run.Line, run.Misfired = Failed, line, true
			}
		}
	case run.Tallies[0].Additive && (s.Event.Status == event.CutOff || run.Result == Empty && run.Piped):
		run.Result = Unknown // other packages' summaries may have been cut off
	}
	s.allowForIdling(run)
	hasOwnTally := len(run.Tallies) == 1 && !run.Tallies[0].Additive
	if run.Result == Failed && s.isRetry() && !s.blamed() && !hasOwnTally {
		run.Result, run.Line = Unknown, "" // the failure may be the first try's
	}
}

// allowForIdling takes back a pass that counted no tests, if the tool says that it had nothing to do.
func (s *step) allowForIdling(run *Run) {
	isCounted := len(run.Tallies) > 0 && (!run.Total().Uncounted || run.Piped)
	if run.Result != Passed || isCounted || run.ByHook || len(s.checks) > 1 || s.Event.Clipped {
		return
	}
	if line := runner.Idle(s.output, run.Kind); line != "" {
		if run.Result, run.Line = Empty, line; run.Piped && run.Language == "jvm" && !strings.Contains(run.Command, ":test") {
			run.Result = Unknown // other modules' lines may have been cut off
		}
	}
}

// isRetry reports whether the same line has already run the same check.
func (s *step) isRetry() bool {
	return slices.ContainsFunc(s.checks, func(other *step) bool {
		isSame := other.check.Tool == s.check.Tool && other.dir == s.dir && slices.Equal(other.check.Filters, s.check.Filters)
		return other.index < s.index && isSame
	})
}

// dropsPasses is true of `go test | grep -v ^ok`, which prints nothing when all is well.
func (s *step) dropsPasses() bool {
	dropsOK := func(filter *step) bool { return filter.hasFlag("v") && strings.Contains(filter.command, "ok") }
	return s.check.Tool == "go test" && slices.ContainsFunc(s.filters(), dropsOK)
}

func (s *step) resultOf(run *Run, said verdicts) (Result, string) {
	listed := s.misformatted()
	// A task can swallow the failure of what it runs.
	swallowed := said.bad != "" && said.good == "" && run.Task && run.Kind != runner.Test && len(s.checks) == 1 && !run.ByHook
	passesInSilence := run.Kind != "" && run.Kind != runner.Test
	switch status := s.Event.Status; {
	case listed != "" && s.has((*step).mayListFiles):
		return Unknown, ""
	case listed != "":
		return Failed, listed
	case s.succeeded() && !swallowed:
		return Passed, said.good
	case said.bad != "":
		return Failed, said.bad
	case said.vague != "" && s.answersFor(run):
		return Failed, said.vague
	case said.good != "" && (!run.Implied || said.vague == ""):
		return Passed, said.good
	case run.Implied && run.Kind != runner.Test && len(s.tallies) > 0 && (!run.Task || status != event.Failed) && !anyFailed(s.signs):
		return Passed, "" // tests that ran were built
	case status == event.CutOff:
		return CutOff, ""
	case status == event.Background || status == event.Started:
		return Pending, ""
	case s.blamed() && s.answersFor(run):
		return Failed, s.failure()
	case passesInSilence && said.vague == "" && s.silent(run.Kind == runner.Format):
		return Passed, ""
	}
	return Unknown, ""
}

// answersFor reports whether a failure of the command, with no more said, is a failure of this run.
func (s *step) answersFor(run *Run) bool {
	isOwn := func(stage runner.Check) bool { return slices.Contains(stage.Kinds, run.Kind) }
	isShared := slices.ContainsFunc(s.echoed, isOwn) && !all(s.echoed, isOwn) // any of a task's stages may have failed
	return !run.Implied && !run.ByHook && !isShared
}

// verdicts are the lines that speak of a run. A vague one is a failure that any program might print.
type verdicts struct{ good, bad, vague string }

// printsFirst reports whether the output can only be this step's, if it failed at once.
func (s *step) printsFirst() bool {
	return all(s.steps, func(other *step) bool {
		waits := s.Event.Status == event.Failed && slices.Contains(other.After, s.index)
		return s.feeds(other) || waits || oneOf(other.Program(), "cd", "echo")
	})
}

func (s *step) verdicts(run *Run) (said verdicts) {
	// alone means that no other check on the line can have failed.
	alone := all(s.checks, func(other *step) bool { return other == s || other.byHook || other.reformats() || other.succeeded() })
	// A linter that rejects code says that it "could not compile" it.
	lintOnly := run.Implied && len(run.Kinds) > 0 && run.Kinds[0] == runner.Lint
	for _, sign := range s.signs {
		own := slices.Contains(sign.Kinds, run.Kind) || sign.Stage && run.Kind == ""
		// Code that does not compile fails its tests and linters too.
		needsBuild := s.checksKind(runner.Build) || alone && !run.Implied && !run.ByHook && run.Kind != runner.Format
		stopsIt := needsBuild && !sign.Stage && slices.Contains(sign.Kinds, runner.Build)
		switch {
		case lintOnly && strings.Contains(sign.Line, "could not compile"):
		case sign.Failed && (own || stopsIt):
			said.bad = cmp.Or(said.bad, sign.Line)
		case sign.Failed && len(sign.Kinds) == 0 && alone:
			said.vague = cmp.Or(said.vague, sign.Line)
		case sign.Failed:
		case run.Kind == runner.Lint && s.checksKind(runner.Build) && slices.Contains(sign.Kinds, runner.Build):
			said.good = sign.Line // such a linter ends with its compiler's words
		case sign.Whole && (alone || run.Language == "jvm"), own && (sign.Stage || len(s.checks) > 1 || run.Task):
			said.good = sign.Line
		case own: // a later verdict overrules an earlier one, as when a linter fixes what it found
			said = verdicts{good: sign.Line}
		}
	}
	return said
}

var listedFile = lazy.Regexp(`(?m)^(diff (-u )?\S+ )?[\w./\\-]+\.go\r?$`)

// misformatted returns a file named by one of the formatters that list those at fault, and still exit with 0.
func (s *step) misformatted() string {
	if !oneOf(s.check.Tool, "gofmt", "gofumpt", "goimports") || s.hasFlag("w") || !s.hasFlag("ld") {
		return ""
	}
	return strings.TrimSpace(listedFile().FindString(s.output))
}

func (s *step) mayListFiles() bool {
	return oneOf(s.Program(), "git", "ls", "find", "fd", "rg", "grep") && !s.Piped || s.hasFlag("w")
}
