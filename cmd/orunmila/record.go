package main

import (
	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/journal"
)

func recordCommand() *cobra.Command {
	var agent string
	cmd := &cobra.Command{
		Use:     "record --agent NAME",
		GroupID: groupJournal,
		Short:   "Add a receipt to the journal",
		Long: `Add the JSON object on standard input to the journal, and print its id. It works outside a repository too.
All keys are optional: ` + journal.BodyKeys + `.

Invalid input exits 2 and writes nothing.`,
		Example: `  echo '{"action":"deploy","subject":"shop/api","durationMs":8400}' | orunmila record --agent release-bot`,
		Args:    cobra.NoArgs,
		RunE:    withStore(func(store capture.Store, _ []string) error { return journal.Record(store, agent) }),
	}
	cmd.Flags().StringVar(&agent, "agent", "", "the `NAME` of whoever did it")
	return cmd
}
