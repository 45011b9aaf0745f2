package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/gate"
)

func gateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "gate STAGE [ARG]...",
		GroupID: groupHooks,
		Short:   "Judge a commit or a push from a git hook: pre-commit, commit-msg or pre-push",
		Long: `Judge a commit or a push from a git hook. pre-commit judges the turns that bear on a commit, and commit-msg
its message. pre-push judges the turns behind the commits that no remote has, with what was said after them.
It prints nothing when nothing is wrong, and exits 1 to block. If it breaks, it says so and
lets git go on, unless the policy has "on_error: fail".

With "receipts: true", commit-msg adds a receipt to a commit that holds agent work, and
pre-push publishes the receipts of the commits being pushed.`,
		Example:   "  orunmila gate pre-commit\n  orunmila gate commit-msg .git/COMMIT_EDITMSG",
		Args:      cobra.MinimumNArgs(1),
		ValidArgs: []string{"pre-commit", "commit-msg", "pre-push"},
		RunE:      func(_ *cobra.Command, args []string) error { return gate.Run(args[0], args[1:]) },
	}
}
