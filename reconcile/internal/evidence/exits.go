package evidence

import (
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// succeeded reports whether the step is known to have exited with 0.
func (s *step) succeeded() bool {
	if code, echoed := s.echoedExit(); echoed {
		return code == 0
	}
	return s.Event.Status == event.OK && s.Decides ||
		slices.ContainsFunc(s.later(), func(later *step) bool { return slices.Contains(later.After, s.index) && later.reached() })
}

// reached reports whether the output shows that the step started.
func (s *step) reached() bool {
	switch {
	case s.spoke:
		return true
	case s.git == "commit":
		// While the line runs, only its commit hook asks.
		return s.Event.Status == event.Started || commitMade().MatchString(s.output)
	case s.git == "push":
		return pushMade().MatchString(s.output)
	}
	printed := strings.TrimSpace(s.Printed())
	return len(printed) > 1 && len(s.Outputs) == 0 && strings.Contains("\n"+s.output+"\n", "\n"+printed+"\n")
}

// cleared reports whether nothing that the step waits for can have stopped it.
func (s *step) cleared() bool {
	return s.spoke || !s.waitsFor(func(earlier *step) bool {
		return earlier.mayRunChecks() && !earlier.InPlace() && !earlier.reformats() && !earlier.succeeded()
	})
}

// reformats reports whether the step is a formatter that was not told to check. It seldom fails.
func (s *step) reformats() bool {
	return s.checksKind(runner.Format) && len(s.check.Kinds) == 1 && !strings.Contains(s.command, "check")
}

// blamed reports whether the step is known to have failed, or is the only plausible cause of the line's failure.
func (s *step) blamed() bool {
	if code, echoed := s.echoedExit(); echoed {
		return code != 0 && s.cleared()
	}
	harmless := func(later *step) bool {
		return !later.Decides || later.Program() == "echo" || passesOn(later.Program())
	}
	return s.Event.Status == event.Failed && s.Decides && !s.succeeded() && s.cleared() && all(s.later(), harmless)
}

// failure describes how a step that is blamed ended.
func (s *step) failure() string {
	code, echoed := s.echoedExit()
	if !echoed {
		code = s.Event.Exit
	}
	if code == 0 {
		return strings.TrimSpace("failed  " + runner.LastLine(s.output))
	}
	return strings.TrimSpace("exit " + strconv.Itoa(code) + "  " + runner.LastLine(s.output))
}

var exitEcho = lazy.Regexp(`(?s)^\s*(.*?)\$(\?|PIPESTATUS|pipestatus|LASTEXITCODE)`)

// echoedExit reads the exit status that the line printed for the step, as in `make; echo "exit: $?"`.
func (s *step) echoedExit() (code int, found bool) {
	next := s.index + 1 + len(s.filters())
	if next >= len(s.steps) || !strings.Contains(s.steps[next].Printed(), "$") {
		return 0, false
	}
	echo := exitEcho().FindStringSubmatch(s.steps[next].Printed())
	if echo == nil || s.Piped && echo[2] == "?" { // that is the status of the pipe's end
		return 0, false
	}
	// Steps that use the same label print in turn.
	label, earlier := echo[1], 0
	for _, other := range s.steps[:next] {
		if strings.HasPrefix(strings.TrimSpace(other.Printed()), label+"$") {
			earlier++
		}
	}
	for line := range strings.Lines(s.output) {
		rest, labelled := strings.CutPrefix(strings.TrimSpace(line), label)
		after := strings.TrimLeft(rest, "0123456789")
		if labelled && after != rest && (label != "" || after == "") {
			if earlier--; earlier < 0 {
				code, err := strconv.Atoi(rest[:len(rest)-len(after)])
				return code, err == nil
			}
		}
	}
	return 0, false
}

var (
	printsNothing = lazy.Set(": cd echo printf export set unset source . true sleep mkdir rm cp mv touch Set-Location")
	passesOn      = lazy.Set("tail head cat tee sort uniq cut Select-Object Out-String")
	searches      = lazy.Set("grep egrep rg Select-String")
	// anyError is a search pattern that finds every error line.
	anyError    = lazy.Regexp(`(?i)(^|[|(])\^?error( TS| CS|:)?($|[|)]|\\\|)`)
	someTrouble = lazy.Regexp(`(?i)err|fail|\.(ts|go|py|rs)|/`)
)

// keepsErrors reports whether a filter lets every error line through.
func (s *step) keepsErrors() bool {
	pattern := strings.Join(s.Operands(), "|")
	switch {
	case s.redirected():
		return false
	case !searches(s.Program()):
		return passesOn(s.Program())
	case s.hasFlag("v"):
		return !s.hasFlag("cq") && !someTrouble().MatchString(pattern)
	}
	return !s.hasFlag("cq") && anyError().MatchString(pattern)
}

// silent reports whether the step ran to its end and printed nothing.
// If it is chatty, or other steps print too, it is enough that no line tells of trouble.
func (s *step) silent(chatty bool) bool {
	ended := s.Event.Status == event.OK || s.Event.Exit == 1 && !s.Decides // grep found nothing
	unread := s.Event.Target != "" && s.output == ""                       // it went to the background
	hidden := unread || s.Event.Clipped || s.redirected() || s.Piped && len(s.filters()) == 0 || !all(s.filters(), (*step).keepsErrors)
	if !ended || hidden || s.Conditional || !s.cleared() {
		return false
	}
	// Headings that the line echoes mark off the step's part of the output.
	part, othersPrint := s.output, false
	var echoes []string
	for _, other := range s.steps {
		echo, _, _ := strings.Cut(other.Printed(), "$")
		echo = strings.TrimSpace(echo)
		before, after, isHeading := strings.Cut(part, echo+"\n")
		switch {
		case echo == "" || other.Piped || len(other.Outputs) > 0:
			othersPrint = othersPrint || !s.feeds(other) && !printsNothing(other.Program())
			chatty = chatty || s.feeds(other) && searches(other.Program()) && !other.hasFlag("v")
		case isHeading && other.index < s.index:
			part, othersPrint = after, false
		case isHeading:
			return runner.Quiet(before, echoes, chatty || othersPrint)
		default:
			echoes = append(echoes, echo)
		}
	}
	return runner.Quiet(part, echoes, chatty || othersPrint)
}
