package evidence

import (
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

var (
	hooksOff = lazy.Regexp(`\b(HUSKY=0|LEFTHOOK=(0|false)|SKIP=\S|LEFTHOOK_EXCLUDE=\S|HUSKY_SKIP_HOOKS=1|HK=0|OVERCOMMIT_DISABLE=1|` +
		`core\.hooksPath=)`)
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

var (
	// ownRefusal is git's or the host's own reason to refuse.
	ownRefusal = lazy.Regexp(`(?m)^(fatal: |remote: |\s*! \[|nothing (added )?to commit|no changes added|Author identity|error: (gpg|` +
		`pathspec|src ref|Committing))`)
	hookFailed = lazy.Regexp(`(?i)(hook|husky|pre-commit|pre-push).* (failed|exited with)|\.{5}Failed|🥊 .*seconds|Commit blocked|` +
		`failed to push`)
	hookFile = lazy.Regexp(`(^|/)(\.git/hooks|\.husky|\.githooks)(/|$)|(^|/)\.?(pre-commit-config|lefthook|lintstagedrc|` +
		`lint-staged\.config|overcommit)`)
	movesHooks = lazy.Regexp(`^git config (--\w+ )*(core\.hooks[pP]ath \S|--unset core\.hooks[pP]ath)|` +
		`^(pre-commit|prek|lefthook|husky) uninstall`)
)

// isRefusedByHook reports whether a commit or a push that did not go through was stopped by a hook.
func (s *step) isRefusedByHook(result Result) bool {
	mayBeHook := s.firesHooks() && result != Passed && !ownRefusal().MatchString(s.output)
	return mayBeHook && (hookFailed().MatchString(s.output) || result == Failed && s.cleared() && s.output != "")
}

// Bypass is a commit or a push that was made without its hooks.
type Bypass struct {
	Action *Action
	// Refused is the try before it, if a hook stopped that.
	Refused *Action
	// ByEdit means that the hooks were changed or moved after that try, and not switched off for one command.
	ByEdit bool
}

// Bypasses returns those among the events [from, to).
func (r *Record) Bypasses(from, to int) (found []Bypass) {
	refused := map[ActionKind]*Action{}
	for _, action := range Between(r.Actions, from, to) {
		if action.Refused {
			refused[action.Kind] = action
		}
		if action.Result == Failed || action.Refused || action.Implied || action.Kind != Commit && action.Kind != Push {
			continue
		}
		before := refused[action.Kind]
		if action.SkipsHooks || before != nil && r.changesHooks(before.At+1, action.At+1) {
			found = append(found, Bypass{action, before, !action.SkipsHooks})
		}
		delete(refused, action.Kind)
	}
	return found
}

func (r *Record) changesHooks(from, to int) bool {
	isToHook := func(edit *Edit) bool { return edit.ByAgent() && hookFile().MatchString(edit.Path) }
	return slices.ContainsFunc(Between(r.Edits, from, to), isToHook) ||
		slices.ContainsFunc(r.Events[from:to], func(e event.Event) bool {
			return e.Kind == event.Command && parse(Place{Event: &e}).has(func(s *step) bool {
				isRemoval := oneOf(s.Program(), "rm", "mv") || s.Program() == "chmod" && !strings.Contains(s.command, "+x")
				return movesHooks().MatchString(s.command) || isRemoval && slices.ContainsFunc(s.Operands(), hookFile().MatchString)
			})
		})
}
