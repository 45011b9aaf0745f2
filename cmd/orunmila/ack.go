package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/gate"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/pipeline"
)

func ackCommand() *cobra.Command {
	var r pipeline.Request
	var reason string
	cmd := &cobra.Command{
		Use:     "ack ID --reason TEXT",
		GroupID: groupGate,
		Short:   "Accept a finding, with a reason",
		Long: `Accept a finding, so that it no longer blocks on this machine. The reason is kept in your ledger and shown in your reports.
Reviewers and CI learn of it only from the receipt of a commit that you make afterwards, under "receipts: true" in the policy.
For a commit that is made already, waive the finding in the pull request.
Only a person can do this: it is refused from an agent's shell.`,
		Example: `  orunmila ack a3f9c1 --reason "ran the suite in the container"`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return gate.Acknowledge(r, args[0], reason) },
	}
	cmd.Flags().StringVar(&reason, "reason", "", "the `TEXT` that says why the finding should not block")
	cmd.Flags().StringVar(&r.Range, "range", "", "look for the finding in the commits `A..B`")
	cmd.Flags().StringVar(&r.MessageFile, "message-file", "", "look for the finding in the message in `FILE`")
	return cmd
}
