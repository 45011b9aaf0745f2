package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
)

func checkCommand() *cobra.Command {
	r := pipeline.Request{AlsoCommitted: true}
	var out pipeline.Output
	var deep bool
	cmd := &cobra.Command{
		Use:     "check",
		GroupID: groupStart,
		Short:   "Judge an agent's claims against what it did",
		Long: `Judge the staged change (the work tree's if nothing is staged) and the agent turns that bear on it.
While nothing is staged it also shows what would stop a push, and on a clean tree it judges the latest turn.
It needs no set-up: agents' own transcripts are found by themselves.

Exits 0 if the gate passes, 1 if it fails, and 2 if it could not judge.`,
		Example: `  orunmila check
  orunmila check --range main..HEAD --junit 'reports/**/*.xml'
  orunmila check --transcript session.jsonl --last-turn
  git diff main | orunmila check --diff - --message-file description.md`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return inspect.Check(r, out, deep) },
	}
	addRequestFlags(cmd.Flags(), &r)
	cmd.Flags().StringVar(&out.Format, "format", "text", "print as `FORMAT`: text, json, markdown, sarif or html")
	cmd.Flags().StringVar(&out.HTMLFile, "html", "", "also write the HTML report to `FILE`")
	cmd.Flags().BoolVar(&out.All, "all", false, "in text, also show verified, settled and unverifiable claims")
	addKeepHomeFlag(cmd.Flags(), &out.KeepHome)
	cmd.Flags().BoolVar(&deep, "deep", false,
		"send the claims that the rules cannot decide, with redacted hunks, to the model named in your environment")
	return cmd
}
