package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Blind is something whose effects the record does not show.
type Blind struct {
	Place
	Reason string
	Detail string
	// Edits and Runs say what it could hide. A command that can run anything can also commit.
	Edits, Runs bool
}

var (
	// plainTools neither run checks nor write files beyond what their arguments say.
	plainTools = lazy.Set("git gh glab mkdir rm rmdir mv cp ln touch chmod tee sed gsed curl wget open xargs source . unset trap lsof killall timeout" +
		" tar unzip zip gzip base64 openssl brew apt apt-get pip pip3 rustup nc sqlite3 psql env time watch man say pbcopy orunmila local return break continue")
	interpreters = lazy.Set("python python3 node ruby perl php bun deno sh bash zsh pwsh tsx ts-node osascript")
	// launchers start whatever they are told to, or whatever the project defines.
	launchers    = lazy.Set("make just task mise rake npm pnpm yarn bun deno composer nx turbo docker podman docker-compose ssh kubectl vagrant nix nix-shell act tmux")
	checkingText = lazy.Regexp(`(?i)test|spec\b|assert|subprocess|child_process|lint|check|verif|build|\bci\b`)
	writingText  = lazy.Regexp(`(?i)gen|scaffold|new|init|creat|migrat|f(or)?ma?t|fix|updat|upgrad|sync|bump|version|add|writ|setup|appl|patch|replac|renam|convert|export|delet|remov|exec|\s-(o|w|i|-out)|^(sd|ed|vim?|ex|comby|sg|ast-grep) `)
	// inquiries are subcommands and tasks that show or serve something.
	inquiries    = lazy.Set("show view list ls ps status get info search logs inspect outdated why audit doctor dev start serve preview help up down stop restart")
	hookOutput   = lazy.Regexp(`(?i)husky|lint-staged|lefthook|pre-(commit|push)\b[^\n]*(hook|check|pass)|\.{5}Passed|running (tasks|checks|tests|lint)`)
	checkingTool = lazy.Regexp(`(?i)test|run|exec|shell|terminal|command|bash|build|lint|diagnos|check|compil`)
	// serviceTool works on a tracker, a chat or a web page, and not on the work tree.
	serviceTool = lazy.Regexp(`(?i)issue|ticket|comment|pull_?request|merge_?request|slack|calendar|e?mail|navigate|screenshot`)
	writingTool = lazy.Regexp(`(?i)writ|edit|creat|replac|insert|patch|appl|delet|remov|renam|mov|generat|exec|run|shell|terminal|command|bash|updat|push`)
)

func isPlainTool(step capture.Step) bool { return plainTools(step.Program()) }

// isInline reports whether a step's whole program stands in the command line.
func isInline(step capture.Step) bool {
	return interpreters(step.Program()) && (step.Input != "" || slices.Contains(step.Args, "-c") || slices.Contains(step.Args, "-e"))
}

// OnlyLooks reports whether a command is known to change nothing.
func OnlyLooks(e *capture.Event) bool {
	steps, parsed := capture.ParseCommand(e.Text)
	return parsed && !slices.ContainsFunc(steps, capture.Step.MayWrite)
}

// MayActUnseen reports whether a command starts a program whose effects the record does not follow.
func MayActUnseen(e *capture.Event) bool {
	steps, _ := capture.ParseCommand(e.Text)
	return slices.ContainsFunc(steps, func(step capture.Step) bool {
		_, isCheck := runner.Identify(step, nil)
		deed, _ := deedOf(step)
		return !step.Looks() && !step.InPlace() && !step.Restores() && !isCheck && deed != prose.Commit && deed != prose.PullRequest
	})
}

func (r *reader) addUnseen(p Place) {
	e := p.Event
	blind := &Blind{Place: p, Edits: !e.Scanned, Runs: true}
	switch {
	case e.Kind == capture.Gap:
		blind.Reason, blind.Detail = "recording_gap", e.Text
	case e.Contained || e.Status == capture.Denied:
		return
	case e.Kind == capture.Delegate:
		if e.Target != "" && r.subagents[e.Target] {
			return
		}
		blind.Reason, blind.Detail = "unseen_subagent", strings.SplitN(e.Text, "\n", 2)[0]
	default:
		blind.Reason, blind.Detail = "unknown_tool", e.Tool
		if serviceTool().MatchString(e.Tool) {
			return
		}
		blind.Edits, blind.Runs = blind.Edits && writingTool().MatchString(e.Tool), checkingTool().MatchString(e.Tool)
	}
	if blind.Edits || blind.Runs {
		r.Blinds = append(r.Blinds, blind)
	}
}

func (r *reader) addOpaque(l *commandLine, parsed bool) {
	blind := &Blind{Place: l.Place, Reason: "opaque_command", Edits: !parsed, Runs: !parsed}
	for i, step := range l.steps {
		edits, runs := r.hiddenBy(l, i)
		if edits || runs {
			blind.Detail = cmp.Or(blind.Detail, strings.Join(step.Args, " "))
		}
		blind.Edits, blind.Runs = blind.Edits || edits, blind.Runs || runs && !l.blamed(i)
	}
	blind.Detail = cmp.Or(blind.Detail, l.Event.Text)
	if blind.Edits = blind.Edits && !l.Event.Scanned; (blind.Edits || blind.Runs) && !l.Event.ByPerson {
		r.Blinds = append(r.Blinds, blind)
	}
}

func (r *reader) hiddenBy(l *commandLine, i int) (edits, runs bool) {
	step := l.steps[i]
	text, program := strings.Join(step.Args, " ")+"\n"+step.Input, step.Program()
	_, isDeed := deedOf(step)
	subcommand, _ := step.Git()
	check := slices.IndexFunc(l.checks, func(check stepCheck) bool { return check.step == i })
	switch {
	case check >= 0:
		return slices.Contains(step.Args, "--fix") || slices.Contains(step.Args, "-u"), false
	case step.InPlace():
		return len(r.written(l.Event, step)) == 0, false
	case slices.Contains([]string{"apply", "revert", "cherry-pick", "am"}, subcommand):
		return true, false
	case subcommand == "commit" || subcommand == "push":
		return false, hookOutput().MatchString(l.output)
	case slices.Contains([]string{"rm", "mv", "cp"}, program) || subcommand == "clean":
		return len(r.written(l.Event, step)) == 0, false // its files came from a pipe or a variable
	case step.Looks() || isPlainTool(step) || isDeed || runner.Inquires(step):
		return false, false
	case isInline(step):
		return scriptWrites().MatchString(text) && len(r.written(l.Event, step)) == 0, checkingText().MatchString(text) && !scriptWrites().MatchString(text)
	}
	isScript := interpreters(program) || strings.Contains(step.Args[0], "/") || strings.HasPrefix(step.Args[0], "$")
	operands := step.Operands()
	if !isScript && len(operands) > 0 && (inquiries(operands[0]) || operands[0] == "run" && len(operands) > 1 && inquiries(operands[1])) {
		return false, false
	}
	launches := launchers(program) && len(step.Args) > 1
	return isScript || launches || writingText().MatchString(text), isScript || launches || checkingText().MatchString(text)
}

// withoutAnswered drops the doubt about a script that printed a summary: that is a run.
func withoutAnswered(blinds []*Blind, runs []*Run) []*Blind {
	return slices.DeleteFunc(blinds, func(blind *Blind) bool {
		if slices.ContainsFunc(Between(runs, blind.At, blind.At+1), func(run *Run) bool { return len(run.Tallies) > 0 }) {
			blind.Runs = false
		}
		return !blind.Edits && !blind.Runs
	})
}
