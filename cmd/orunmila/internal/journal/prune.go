package journal

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/cmd/orunmila/internal/console"
	"github.com/orunmila-dev/orunmila/report"
)

// Prune removes what has been idle for a span or, if none is given, all but the latest sessions.
func Prune(store capture.Store, keep int, olderThan string, dryRun bool) error {
	holdings, err := store.Holdings()
	if err != nil {
		return err
	}
	old, err := oldHoldings(holdings, keep, olderThan)
	if err != nil {
		return err
	}
	return remove(store, withoutNeeded(old, holdings), dryRun)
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

func remove(store capture.Store, holdings []capture.Holding, dryRun bool) (err error) {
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
		state := console.ByteSize(h.Bytes)
		if h.Missing {
			state = "already missing"
		}
		fmt.Printf("%s %s (%s, %s)\n", verb, report.Harmless(h.File), h.Modified.UTC().Format(time.DateOnly), state)
		files, freed = files+1, freed+h.Bytes
	}
	summary := fmt.Sprintf("%s %s, %s.", verb, console.Quantity(files, "file"), console.ByteSize(freed))
	if fmt.Println(summary); dryRun || files == 0 {
		return err
	}
	_, unrecorded := store.Record(capture.Entry{Agent: "orunmila", Action: "prune", Summary: summary})
	return errors.Join(err, unrecorded)
}
