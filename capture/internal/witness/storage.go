package witness

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/ledger"
	"github.com/orunmila-dev/orunmila/capture/internal/loss"
	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
)

func scansDir(treeDir string) string { return filepath.Join(treeDir, "scans") }

// Prepare makes a work tree's folders while there is room for them. It first removes the copies
// of dirty files that release 0.1 kept for its scans, in every work tree.
func Prepare(treeDir string) (err error) {
	if _, missing := os.Stat(scansDir(treeDir)); missing == nil {
		return nil
	}
	trees, _ := os.ReadDir(filepath.Dir(treeDir))
	for _, tree := range trees {
		dir := filepath.Join(filepath.Dir(treeDir), tree.Name())
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.IsDir() && strings.HasSuffix(entry.Name(), ".d") {
				err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name(), "scan")))
			} else if entry.Name() == "sentinel" {
				err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
			}
		}
	}
	return errors.Join(err, loss.Prepare(treeDir), os.MkdirAll(scansDir(treeDir), 0o700))
}

func (w Witness) scanner() scan.Scanner {
	return scan.Scanner{Repo: w.Repo, Dir: scansDir(w.treeDir()), Name: filepath.Base(w.File)}
}

// Lists that a session's hooks keep beside its sidecars.
const (
	runningList = "running" // the calls that have started and not ended
	editedList  = "written" // the files that edit tools changed since the last scan
	missedList  = "missed"  // the moments at which no scan could be made
)

func (w Witness) state(list string) string { return filepath.Join(ledger.SidecarDir(w.File), list) }

func (w Witness) list(name string) []string { return statefile.List(w.state(name)) }

func (w Witness) setList(name string, items []string) error {
	return statefile.SetList(w.state(name), items)
}

func (w Witness) treeDir() string { return filepath.Dir(w.File) }

func (w Witness) losses() loss.Log { return loss.Log{Repo: w.Repo, File: w.File} }

// Forget drops the session's last scan.
func (w Witness) Forget() error { return w.scanner().Forget() }

// ForgetMissed gives up on the calls that still wait for a scan.
func (w Witness) ForgetMissed() error { return os.RemoveAll(w.state(missedList)) }
