package witness

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
)

// activeFor is how long after its last scan or write a session with an open turn counts as at work.
const activeFor = 10 * time.Minute

// activeDir has a file for each session with an open turn.
func (w Witness) activeDir() string { return filepath.Join(w.treeDir(), "active") }

func (w Witness) setActive(active bool) error {
	file := filepath.Join(w.activeDir(), filepath.Base(w.File))
	if !active {
		return os.RemoveAll(file)
	}
	if err := os.MkdirAll(w.activeDir(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, []byte{'\n'}, 0o600)
}

func (w Witness) othersActive() bool {
	return slices.ContainsFunc(statefile.Names(w.activeDir()), func(name string) bool {
		return name != filepath.Base(w.File) && time.Since(statefile.Modified(filepath.Join(w.activeDir(), name))) < activeFor
	})
}
