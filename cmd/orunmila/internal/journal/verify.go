package journal

import (
	"fmt"
	"strconv"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/report"
)

// Verify checks the ledger, or a vault's if one is named.
func Verify(store capture.Store, vault string) error {
	verify, unit := store.Verify, "line"
	if vault != "" {
		verify, unit = vaultFolder(vault).Verify, "block"
	}
	found, err := verify()
	if err != nil {
		return err
	}
	return printVerification(found, unit)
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
	read := console.Quantity(v.Lines, unit) + " in " + console.Quantity(v.Files, "file")
	if problems > 0 {
		fmt.Printf("Damaged: %s among %s.\n", console.Quantity(problems, "problem"), read)
		return console.ExitFailed
	}
	fmt.Printf("Whole: %s.\n", read)
	return nil
}
