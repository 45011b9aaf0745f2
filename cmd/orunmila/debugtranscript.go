package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/inspect"
)

func debugTranscriptCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "debug-transcript FILE",
		GroupID: groupInspect,
		Short:   "Show what can be read from an agent's transcript",
		Long: `Show a transcript's format, the turns, calls and claims that were read, and the types of row that were skipped.
Beyond the session's id and folder it prints only counts and names of tools, so it suits a bug report.
A file in a known format from which nothing could be read is an error.`,
		Example: "  orunmila debug-transcript ~/.codex/sessions/2026/11/02/rollout-2026-11-02T10-00-00-ID.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return inspect.Transcript(args[0]) },
	}
}
