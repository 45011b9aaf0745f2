package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/audit"
)

func init() { commands = append(commands, digestCommand) }

func digestCommand() *cobra.Command {
	var days int
	cmd := &cobra.Command{
		Use:     "digest",
		GroupID: groupJournal,
		Short:   "Sum up the journal as Markdown",
		Long:    "Print counts, statuses, tokens and durations by day, agent and action, how each agent's and model's claims fared, and recent errors.",
		Example: "  orunmila digest\n  orunmila digest --days 7 > week.md",
		Args:    cobra.NoArgs,
		RunE: withStore(func(store capture.Store, _ []string) error {
			collectLessOften()
			digest, err := digestOf(store, days)
			if err == nil {
				_, err = fmt.Print(digest)
			}
			return err
		}),
	}
	cmd.Flags().IntVar(&days, "days", 1, "cover the last `N` times 24 hours")
	return cmd
}

func digestOf(store capture.Store, days int) (string, error) {
	const mostDays = 36500
	if days < 1 || days > mostDays {
		return "", errors.New("--days: must be from 1 to 36500")
	}
	redactor, err := journalRedactor(store)
	if err != nil {
		return "", err
	}
	now := time.Now()
	since := now.Add(-time.Duration(days) * oneDay)
	digest := audit.NewDigest(since, now)
	err = warnOfDamage(store.EachReceipt(capture.Filter{Since: since}, digest.Add))
	return digest.Markdown(redactor.Text), err
}
