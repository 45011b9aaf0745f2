package evidence

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/shell"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// commandLine is one call of the shell, parsed.
type commandLine struct {
	Place
	steps  []*step
	parsed bool
	// checks are the steps that check code, or fire hooks that may.
	checks []*step
	// output is what it printed, with whatever was later read from the files that it printed to.
	output string
}

// step is one program of a command line, and all that is known of it.
type step struct {
	*commandLine
	shell.Step
	index   int
	command string
	// git is the subcommand, if the program is git.
	git     string
	gitArgs []string
	// written are the changes that it spells out.
	written []*Edit

	check *runner.Check
	// dir is where the check ran. elsewhere means that it ran on other content than the work at hand.
	dir               string
	elsewhere, byHook bool
	// tallies and signs are its share of the output, and echoed the checks that it said it started.
	tallies []runner.Tally
	signs   []runner.Sign
	echoed  []runner.Check
	// spoke means that its own summary or verdict is in the output.
	spoke bool
}

func parse(p Place) *commandLine {
	steps, parsed := shell.Parse(p.Event.CommandLine())
	l := &commandLine{Place: p, parsed: parsed, output: p.Event.Output}
	for i, each := range steps {
		s := &step{commandLine: l, Step: each, index: i, command: strings.Join(each.Args, " ")}
		s.git, s.gitArgs = s.Git()
		l.steps = append(l.steps, s)
	}
	return l
}

func (l *commandLine) has(holds func(*step) bool) bool { return slices.ContainsFunc(l.steps, holds) }

// runsChecks leaves out what hooks may run.
func (l *commandLine) runsChecks() bool { return l.has((*step).isCheck) }

func (s *step) isCheck() bool { return s.check != nil && !s.byHook }

func (s *step) checksKind(kind runner.Kind) bool {
	return s.check != nil && slices.Contains(s.check.Kinds, kind)
}

// script is the command with its input, such as a here-document.
func (s *step) script() string { return s.command + "\n" + s.Input }

func (s *step) later() []*step { return s.steps[s.index+1:] }

// waitsFor reports whether the step starts only on the success of a step of which something holds.
func (s *step) waitsFor(holds func(*step) bool) bool {
	return slices.ContainsFunc(s.After, func(earlier int) bool { return holds(s.steps[earlier]) })
}

// filters returns the programs that the step's output is piped through.
func (s *step) filters() []*step {
	end := s.index
	for end+1 < len(s.steps) && s.steps[end].Piped {
		end++
	}
	return s.steps[s.index+1 : end+1]
}

// feeds reports whether other is this step, or one of its filters.
func (s *step) feeds(other *step) bool { return other == s || slices.Contains(s.filters(), other) }

// redirected reports whether the step's output goes to a file, or nowhere.
func (s *step) redirected() bool { return s.Discards || len(s.Outputs) > 0 }

func (s *step) hasArg(wanted ...string) bool {
	return slices.ContainsFunc(s.Args, func(arg string) bool { return slices.Contains(wanted, arg) })
}

// hasFlag finds any of some one-letter flags, also among others.
func (s *step) hasFlag(letters string) bool {
	return slices.ContainsFunc(s.Args, func(arg string) bool {
		return len(arg) > 1 && len(arg) <= 4 && arg[0] == '-' && arg[1] != '-' && strings.ContainsAny(arg, letters)
	})
}

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
