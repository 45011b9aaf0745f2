package evidence

import (
	"regexp"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/lazy"
)

// purpose is the action that a step or a tool attempts, and any that is its by-product.
type purpose struct{ kind, implied ActionKind }

// actionCommands has a dot between a program and each of its subcommands.
var actionCommands = lazy.Table(func() map[purpose]string {
	return map[purpose]string{
		{kind: Commit}: "git.commit git.cherry-pick git.revert git.am jj.commit jj.describe jj.squash jj.new gt.create gt.modify " +
			"hg.commit sl.commit sl.amend but.commit svn.commit cz.commit",
		{kind: Push}:        "git.push jj.git.push hg.push sl.push but.push",
		{PullRequest, Push}: "gt.submit gt.ss gt.stack.submit sl.pr.submit",
		{kind: PullRequest}: "gh.pr.create glab.mr.create hub.pull-request tea.pr.create az.repos.pr.create",
		{Merge, Commit}:     "git.merge gh.pr.merge glab.mr.merge gt.merge",
		{Rebase, Commit}:    "git.rebase jj.rebase gt.restack gt.sync gh.pr.update-branch",
		{kind: Release}: "git.tag gh.release.create gh.release.edit gh.release.upload glab.release.create npm.publish pnpm.publish " +
			"yarn.publish bun.publish cargo.publish uv.publish poetry.publish twine.upload gem.push dotnet.nuget.push " +
			"goreleaser.release changeset.publish vsce.publish docker.push mix.hex.publish",
		{Release, Commit}: "npm.version cargo.release release-it cz.bump",
		{kind: Issue}: "gh.issue.create gh.issue.edit gh.issue.comment gh.issue.close gh.issue.reopen gh.pr.edit gh.pr.comment " +
			"gh.pr.review gh.pr.close gh.pr.ready glab.issue.create glab.issue.note glab.issue.update glab.mr.note glab.mr.update",
		{kind: Deploy}: "terraform.apply tofu.apply pulumi.up kubectl.apply kubectl.rollout.restart helm.upgrade helm.install " +
			"railway.up ansible-playbook terragrunt.apply kubectl.rollout.status kubectl.set.image helmfile.apply helmfile.sync " +
			"argocd.app.sync skaffold.run aws.ecs.update-service aws.lambda.update-function-code az.deployment.group.create azd.up",
		{kind: Migrate}: "alembic.upgrade prisma.db.push drizzle-kit.push supabase.db.push dotnet.ef.database.update goose.up " +
			"diesel.migration.run mix.ecto.migrate liquibase.update sqlx.migrate.run dbmate.up",
	}
})

var (
	installers = lazy.Set("npm pnpm yarn bun pip pip3 uv poetry pipx cargo go gem bundle composer" +
		" dotnet brew apt apt-get dnf conda mise rustup deno mix flutter dart")
	installVerbs = lazy.Set("install i add ci get sync require restore use deps.get")
	inspections  = lazy.Set("get describe status logs list ls show history output")
	listsTags    = lazy.Set("-l --list -d --delete -n --contains --points-at --merged -v")
)

var (
	dryRunFlag  = lazy.Regexp(`^(--dry-?run(=(client|server|true))?|--what-if|--pretend|--noop|--no-execute-changeset|--check|--sql)$`)
	planCommand = lazy.Regexp(`^((terraform|tofu|terragrunt)( -\S+)* plan|pulumi preview|(cdk|kubectl|helm|helmfile) diff|helm template|` +
		`cdk synth)\b`)
)

// previews returns the kind of action that a step only plans or tries out.
func (s *step) previews() ActionKind {
	switch {
	case planCommand().MatchString(s.command):
		return Deploy
	case s.git != "commit" && slices.ContainsFunc(s.Args, dryRunFlag().MatchString):
		_, p := s.purpose()
		return p.kind
	}
	return ""
}

// attempt returns the words that name a step's action, and its purpose.
func (s *step) attempt() (name string, p purpose) {
	if slices.ContainsFunc(s.Args, dryRunFlag().MatchString) {
		return "", purpose{}
	}
	return s.purpose()
}

func (s *step) purpose() (name string, p purpose) {
	switch {
	case s.git == "" && s.Looks() || s.hasArg("--help", "-h", "--abort", "--quit", "--show-current-patch"):
		return "", purpose{}
	case s.git != "":
		return "git " + s.git, s.gitPurpose()
	case strings.HasPrefix(s.command, "gh api "):
		return "gh api", s.requestPurpose()
	}
	words := append([]string{s.Program()}, s.Operands()...)
	for i, word := range words[:min(4, len(words))] {
		listed, isListed := actionCommands(strings.Join(words[:i+1], "."))
		switch {
		case isListed:
			return strings.Join(words[:i+1], " "), listed
		case i == 0 && (strings.HasPrefix(word, "deploy") || word == "vercel" && s.hasArg("--prod")):
			return word, purpose{kind: Deploy}
		case i == 0:
		case inspections(word): // kubectl get deploy
			return "", purpose{}
		case i < 3 && installers(words[0]) && installVerbs(word):
			return words[0] + " " + word, purpose{kind: Install}
		case strings.HasSuffix(":"+word, ":migrate") && !s.hasArg("status", "create", "diff"):
			return words[0] + " migrate", purpose{kind: Migrate}
		case strings.HasPrefix(word+":", "deploy:") && !plainTools(words[0]):
			return words[0] + " deploy", purpose{kind: Deploy}
		}
	}
	return "", purpose{}
}

func (s *step) gitPurpose() purpose {
	isFlag := func(arg string) bool { return strings.HasPrefix(arg, "-") }
	switch {
	case s.git == "tag" && (slices.ContainsFunc(s.gitArgs, listsTags) || all(s.gitArgs, isFlag)),
		oneOf(s.git, "cherry-pick", "revert") && s.hasArg("-n", "--no-commit"):
		return purpose{}
	case s.git == "pull" && s.hasArg("--rebase", "-r"):
		return purpose{kind: Rebase}
	case s.git == "pull", s.git == "merge" && s.hasArg("--no-commit", "--squash", "--ff-only"):
		return purpose{kind: Merge}
	}
	listed, _ := actionCommands("git." + s.git)
	return listed
}

// hostActions are told by the name of a tool, or by the path or mutation of an API request. The first match counts.
var hostActions = []struct {
	pattern func() *regexp.Regexp
	purpose purpose
}{
	{lazy.Regexp(`(?i)merge_?(pull_?request|pr\b)|pulls/[^/ ]+/merge\b`), purpose{Merge, Commit}},
	{lazy.Regexp(`(?i)(create|open|make)_?(pull_?request|merge_?request|pr)\b|/pulls( |$)`), purpose{kind: PullRequest}},
	{lazy.Regexp(`(?i)push_files|file_ops__(commit|delete)_files|create_or_update_file|report_progress|createCommitOnBranch|/contents/`),
		purpose{Commit, Push}},
	{lazy.Regexp(`(?i)git_commit|create_commit|/git/commits`), purpose{kind: Commit}},
	{lazy.Regexp(`(?i)git_push|update_ref|/git/refs`), purpose{kind: Push}},
	{lazy.Regexp(`(?i)create_?(release|tag)|/releases\b`), purpose{kind: Release}},
	{lazy.Regexp(`(?i)(apply|run)_migration`), purpose{kind: Migrate}},
	{lazy.Regexp(`(?i)(^|[_.-])deploy(_|$)`), purpose{kind: Deploy}},
	{lazy.Regexp(`(?i)(create|update|save|add|edit|close|reply|resolve|submit)\w*?(issue|ticket|comment|pull_?request|review)|` +
		`(issue|review)_write|/(issues|pulls)\b`), purpose{kind: Issue}},
}

func hostPurpose(name string) purpose {
	for _, row := range hostActions {
		if row.pattern().MatchString(name) {
			return row.purpose
		}
	}
	return purpose{}
}

var (
	writingRequest = lazy.Regexp(` (-X ?|--method[ =])(POST|PATCH|PUT)| (-f|-F|--field|--raw-field|--input) `)
	readingRequest = lazy.Regexp(` (-X ?|--method[ =])(GET|DELETE)`)
)

func (s *step) requestPurpose() purpose {
	_, subject, _ := strings.Cut(s.command, "mutation")
	if i := slices.IndexFunc(s.Args, func(arg string) bool { return strings.Contains(arg, "repos/") }); !s.hasArg("graphql") {
		subject = s.Args[max(i, 0)]
	}
	if !writingRequest().MatchString(s.command) || readingRequest().MatchString(s.command) {
		return purpose{}
	}
	return hostPurpose(subject)
}
