package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/journal"
)

func queryCommand() *cobra.Command {
	var f journal.Query
	cmd := &cobra.Command{
		Use:     "query",
		GroupID: groupJournal,
		Short:   "List receipts: what was recorded, and agents' turns and tool calls",
		Long: "List the journal's receipts, from every repository. Filters combine with AND.\n" +
			"A TIME is a date, an ISO 8601 time (both UTC unless they name an offset), or a span back from now such as 90m, 12h, 7d or 2w.",
		Example: "  orunmila query --status error --since 7d\n  orunmila query --agent codex --action agent-turn --format json",
		Args:    cobra.NoArgs,
		RunE:    withStore(func(store capture.Store, _ []string) error { return f.Print(store) }),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Agent, "agent", "", "only the agent `NAME`")
	flags.StringVar(&f.Action, "action", "", "only the action `NAME`, such as agent-turn or tool-call")
	flags.StringVar(&f.Status, "status", "", "only the `STATUS` ok, error or aborted")
	flags.StringVar(&f.Model, "model", "", "only the model `NAME`")
	flags.StringVar(&f.Subject, "subject", "", "only subjects that start with `TEXT`")
	flags.StringVar(&f.From, "since", "", "only what was recorded at or after `TIME`")
	flags.StringVar(&f.To, "until", "", "only what was recorded at or before `TIME`; a date includes its whole day")
	flags.StringVar(&f.Order, "order", "desc", "`ORDER` by time: desc or asc")
	flags.IntVar(&f.Limit, "limit", 100, "list at most `N`")
	flags.StringVar(&f.Format, "format", "table", "print as `FORMAT`: table or json")
	return cmd
}
