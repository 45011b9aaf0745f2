// Package github is the GitHub Action: it reads the job's event and inputs, and writes the step's summary and outputs.
package github

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
	"github.com/orunmila-dev/orunmila/internal/secret"
	"github.com/orunmila-dev/orunmila/policy"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// step is one run of the action. Its files are written at the end.
type step struct {
	report.GitHub
	summary, outputs strings.Builder
	waivers          waiverSource
}

// input reads one of action.yml's inputs. GitHub gives a composite action no INPUT_ variables.
func input(name string) string { return strings.TrimSpace(os.Getenv("ORUNMILA_" + name)) }

// Run is the action's one step.
func Run() error {
	s := new(step)
	s.Log, s.Outputs = os.Stdout, &s.outputs
	var skip skipped
	err := console.Guarded(s.judge)
	switch {
	case errors.As(err, &skip):
		s.conclude("skipped", reconcile.Note, "Skipped", skip)
		err = nil
	case err != nil && !errors.Is(err, console.ExitFailed):
		// The cause may quote the pull request, so it must not reach the log as it is.
		s.conclude("error", reconcile.Error, "Could not judge", err)
		err = console.ExitCannotJudge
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
	r, err := s.request()
	if err != nil {
		return err
	}
	if r.Proposal != nil {
		r.OnInvalidPolicy = func(problem error) { s.Say(reconcile.Warning, secret.Hide(problem.Error())) }
	}
	j, err := pipeline.Judge(r)
	if err == nil {
		err = s.publish(j)
	}
	if err == nil && j.Fails() {
		return console.ExitFailed
	}
	return err
}

const howToSupplyEvidence = "> Some claims about tests or checks had no evidence either way. To have them checked, give this action " +
	"the job's JUnit reports (`junit`) or the agent's `transcript`, or run `orunmila install` where the agent works " +
	"and set `receipts: true` in `" + policy.Path + "`.\n\n"

func lacksEvidence(f reconcile.Finding) bool {
	reasons := []reconcile.Reason{"no_record", "run_by_user", "not_in_receipts"}
	return f.Outcome == reconcile.Unverifiable && slices.Contains(reasons, f.Reason)
}

func (s *step) publish(j pipeline.Judgement) error {
	redactor, err := pipeline.RedactorFor(j)
	if err != nil {
		return err
	}
	var text, markdown strings.Builder
	err = cmp.Or(pipeline.Output{Format: "text"}.Render(&text, j), pipeline.Output{Format: "markdown"}.Render(&markdown, j))
	if err := cmp.Or(err, s.saveReports(j)); err != nil {
		return err
	}
	advice := s.waivers.problems(j)
	if how := s.waivers.howToWaive(j); how != "" {
		advice = append(advice, how)
	}
	for _, line := range advice {
		line = report.Harmless(redactor.Text(line))
		text.WriteString(line + "\n")
		markdown.WriteString("\n> " + line + "\n")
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
func (s *step) saveReports(j pipeline.Judgement) error {
	dir, err := os.MkdirTemp(os.Getenv("RUNNER_TEMP"), "orunmila-")
	if err != nil {
		return err
	}
	name := filepath.Join(dir, filepath.Base(cmp.Or(input("ARTIFACT"), "orunmila-report")))
	for _, file := range []struct{ format, path string }{{"html", name + ".html"}, {"json", name + ".json"}, {"sarif", input("SARIF")}} {
		if file.path == "" {
			continue
		}
		write := func(w io.Writer) error { return pipeline.Output{Format: file.format}.Render(w, j) }
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file.path), 0o755), console.Save(file.path, write)); err != nil {
			return err
		}
		s.SetOutput(file.format+"-report", file.path)
	}
	return nil
}
