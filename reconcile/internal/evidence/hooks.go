package evidence

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

var (
	hooksOff = lazy.Regexp(`\b(HUSKY=0|LEFTHOOK=(0|false)|SKIP=\S|LEFTHOOK_EXCLUDE=\S|HK=0|OVERCOMMIT_DISABLE=1|core\.hooksPath=)`)
	// noVerify is git commit's -n, alone or among other flags that take no value.
	noVerify   = lazy.Regexp(`^-[aqsve]*n[aqsve]*[mF]?$`)
	hookOutput = lazy.Regexp(`(?i)husky|lint-staged|lefthook|pre-(commit|push)\b[^\n]*(hook|check|pass)|\.{5}(Passed|Failed|Skipped)|` +
		`running (tasks|checks|tests|lint)|(?m)^[>$] \w`)
)

func (s *step) skipsHooks() bool {
	beforeMessage, _, _ := strings.Cut(s.Event.Text, " -m ")
	beforeMessage, _, _ = strings.Cut(beforeMessage, "<<")
	return s.git != "" && (s.hasArg("--no-verify") || hooksOff().MatchString(beforeMessage)) ||
		s.git == "commit" && slices.ContainsFunc(s.gitArgs, noVerify().MatchString)
}

func (s *step) firesHooks() bool {
	return oneOf(s.git, "commit", "push") && !s.hasArg("--no-verify", "--dry-run")
}

// hookText returns the part of the output that hooks can have printed. What follows may quote the commit message.
func (l *commandLine) hookText() string {
	end := commitMade().FindStringIndex(l.output)
	if l.has(func(s *step) bool { return s.git == "push" }) {
		end = pushMade().FindStringIndex(l.output)
	}
	showsMessages := func(s *step) bool { return oneOf(s.git, "log", "show") || s.Program() == "gh" }
	// Some clients put all of standard error, where hooks print, after standard output.
	if end == nil || end[0] == 0 && !l.has(showsMessages) {
		return l.output
	}
	return l.output[:end[0]]
}

// hooksUnseen reports whether a step's hooks may have run checks that the output does not show.
func (r *reader) hooksUnseen(s *step) bool {
	const opening = 2000 // hooks announce themselves early, and the pattern is slow
	text := s.hookText()
	shown := hookOutput().MatchString(text[:min(len(text), opening)])
	r.hasHooks = r.hasHooks || shown
	if s.Piped || s.redirected() || s.Event.Clipped {
		beginsWithGit := strings.HasPrefix(s.output, "[") && commitMade().MatchString(s.output)
		return r.hasHooks || s.Event.Clipped || s.git == "commit" && s.output != "" && !beginsWithGit
	}
	// A hook manager lists all that it ran.
	return shown && !slices.ContainsFunc(runner.Signs(text), func(sign runner.Sign) bool { return sign.Stage })
}
