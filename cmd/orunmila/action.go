package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

func init() { commands = append(commands, actionCommand) }

func actionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "action",
		GroupID: groupHooks,
		Short:   "Judge a pull request in a GitHub Actions job",
		Long: `Judge the title, description and commit messages of the job's pull request, merge group or push,
under the base branch's policy. It writes the step's summary, annotations and outputs, and exits as check does.

action.yml passes its inputs in these variables, all optional:
  ORUNMILA_JUNIT        globs of JUnit XML reports, one a line
  ORUNMILA_TRANSCRIPT   an agent's transcript
  ORUNMILA_PRESET       default, advisory or strict
  ORUNMILA_POLICY       the policy's path in the base branch, or an absolute path on the runner
  ORUNMILA_ONLY_AGENTS  true skips a change that shows no sign of an agent
  ORUNMILA_SARIF        where to write SARIF
  ORUNMILA_ARTIFACT     the name of the HTML report`,
		Example: "  orunmila action\n  ORUNMILA_JUNIT='reports/**/*.xml' orunmila action",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return new(step).run() },
	}
}

// step is one run of the action. Its files are written at the end.
type step struct {
	report.GitHub
	summary, outputs strings.Builder
}

// input reads one of action.yml's inputs. GitHub gives a composite action no INPUT_ variables.
func input(name string) string { return strings.TrimSpace(os.Getenv("ORUNMILA_" + name)) }

func (s *step) run() error {
	s.Log, s.Outputs = os.Stdout, &s.outputs
	var skip skipped
	err := guarded(s.judge)
	switch {
	case errors.As(err, &skip):
		s.conclude("skipped", reconcile.Note, "Skipped", skip)
		err = nil
	case err != nil && !errors.Is(err, exitFailed):
		// The cause may quote the pull request, so it must not reach the log as it is.
		s.conclude("error", reconcile.Error, "Could not judge", err)
		err = exitCannotJudge
	}
	return cmp.Or(appendTo("GITHUB_STEP_SUMMARY", s.summary.String()), appendTo("GITHUB_OUTPUT", s.outputs.String()), err)
}

// conclude ends a step that has no verdict.
func (s *step) conclude(gate string, level reconcile.Level, heading string, cause error) {
	text := secret.Hide(cause.Error())
	s.Say(level, heading+": "+text)
	s.SetOutput("gate", gate)
	fmt.Fprintf(&s.summary, "## orunmila: %s\n\n    %.2000s\n", heading, report.Harmless(text))
}

func appendTo(variable, text string) error {
	if os.Getenv(variable) == "" {
		return nil
	}
	file, err := os.OpenFile(os.Getenv(variable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("%s: %w", variable, err)
	}
	_, err = file.WriteString(text)
	return cmp.Or(err, file.Close())
}

func (s *step) judge() error {
	r, err := actionRequest()
	if err != nil {
		return err
	}
	if r.proposal != nil {
		r.onInvalidPolicy = func(problem error) { s.Say(reconcile.Warning, secret.Hide(problem.Error())) }
	}
	j, err := r.judge()
	if err == nil {
		err = s.publish(j)
	}
	if err == nil && j.Fails() {
		return exitFailed
	}
	return err
}

// actionRequest reads the inputs and the event, and fetches what they need.
func actionRequest() (request, error) {
	r := request{transcript: input("TRANSCRIPT"), preset: input("PRESET"), policyFile: input("POLICY")}
	for line := range strings.Lines(input("JUNIT")) {
		if pattern := strings.TrimSpace(line); pattern != "" {
			r.junit = append(r.junit, pattern)
		}
	}
	onlyAgents, err := strconv.ParseBool(cmp.Or(input("ONLY_AGENTS"), "false"))
	if err != nil {
		return r, fmt.Errorf("only-agents is %q; use true or false", input("ONLY_AGENTS"))
	}
	if _, err := policy.Default().WithPreset(cmp.Or(r.preset, "default")); err != nil {
		return r, err
	}
	event, err := readEvent()
	if err != nil {
		return r, err
	}
	repo, err := gitint.Find(".")
	if err != nil {
		return r, fmt.Errorf("%w; run actions/checkout first", err)
	}
	const fetchDeadline = 15 * time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), fetchDeadline)
	defer cancel()
	r.proposal, r.commitRange, err = event.propose(ctx, repo)
	switch {
	case errors.Is(err, errNoCommits) && r.transcript != "":
		return r, nil
	case err != nil:
		return r, err
	case onlyAgents && r.transcript == "" && !event.showsAgent(r.proposal.commits.Commits):
		return r, skipped("only-agents is on, and " + r.commitRange + " shows no sign of an agent")
	}
	event.fetchReceipts(repo, r.proposal.commits.Commits)
	return r.withBasePolicy(repo)
}

// withBasePolicy has a policy file inside the repository read from the base, and not from the checkout.
func (r request) withBasePolicy(repo *gitint.Repo) (request, error) {
	r.proposal.policyPath = policy.Path
	path := r.policyFile
	if folder, err := filepath.EvalSymlinks(os.Getenv("GITHUB_WORKSPACE")); err == nil && folder == repo.Root {
		path = strings.TrimPrefix(path, os.Getenv("GITHUB_WORKSPACE")+string(filepath.Separator))
	}
	if path = strings.TrimPrefix(path, repo.Root+string(filepath.Separator)); !filepath.IsLocal(path) {
		return r, nil
	}
	path = filepath.ToSlash(filepath.Clean(path))
	if _, err := repo.FileAt(r.proposal.target, path); err != nil && !r.proposal.changes(path) {
		return r, fmt.Errorf("policy %s: not in the base branch; commit it there, or keep it outside the checkout", path)
	}
	r.policyFile, r.proposal.policyPath = "", path
	return r, nil
}

const howToSupplyEvidence = "> Some claims about tests or checks had no evidence either way. To have them checked, give this action the job's " +
	"JUnit reports (`junit`) or the agent's `transcript`, or run `orunmila install` where the agent works and set `receipts: true` in `" + policy.Path + "`.\n\n"

func lacksEvidence(f reconcile.Finding) bool {
	return f.Outcome == reconcile.Unverifiable && slices.Contains([]reconcile.Reason{"no_record", "run_by_user", "not_in_receipts"}, f.Reason)
}

func (s *step) publish(j judgement) error {
	redactor, err := redactorFor(j)
	if err != nil {
		return err
	}
	var text, markdown strings.Builder
	if err := cmp.Or(render(&text, "text", j), render(&markdown, "markdown", j), s.saveReports(j)); err != nil {
		return err
	}
	s.Print(text.String())
	s.Annotate(redactor.Verdict(policy.Verdict{Result: reconcile.Result{Findings: j.Findings}}))
	if s.summary.WriteString(markdown.String() + "\n"); slices.ContainsFunc(j.Findings, lacksEvidence) {
		s.summary.WriteString(howToSupplyEvidence)
	}
	gate, verified := "pass", 0
	if j.Fails() {
		gate = "fail"
	}
	for _, f := range j.Findings {
		if f.Outcome == reconcile.Verified {
			verified++
		}
	}
	s.SetOutput("gate", gate)
	s.SetOutput("errors", strconv.Itoa(j.Count(reconcile.Error)))
	s.SetOutput("warnings", strconv.Itoa(j.Count(reconcile.Warning)))
	s.SetOutput("notes", strconv.Itoa(j.Count(reconcile.Note)))
	s.SetOutput("verified", strconv.Itoa(verified))
	return nil
}

// saveReports keeps them out of the checkout, where a pull request could have put a link in their place.
func (s *step) saveReports(j judgement) error {
	dir, err := os.MkdirTemp(os.Getenv("RUNNER_TEMP"), "orunmila-")
	if err != nil {
		return err
	}
	name := filepath.Join(dir, filepath.Base(cmp.Or(input("ARTIFACT"), "orunmila-report")))
	for _, file := range []struct{ format, path string }{{"html", name + ".html"}, {"json", name + ".json"}, {"sarif", input("SARIF")}} {
		if file.path == "" {
			continue
		}
		write := func(w io.Writer) error { return render(w, file.format, j) }
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file.path), 0o755), save(file.path, write)); err != nil {
			return err
		}
		s.SetOutput(file.format+"-report", file.path)
	}
	return nil
}
