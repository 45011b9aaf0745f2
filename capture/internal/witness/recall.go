package witness

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/internal/diff"
)

// recall returns the lines that agents' latest edits show of a file.
type recall func(path string) []string

// recall reads the events when it is first asked. It spares that for the files whose changes will be dropped.
func (w Witness) recall(dropped []string) recall {
	byPath := sync.OnceValue(func() map[string][]string {
		lines := map[string][]string{}
		const mostOthers = 2 // uncommitted work is often that of the session before
		others := slices.DeleteFunc(w.scanner().Names(), func(name string) bool { return name == filepath.Base(w.File) })
		events, _, _ := ledger.Read(w.File, ledger.HookLookBack)
		for _, name := range others[:min(len(others), mostOthers)] {
			theirs, _, _ := ledger.Read(filepath.Join(w.treeDir(), name), ledger.HookLookBack)
			events = append(events, theirs...)
		}
		for _, e := range events {
			for _, change := range e.Changes {
				for _, hunk := range change.Hunks {
					for _, line := range hunk.Lines {
						lines[change.Path] = append(lines[change.Path], line[min(1, len(line)):])
					}
				}
			}
		}
		return lines
	})
	return func(path string) []string {
		if slices.Contains(dropped, path) {
			return nil
		}
		return byPath()[path]
	}
}

// withhold takes the lines out of changes that no call made. One that only takes back an
// agent's edit keeps them: they are on record already, and they show the revert.
func withhold(changes []diff.File, recall recall) []diff.File {
	for i, change := range changes {
		changes[i] = scan.Withheld(change)
		if change.Opaque {
			continue
		}
		known := map[string]bool{}
		for _, line := range recall(change.Path) {
			known[line] = true
		}
		isNew := func(line string) bool { return !known[line] }
		if !slices.ContainsFunc(change.Added(), isNew) && !slices.ContainsFunc(change.Removed(), isNew) {
			for h, hunk := range change.Hunks {
				change.Hunks[h].Scope = ""
				change.Hunks[h].Lines = slices.DeleteFunc(hunk.Lines, func(line string) bool { return line[0] == ' ' })
			}
			changes[i] = change
		}
	}
	return changes
}
