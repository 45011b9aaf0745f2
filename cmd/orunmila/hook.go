package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
)

func init() { commands = append(commands, hookCommand) }

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "hook ID [EVENT]",
		GroupID:            groupHooks,
		Short:              "Record one hook payload from an agent",
		Long:               "Record the hook payload on standard input. It always exits 0; problems go to errors.log in the ledger's folder.",
		Example:            "  orunmila hook claude-code < payload.json",
		DisableFlagParsing: true,
		RunE:               func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
}

// runHook never fails and never prints a problem: the agent might act on it.
func runHook(args []string) {
	store, err := capture.DefaultStore()
	if err != nil {
		store.Dir = os.DevNull // nothing can be recorded, but the agent still needs its answer
	}
	var answer capture.Answer
	err = guarded(func() (err error) {
		answer, err = store.Hook(args[0], strings.Join(args[1:], " "), os.Stdin)
		err = errors.Join(err, endTurn(store, answer.Stops))
		if answer.Commit != nil {
			err = errors.Join(err, gateCall(answer.Commit))
		}
		return err
	})
	if quiet := answer.Quiet(); len(quiet) > 0 {
		_, _ = os.Stdout.Write(quiet)
	}
	if err != nil {
		_ = store.LogProblem("hook "+args[0], err)
	}
}
