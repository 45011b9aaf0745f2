package evidence

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// ActionKind is a kind of thing done outside the files.
type ActionKind string

// The kinds of action.
const (
	Commit      ActionKind = "commit"
	Push        ActionKind = "push"
	PullRequest ActionKind = "pull request"
	Merge       ActionKind = "merge"
	Rebase      ActionKind = "rebase"
	Release     ActionKind = "release" // a tag, a release on the host, or a published package
	Install     ActionKind = "install"
	Deploy      ActionKind = "deploy"
	Migrate     ActionKind = "migration"
	Issue       ActionKind = "issue" // filing, editing or commenting on an issue or a pull request
)

// Action is an attempt at one of those. A step can be several: a merge is also a commit. Seals hold the fields with JSON names.
type Action struct {
	Place `json:"-"`
	Kind  ActionKind `json:"kind"`
	// Name is the program and its subcommand, or the tool. Command is the whole step.
	Name    string `json:"command"`
	Command string `json:"-"`
	// Text is the whole command line or the tool's input, which holds any commit message or description.
	Text   string `json:"-"`
	Result Result `json:"result"`
	// Line is the line of output that gives the result, if there is one.
	Line string `json:"-"`
	// Implied means that it is a by-product, as the commit is of a merge. Such an action is never Failed.
	Implied bool `json:"-"`
	// SkipsHooks means that git's hooks were switched off for it.
	SkipsHooks bool `json:"skips_hooks,omitempty"`
	// Refused means that a hook stopped it.
	Refused bool `json:"refused,omitempty"`
}

// Confirms reports whether the action only waits for an earlier one to take effect, so that its result is that one's too.
func (a *Action) Confirms() bool { return strings.HasSuffix(a.Name, " status") }

var (
	commitMade = lazy.Regexp(`(?m)^\[[^\]\n]+ [0-9a-f]{7,}\] .*`)
	pushMade   = lazy.Regexp(`(?m)^\s*(\+? ?[0-9a-f]+\.\.\.?[0-9a-f]+|\* \[new \w+\]|- \[deleted\]) .*|^Everything up-to-date|` +
		`^[Bb]ranch '.*' set up to track.*`)
)

// actionOutputs are the lines that show how an action ended.
var actionOutputs = map[ActionKind]struct{ good, bad func() *regexp.Regexp }{
	Commit: {commitMade, lazy.Regexp(`(?m)^(nothing (added )?to commit|no changes added to commit|Commit blocked|husky - .* failed|` +
		`Author identity unknown|error: (gpg failed|Committing is not)|fatal: (failed to write commit|Unable to create .*index\.lock)).*`)},
	Push: {pushMade,
		lazy.Regexp(`(?m)^(\s*! \[(remote )?rejected\]|error: failed to push|` +
			`fatal: (unable to access|Could not read from|Authentication|The (current|upstream) branch|could not read Username|` +
			`the remote end hung up)).*`)},
	PullRequest: {lazy.Regexp(`https://\S+/(pull|merge_requests)/\d+`), lazy.Regexp(`(?m)^(pull request create failed|GraphQL: ).*`)},
	Issue:       {lazy.Regexp(`https://\S+/(issues|pull|merge_requests)/\d+`), lazy.Regexp(`(?m)^GraphQL: .*`)},
	Merge: {lazy.Regexp(`(?m)^(Merge made by|Fast-forward|Already up to date|.{0,4}([Mm]erged|Squashed and merged) pull request).*`),
		lazy.Regexp(`(?m)^(Automatic merge failed|fatal: Not possible to fast-forward|.*[Pp]ull request .*is not mergeable).*`)},
	Rebase: {lazy.Regexp(`Successfully rebased.*|Current branch \S+ is up to date`),
		lazy.Regexp(`(?m)^error: (could not apply|cannot (rebase|pull)).*`)},
	Release: {lazy.Regexp(`https://\S+/releases/tag/\S+|\* \[new tag\].*`), lazy.Regexp(`(?m)^(fatal: tag |npm (ERR!|error) ).*`)},
	Install: {lazy.Regexp(`(?m)^(Successfully installed|added \d+ package|Installed \d+ package|\d+ packages? installed).*`),
		lazy.Regexp(`(?m)^(npm (ERR!|error) |ERROR: (Could not|No matching)|E: Unable).*`)},
	Migrate: {lazy.Regexp(`(?m)^(All migrations have been|== .* migrated).*`),
		lazy.Regexp(`(?m)^(Traceback \(most|(rails|rake) aborted!|Error: P\d+|ERROR: Migration|FAILED: |.*SQLSTATE\[).*`)},
	Deploy: {lazy.Regexp(`(?m)^.{0,4}(Deploy(ment)? complete|Apply complete|Deployed |STATUS: deployed|` +
		`deployment .* successfully rolled out).*`),
		lazy.Regexp(`(?m)^(.{0,4}(Deploy(ment)? failed|Error: |\[ERROR\] )|ERROR: \(gcloud|Error from server|error: |` +
			`.*\b(UPDATE|CREATE)_FAILED|.*\b(failed|unreachable)=[1-9]).*`)},
}

func (r *reader) addActions(l *commandLine) {
	failed := map[*step]bool{}
	for _, s := range l.steps {
		if kind := s.previews(); kind != "" {
			preview := &Action{Place: l.Place, Kind: kind, Command: s.command, Result: Unknown, Line: runner.LastLine(s.output)}
			r.Previews = append(r.Previews, preview)
		}
		name, p := s.attempt()
		if p.kind == "" {
			continue
		}
		result, line := s.actionResult(p.kind)
		if result == Passed || !s.waitsFor(func(earlier *step) bool { return failed[earlier] }) {
			failed[s] = result == Failed
			r.addAction(p, Action{Place: l.Place, Name: name, Command: s.command, Result: result, Line: line,
				SkipsHooks: s.skipsHooks(), Refused: s.isRefusedByHook(result)})
		}
	}
}

// addToolAction notes what a call to a tool, such as one of an MCP server, did on a git host or a tracker.
func (r *reader) addToolAction(at Place) {
	e := at.Event
	if p := hostPurpose(e.Tool); p.kind != "" && e.Status != event.Denied {
		result := cmp.Or(map[event.Status]Result{event.OK: Passed, event.Failed: Failed}[e.Status], Unknown)
		r.addAction(p, Action{Place: at, Name: e.Tool, Command: e.Tool, Result: result, Line: actionOutputs[p.kind].good().FindString(e.Output)})
	}
}

func (r *reader) addAction(p purpose, action Action) {
	action.Kind, action.Text = p.kind, action.Event.Text
	r.Actions = append(r.Actions, new(action))
	if action.Kind, action.Implied = p.implied, true; p.implied != "" && action.Result != Failed {
		r.Actions = append(r.Actions, &action)
	}
}

func (s *step) actionResult(kind ActionKind) (Result, string) {
	output := plaintext.WithoutTerminalCodes(s.output)
	good := actionOutputs[kind].good().FindString(output)
	if good == "Everything up-to-date" && strings.Contains(s.output, "fatal: the remote end hung up") {
		good = "" // git ends a broken transfer so
	}
	if good != "" || s.succeeded() {
		return Passed, strings.TrimSpace(good)
	}
	if bad := actionOutputs[kind].bad().FindString(output); bad != "" {
		return Failed, strings.TrimSpace(bad)
	}
	if line := s.signOfCommit(); s.git == "commit" && line != "" {
		return Passed, line
	}
	wouldHaveSaidSo := s.git == "commit" && s.Decides && !s.hasArg("-q", "--quiet") && !s.Event.Clipped
	if s.blamed() || s.Event.Status == event.Failed && wouldHaveSaidSo {
		return Failed, s.failure()
	}
	return Unknown, ""
}

var (
	commitStatistics = lazy.Regexp(`(?m)^ ?(\d+ files? changed, |(create|delete) mode \d+ |rename .* \(\d+%\)$|ok [0-9a-f]{7}$).*`)
	loggedCommit     = lazy.Regexp(`(?m)^[0-9a-f]{7,40} (?:\(HEAD[^)]*\) )?(.{8,})`)
)

// signOfCommit finds what is left of git's report behind a pipe, or the commit's subject in a log that the line then printed.
func (s *step) signOfCommit() string {
	if logged := loggedCommit().FindStringSubmatch(s.output); logged != nil && strings.Contains(s.script(), strings.TrimSpace(logged[1])) {
		return logged[0]
	}
	if strings.Contains(s.Event.Text, "stat ") || strings.Contains(s.Event.Text, "--stat") || s.has((*step).Moves) {
		return ""
	}
	return strings.TrimSpace(commitStatistics().FindString(s.output))
}
