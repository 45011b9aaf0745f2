package journal

import (
	"fmt"
	"strconv"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/report"
)

// Verify checks the ledger, or a vault's if one is named.
func Verify(store capture.Store, vault Vault) error {
	verify, unit, lesser := store.Verify, "line", "note"
	if vault.Dir != "" {
		verify, unit, lesser = vault.folder().Verify, "block", "warning"
	}
	found, err := verify()
	if err != nil {
		return err
	}
	return printVerification(found, unit, lesser)
}

// printVerification gives the level lesser to the flaws that are no damage.
func printVerification(v capture.Verification, unit, lesser string) error {
	problems := 0
	for _, flaw := range v.Flaws {
		place, level := flaw.File, lesser
		if flaw.Line > 0 {
			place += ":" + strconv.Itoa(flaw.Line)
		}
		if !flaw.Explained {
			level, problems = "error", problems+1
		}
		fmt.Println(report.Harmless(place + ": " + level + ": " + flaw.Message))
	}
	read := console.Quantity(v.Lines, unit) + " in " + console.Quantity(v.Files, "file")
	if problems > 0 {
		fmt.Printf("Damaged: %s among %s.\n", console.Quantity(problems, "problem"), read)
		return console.ExitFailed
	}
	if lesser == "warning" && len(v.Flaws) > 0 {
		fmt.Printf("No errors, but %s among %s.\n", console.Quantity(len(v.Flaws), lesser), read)
		return nil
	}
	fmt.Printf("Whole: %s.\n", read)
	return nil
}
