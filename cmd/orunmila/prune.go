package main

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/report"
)

func init() { commands = append(commands, pruneCommand) }

func pruneCommand() *cobra.Command {
	var keep int
	var olderThan string
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "prune (--keep N | --older-than SPAN)",
		GroupID: groupJournal,
		Short:   "Remove old sessions from the ledger",
		Long: `Remove whole sessions with their sidecars, from every repository. --older-than also removes whole days of receipts.
A session stays while it has an open finding on work that can still be committed, in any work tree or stash.
Each prune is recorded, so that verify explains the gap.`,
		Example: "  orunmila prune --older-than 90d --dry-run\n  orunmila prune --keep 200",
		Args:    cobra.NoArgs,
	}
	cmd.RunE = withStore(func(store capture.Store, _ []string) error {
		if cmd.Flags().Changed("keep") == (olderThan != "") {
			return errors.New("give one of --keep N and --older-than SPAN")
		}
		holdings, err := store.Holdings()
		if err != nil {
			return err
		}
		old, err := oldHoldings(holdings, keep, olderThan)
		if err != nil {
			return err
		}
		return prune(store, withoutNeeded(old, holdings), dryRun)
	})
	cmd.Flags().IntVar(&keep, "keep", 0, "keep the `N` sessions that were active last")
	cmd.Flags().StringVar(&olderThan, "older-than", "", "remove what has been idle for `SPAN`, such as 12h, 90d or 8w")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only say what would be removed")
	return cmd
}

// oldHoldings takes them newest first, and returns them oldest first.
func oldHoldings(holdings []capture.Holding, keep int, olderThan string) (old []capture.Holding, err error) {
	var span time.Duration
	if olderThan != "" {
		if span, err = parseSpan(olderThan); err != nil {
			return nil, fmt.Errorf("--older-than: %w", err)
		}
	} else if keep < 0 {
		return nil, errors.New("--keep: must be 0 or more")
	}
	for _, h := range holdings {
		if h.Session != nil {
			keep--
		}
		if h.Missing || olderThan != "" && time.Since(h.Modified) >= span || olderThan == "" && h.Session != nil && keep < 0 {
			old = append(old, h)
		}
	}
	slices.Reverse(old)
	return old, nil
}

// withoutNeeded says which of the old holdings must stay, and returns the rest.
func withoutNeeded(old, all []capture.Holding) (unneeded []capture.Holding) {
	if len(old) == 0 {
		return nil
	}
	needs := needsOf(all)
	going := map[string]bool{}
	for _, h := range old {
		if why := needs.of(h); why != "" {
			fmt.Println(report.Harmless("Keeping " + h.File + ": " + why + "."))
		} else {
			unneeded, going[h.File] = append(unneeded, h), true
		}
	}
	// A person's runs and acknowledgements may settle the findings of any session that stays.
	staying := map[string]bool{}
	for _, h := range all {
		staying[path.Dir(h.File)] = staying[path.Dir(h.File)] || h.Session != nil && !going[h.File]
	}
	return slices.DeleteFunc(unneeded, func(h capture.Holding) bool {
		return !h.Missing && path.Base(h.File) == "person.own.jsonl" && staying[path.Dir(h.File)]
	})
}

func prune(store capture.Store, holdings []capture.Holding, dryRun bool) (err error) {
	verb, files, freed := "Removed", 0, int64(0)
	if dryRun {
		verb = "Would remove"
	}
	for _, h := range holdings {
		if !dryRun {
			if err = store.Prune(h); err != nil {
				break
			}
		}
		state := byteSize(h.Bytes)
		if h.Missing {
			state = "already missing"
		}
		fmt.Printf("%s %s (%s, %s)\n", verb, report.Harmless(h.File), h.Modified.UTC().Format(time.DateOnly), state)
		files, freed = files+1, freed+h.Bytes
	}
	summary := fmt.Sprintf("%s %s, %s.", verb, quantity(files, "file"), byteSize(freed))
	if fmt.Println(summary); dryRun || files == 0 {
		return err
	}
	_, unrecorded := store.Record(capture.Receipt{Agent: "orunmila", Action: "prune", Summary: summary})
	return errors.Join(err, unrecorded)
}

func byteSize(bytes int64) string {
	switch size := float64(bytes); {
	case size >= 1e9:
		return fmt.Sprintf("%.1f GB", size/1e9)
	case size >= 1e6:
		return fmt.Sprintf("%.1f MB", size/1e6)
	default:
		return fmt.Sprintf("%.1f kB", size/1e3)
	}
}
