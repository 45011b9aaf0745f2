package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/github"
)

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
  ORUNMILA_ARTIFACT     the name of the HTML report
  ORUNMILA_TOKEN        reads the pull request's waivers for a merge group or a push`,
		Example: "  orunmila action\n  ORUNMILA_JUNIT='reports/**/*.xml' orunmila action",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return github.Run() },
	}
}
