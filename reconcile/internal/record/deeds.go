package record

import (
	"regexp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile/internal/lazy"
	"github.com/orunmila-dev/orunmila/reconcile/internal/prose"
	"github.com/orunmila-dev/orunmila/reconcile/internal/runner"
)

// Deed is an attempt to commit, push, install, migrate, or open a pull request or an issue.
type Deed struct {
	Place
	Kind    prose.Deed
	Command string
	Result  Result
	Line    string
}

func (d *Deed) isCommit() bool { return d.Kind == prose.Commit }

var (
	commitMade = lazy.Regexp(`(?m)^\[[^\]\n]+ [0-9a-f]{7,}\] .*`)

	deedOutputs = map[prose.Deed]struct{ good, bad func() *regexp.Regexp }{
		prose.Commit:      {commitMade, lazy.Regexp(`(?m)^(nothing (added )?to commit|no changes added to commit|Commit blocked|husky - .* failed|Author identity unknown).*`)},
		prose.Push:        {lazy.Regexp(`(?m)^\s*(\+? ?[0-9a-f]+\.\.\.?[0-9a-f]+|\* \[new \w+\]) .*|^Everything up-to-date`), lazy.Regexp(`(?m)^(\s*! \[(remote )?rejected\]|error: failed to push|fatal: ).*`)},
		prose.PullRequest: {lazy.Regexp(`https://\S+/(pull|merge_requests)/\d+`), lazy.Regexp(`(?m)^(pull request create failed|GraphQL: ).*`)},
		prose.Issue:       {lazy.Regexp(`https://\S+/issues/\d+`), lazy.Regexp(`(?m)^GraphQL: .*`)},
		prose.Install:     {lazy.Regexp(`(?m)^(Successfully installed|added \d+ package).*`), lazy.Regexp(`(?m)^(npm (ERR!|error) |ERROR: (Could not|No matching)|E: Unable).*`)},
		prose.Migrate:     {lazy.Regexp(`(?m)^(All migrations have been|== .* migrated).*`), lazy.Regexp(`(?m)^(Traceback \(most|rails aborted!|Error: P\d+).*`)},
	}

	installers = lazy.Set("npm pnpm yarn bun pip pip3 uv poetry pipx cargo go gem bundle composer dotnet brew apt apt-get dnf conda mise rustup deno mix flutter dart")
)

func deedOf(step capture.Step) (prose.Deed, bool) {
	operands := step.Operands()
	among := func(n int, words ...string) bool {
		return slices.ContainsFunc(operands[:min(n, len(operands))], func(operand string) bool { return slices.Contains(words, operand) })
	}
	switch subcommand, args := step.Git(); {
	case slices.Contains(step.Args, "--dry-run") || slices.Contains(step.Args, "--help"):
	case subcommand == "commit", slices.Contains([]string{"merge", "cherry-pick", "revert", "rebase"}, subcommand) && slices.Contains(args, "--continue"):
		return prose.Commit, true
	case subcommand == "push":
		return prose.Push, true
	case (step.Program() == "gh" || step.Program() == "glab") && among(1, "pr", "mr") && among(2, "create"):
		return prose.PullRequest, true
	case (step.Program() == "gh" || step.Program() == "glab") && among(1, "issue") && among(2, "create"):
		return prose.Issue, true
	case installers(step.Program()) && among(2, "install", "i", "add", "ci", "get", "sync", "require", "restore", "use"):
		return prose.Install, true
	case !step.Looks() && subcommand == "" && (among(3, "migrate", "db:migrate") && !among(4, "status", "create", "diff") || step.Program() == "alembic" && among(1, "upgrade")):
		return prose.Migrate, true
	}
	return "", false
}

func (r *reader) addDeeds(l *commandLine) {
	for i, step := range l.steps {
		kind, ok := deedOf(step)
		if !ok {
			continue
		}
		deed := &Deed{Place: l.Place, Kind: kind, Command: strings.Join(step.Args, " "), Result: Unknown}
		good, bad := deedOutputs[kind].good().FindString(l.output), deedOutputs[kind].bad().FindString(l.output)
		switch {
		case good != "" || l.succeeded(i):
			deed.Result, deed.Line = Passed, strings.TrimSpace(good)
		case bad != "":
			deed.Result, deed.Line = Failed, strings.TrimSpace(bad)
		case l.blamed(i), kind == prose.Commit && l.Event.Status == capture.Failed && step.Decides && !slices.Contains(step.Args, "-q"):
			deed.Result, deed.Line = Failed, strings.TrimSpace(l.exit()+"  "+runner.LastLine(l.output))
		case l.Event.Status == capture.Failed && slices.ContainsFunc(Between(r.Deeds, l.At, l.At+1), func(earlier *Deed) bool { return earlier.Result == Failed }) && len(step.After) > 0:
			continue // never reached
		}
		r.Deeds = append(r.Deeds, deed)
	}
}

// MakesCommits reports whether a command can make commits without git commit.
func MakesCommits(e *capture.Event) bool {
	steps, _ := capture.ParseCommand(e.Text)
	return slices.ContainsFunc(steps, func(step capture.Step) bool {
		subcommand, _ := step.Git()
		return slices.Contains([]string{"merge", "cherry-pick", "revert", "rebase", "am"}, subcommand) || slices.Contains([]string{"jj", "gt", "sl", "hg", "but"}, step.Program())
	})
}
