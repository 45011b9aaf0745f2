package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/files"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// What a command line may have done beyond what it spells out.

var (
	// plainTools neither run checks nor write files beyond what their arguments say.
	plainTools = lazy.Set("git gh glab mkdir rm rmdir mv cp ln touch chmod tee sed gsed curl wget open xargs source . unset trap lsof" +
		" killall timeout tar unzip zip gzip base64 openssl brew apt apt-get pip pip3 rustup nc sqlite3 psql env time watch man say" +
		" pbcopy orunmila local return break continue")
	interpreters = lazy.Set("python python3 node ruby perl php bun deno sh bash zsh pwsh tsx ts-node osascript")
	// taskRunners start what the project defines.
	taskRunners  = lazy.Set("make just task mise rake npm pnpm yarn composer nx turbo act")
	download     = lazy.Regexp(`^curl .*-[a-zA-Z]*O\b`)
	shellScript  = lazy.Regexp(`^((ba|z)?sh|pwsh) [^-]|^\S*(\.(sh|bash|ps1|bat|cmd)|(^|/)scripts?/[\w-]+)\s|^\$`)
	checkingText = lazy.Regexp(`(?i)(^|[^a-z])((py|unit|vi|c)?tests?|specs?|e2e|smoke|\w*lint\w*|(type)?checks?|verify|validate|` +
		`build|ci|jest|tsc)([^a-z/]|$)`)
	checkingCode = lazy.Regexp(`\bassert|subprocess|child_process|os\.system|pytest|unittest|doctest|compile\(|ast\.parse|PASS|` +
		`FAIL|Bun\.spawn`)
	// rewritesFiles is how a check is told to fix code, or to record its snapshots anew.
	rewritesFiles     = lazy.Regexp(`(?i) (--fix|-u|--?update[\w-]*|--snapshot-update|--accept|--bless|insta)[\s=]`)
	updatesByVariable = lazy.Regexp(`UPDATE\w*=`)
	// inquiries are subcommands and tasks that show or serve something.
	inquiries = lazy.Set("show view list ls ps status get info search logs inspect outdated why audit doctor dev start serve preview" +
		" help up down stop restart")
)

func (s *step) mayRunChecks() bool { return !s.Looks() && !plainTools(s.Program()) }

// isInline reports whether a step's whole program stands in the command line.
func (s *step) isInline() bool {
	return interpreters(s.Program()) && (s.Input != "" || s.hasArg("-c", "-e"))
}

// bringsFiles reports whether a step brings files in under names that its arguments do not give.
func (s *step) bringsFiles() bool {
	return oneOf(s.git, "apply", "revert", "cherry-pick", "am", "clone", "subtree", "submodule") ||
		oneOf(s.Program(), "wget", "tar", "unzip") || download().MatchString(s.script())
}

// OnlyLooks reports whether a command is known to change nothing.
func OnlyLooks(e *event.Event) bool {
	l := parse(Place{Event: e})
	return l.parsed && !l.has((*step).MayWrite)
}

// MayActUnseen reports whether a command starts a program whose effects the record does not follow.
func MayActUnseen(e *event.Event) bool {
	return parse(Place{Event: e}).has(func(s *step) bool {
		_, isCheck := runner.Identify(s.Step, nil)
		_, p := s.attempt()
		return !s.Looks() && !s.InPlace() && !s.Restores() && !isCheck && p != purpose{kind: Commit} && p.kind != PullRequest
	})
}

// OnlyInspects reports whether a command does no more than ask how a service or a repository stands.
func OnlyInspects(e *event.Event) bool {
	l := parse(Place{Event: e})
	return l.parsed && len(l.steps) > 0 && all(l.steps, func(s *step) bool {
		operands := s.Operands()
		isPlainRequest := s.Program() == "curl" && !s.hasFlag("XdFT") && !strings.Contains(s.command, "--data")
		inspects := slices.ContainsFunc(operands[:min(3, len(operands))], inspections)
		return s.Looks() || isPlainRequest || inspects || oneOf(s.git, "commit", "add")
	})
}

// StartsUnknownProgram reports whether a command starts a program that no table knows.
func StartsUnknownProgram(e *event.Event) bool {
	return parse(Place{Event: e}).has(func(s *step) bool {
		_, isCheck := runner.Identify(s.Step, nil)
		_, action := s.attempt()
		return s.mayRunChecks() && !isCheck && action.kind == "" && !runner.Inquires(s.Step) && !interpreters(s.Program())
	})
}

// gitCommands are git's own. Any other is an alias or an extension.
var gitCommands = lazy.Set("am apply archive bisect checkout cherry cherry-pick clean clone commit count-objects for-each-ref" +
	" format-patch fsck gc hash-object init lfs merge merge-tree mv notes pull range-diff rebase reset restore revert rm stash" +
	" submodule switch symbolic-ref update-index version worktree")

// MayWrapGit reports whether a command has an alias of git's, or a program that is told to sync.
func MayWrapGit(e *event.Event) bool {
	return parse(Place{Event: e}).has(func(s *step) bool {
		_, action := s.attempt()
		return action.kind == "" && !s.Looks() && (s.git != "" && !gitCommands(s.git) || s.hasArg("sync"))
	})
}

func (r *reader) addOpaque(l *commandLine) {
	blind := &BlindSpot{Place: l.Place, Reason: "opaque_command", Edits: !l.parsed, Runs: !l.parsed}
	for _, s := range l.steps {
		edits, runs := r.hiddenBy(s)
		printsToVariable := s.check == nil && slices.ContainsFunc(s.outputs(), isVariable)
		if edits = edits || printsToVariable; edits || runs {
			blind.Detail, blind.Edits, blind.Runs = cmp.Or(blind.Detail, s.command), blind.Edits || edits, blind.Runs || runs && !s.blamed()
		}
	}
	if l.Event.Status == event.Unknown && l.output == "" && !all(l.steps, (*step).Looks) {
		blind.Reason, blind.Edits, blind.Runs = "no_result", true, true
	}
	blind.Detail = cmp.Or(blind.Detail, l.Event.Text)
	if blind.Edits = blind.Edits && !l.Event.Scanned; (blind.Edits || blind.Runs) && !l.Event.ByPerson {
		r.BlindSpots = append(r.BlindSpots, blind)
	}
}

func (r *reader) hiddenBy(s *step) (edits, runs bool) {
	text, program := s.script(), s.Program()
	_, action := s.attempt()
	switch {
	case s.firesHooks():
		return false, r.hooksUnseen(s)
	case s.check != nil:
		return rewritesFiles().MatchString(text) || updatesByVariable().MatchString(s.Event.Text), false
	case s.InPlace() || s.writesInline():
		return len(s.written) == 0, false
	case s.bringsFiles():
		return true, false
	case oneOf(program, "rm", "mv", "cp") || s.git == "clean":
		// Its files came from a pipe or a variable, or lie in a folder.
		return len(s.written) == 0 || s.hasFlag("rR") && slices.ContainsFunc(s.written, isSourceFolder), false
	case oneOf(program, "gh", "glab", "curl"):
		return false, pipelineState().MatchString(s.output) || pipelineAddress().MatchString(text)
	case !s.mayRunChecks() || oneOf(program, "az", "aws", "gcloud") || action.kind != "" || runner.Inquires(s.Step):
		return false, false
	case s.isInline():
		return false, checkingCode().MatchString(text)
	}
	isScript := interpreters(program) || strings.Contains(s.Args[0], "/") || strings.HasPrefix(s.Args[0], "$")
	operands := s.Operands()
	if len(operands) > 1 && oneOf(operands[0], "run", "compose") {
		operands = operands[1:]
	}
	if len(operands) > 0 && (!isScript || program == "bun") && inquiries(strings.Split(operands[0], ":")[0]) {
		return false, false
	}
	// Any program may write files. One whose name and arguments say nothing of checks, and which prints no summary, is taken to run none.
	runsAnything := shellScript().MatchString(text) || taskRunners(program) && len(operands) > 0
	return true, runsAnything || checkingText().MatchString(text)
}

func isSourceFolder(edit *Edit) bool {
	return !Outside(edit.Path) && !files.Named(edit.Path) && !files.IsDerived(diff.File{Path: edit.Path + "/"})
}
