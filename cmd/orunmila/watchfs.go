package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
)

func watchFSCommand() *cobra.Command {
	var poll, quiet bool
	cmd := &cobra.Command{
		Use:     "watch-fs",
		GroupID: groupInspect,
		Short:   "Record every change to the work tree, whoever makes it",
		Long: "Record the changes that land on disk until interrupted. One that falls within an agent's turn, and that\n" +
			"no tool call explains, is reported as untracked_write. The gate works without it.",
		Example: "  orunmila watch-fs\n  orunmila watch-fs --poll    on a network or container mount",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return inspect.WatchDisk(poll, quiet) },
	}
	cmd.Flags().BoolVar(&poll, "poll", false, "look at intervals, for file systems that give no notice of changes")
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "do not list the changes")
	return cmd
}
