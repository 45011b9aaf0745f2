package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/audit"
)

func init() { commands = append(commands, recordCommand) }

func recordCommand() *cobra.Command {
	var agent string
	cmd := &cobra.Command{
		Use:     "record --agent NAME",
		GroupID: groupJournal,
		Short:   "Add a receipt to the journal",
		Long: `Add the JSON object on standard input to the journal, and print its id. It works outside a repository too.
All keys are optional: ` + audit.BodyKeys + `.

Invalid input exits 2 and writes nothing.`,
		Example: `  echo '{"action":"deploy","subject":"shop/api","durationMs":8400}' | orunmila record --agent release-bot`,
		Args:    cobra.NoArgs,
		RunE: withStore(func(store capture.Store, _ []string) error {
			receipt, err := readReceipt(agent)
			if err != nil {
				return err
			}
			stored, err := store.Record(receipt)
			if err == nil {
				fmt.Println(stored[0].ID)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&agent, "agent", "", "the `NAME` of whoever did it")
	return cmd
}

func readReceipt(agent string) (capture.Receipt, error) {
	data, err := readInput("receipt", "-")
	if err != nil {
		return capture.Receipt{}, err
	}
	receipt, unknown, err := audit.ParseBody(data)
	switch {
	case err != nil:
	case len(unknown) > 0:
		err = fmt.Errorf("%.60s: unknown key; the keys are %s", unknown[0], audit.BodyKeys)
	case agent == "" && receipt.Agent == "":
		err = errors.New("agent: name it with --agent NAME")
	case agent != "" && cmp.Or(receipt.Agent, agent) != agent:
		err = fmt.Errorf("agent: the receipt says %.80q, but --agent says %q", receipt.Agent, agent)
	}
	receipt.Agent = cmp.Or(agent, receipt.Agent)
	return receipt, err
}
