package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/audit"
	"github.com/orunmila-dev/orunmila/report"
)

func init() { commands = append(commands, verifyCommand) }

func verifyCommand() *cobra.Command {
	var vault string
	cmd := &cobra.Command{
		Use:     "verify",
		GroupID: groupJournal,
		Short:   "Check that the ledger is whole",
		Long: `Check the ledger's hash chains, sidecars, ids and sequence numbers. A line torn by a crash and a recorded
prune are shown as notes, and do not count as damage.

Exits 0 if it is whole, 1 if it is not, and 2 if it could not be read.`,
		Example: "  orunmila verify\n  orunmila verify --vault ~/Notes",
		Args:    cobra.NoArgs,
		RunE: withStore(func(store capture.Store, _ []string) error {
			verify, unit := store.Verify, "line"
			if vault != "" {
				verify, unit = audit.Vault(vault).Verify, "block"
			}
			found, err := verify()
			if err != nil {
				return err
			}
			return printVerification(found, unit)
		}),
	}
	cmd.Flags().StringVar(&vault, "vault", "", "check the audit.v1 ledger of the vault in `DIR` instead")
	return cmd
}

func printVerification(v capture.Verification, unit string) error {
	problems := 0
	for _, flaw := range v.Flaws {
		place, level := flaw.File, "note"
		if flaw.Line > 0 {
			place += ":" + strconv.Itoa(flaw.Line)
		}
		if !flaw.Explained {
			level, problems = "error", problems+1
		}
		fmt.Println(report.Harmless(place + ": " + level + ": " + flaw.Message))
	}
	read := quantity(v.Lines, unit) + " in " + quantity(v.Files, "file")
	if problems > 0 {
		fmt.Printf("Damaged: %s among %s.\n", quantity(problems, "problem"), read)
		return exitFailed
	}
	fmt.Printf("Whole: %s.\n", read)
	return nil
}

func quantity(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
