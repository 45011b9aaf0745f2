package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/reconcile"
)

func init() { commands = append(commands, gateCommand) }

func gateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "gate STAGE [ARG]...",
		GroupID: groupHooks,
		Short:   "Judge a commit from a git hook: pre-commit, commit-msg or pre-push",
		Long: `Judge a commit from a git hook. pre-commit judges the turns that bear on it, and commit-msg its message.
It prints nothing when nothing is wrong, and exits 1 to block. If it breaks, it says so and
lets the commit through, unless the policy has "on_error: fail".

With "receipts: true", commit-msg adds a receipt to a commit that holds agent work, and
pre-push publishes the receipts of the commits being pushed. pre-push never fails a push.`,
		Example:   "  orunmila gate pre-commit\n  orunmila gate commit-msg .git/COMMIT_EDITMSG",
		Args:      cobra.MinimumNArgs(1),
		ValidArgs: []string{"pre-commit", "commit-msg", "pre-push"},
		RunE: func(_ *cobra.Command, args []string) error {
			r := request{forCommit: true, onInvalidPolicy: warn}
			switch stage := args[0]; {
			case stage == "pre-push":
				if err := guarded(func() error { return publishReceipts(args[1:]) }); err != nil {
					warn(err)
				}
				return nil
			case stage == "commit-msg" && len(args) > 1:
				r.messageFile, r.onInvalidPolicy = args[1], func(error) {} // pre-commit has said so
			case stage == "commit-msg":
				return errors.New("gate commit-msg needs the message file")
			case stage != "pre-commit":
				return fmt.Errorf("unknown stage %q; use pre-commit, commit-msg or pre-push", stage)
			}
			err := guarded(r.gate)
			if err == nil || errors.Is(err, exitFailed) {
				return err
			}
			return r.gateBroke(err)
		},
	}
}

func (r request) gate() error {
	j, err := r.judge()
	if err != nil {
		return err
	}
	whole := j
	if r.messageFile != "" { // pre-commit has spoken of the turns
		j.Findings = slices.DeleteFunc(slices.Clone(j.Findings), func(f reconcile.Finding) bool { return f.Source.Turn > 0 })
		j.Coverage.BlindSpots = nil
	}
	if err = writeForCommit(j); j.Fails() {
		return exitFailed
	}
	if err := addReceipt(whole, r.messageFile); err != nil {
		warn(fmt.Errorf("this commit gets no receipt: %w", err))
	}
	return err
}

func (r request) gateBroke(cause error) error {
	warn(cause)
	repo, _ := gitint.Find(".")
	if own, _ := r.settings(repo, ""); own.policy.FailOnError {
		warn(errors.New("this commit could not be checked, and the policy has on_error: fail"))
		return exitFailed
	}
	warn(errors.New("this commit was not checked"))
	return nil
}
