package main

import (
	"github.com/spf13/cobra"
)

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
