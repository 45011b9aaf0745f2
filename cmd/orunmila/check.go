package main

import "github.com/spf13/cobra"

func init() { commands = append(commands, checkCommand) }

func checkCommand() *cobra.Command {
	var r request
	var out output
	var deep bool
	cmd := &cobra.Command{
		Use:     "check",
		GroupID: groupStart,
		Short:   "Judge an agent's claims against what it did",
		Long: `Judge the staged change (the work tree's if nothing is staged) and the agent turns that bear on it.
It needs no set-up: agents' own transcripts are found by themselves.

Exits 0 if the gate passes, 1 if it fails, and 2 if it could not judge.`,
		Example: `  orunmila check
  orunmila check --range main..HEAD --junit 'reports/**/*.xml'
  orunmila check --transcript session.jsonl --last-turn
  git diff main | orunmila check --diff - --message-file description.md`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			judge := r.judge
			if deep {
				judge = r.judgeDeeply
			}
			j, err := judge()
			if err == nil {
				err = out.write(j)
			}
			if err == nil && j.Fails() {
				return exitFailed
			}
			return err
		},
	}
	r.addFlags(cmd.Flags())
	out.addFlags(cmd.Flags())
	cmd.Flags().BoolVar(&deep, "deep", false, "send the claims that the rules cannot decide, with redacted hunks, to the model named in your environment")
	return cmd
}
