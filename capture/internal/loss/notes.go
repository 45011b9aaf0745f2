package loss

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/scan"
	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// notesDir lies in a work tree's folder of the ledger. Where that cannot be written, spareNotesDir lies in git's folder.
const (
	notesDir      = "lost"
	spareNotesDir = "orunmila-lost"
)

// note says that a hook lost something. It is an empty file whose name says it all, since a full disk has room for no more.
type note struct {
	file    string
	cause   event.LossCause
	session string
	// head is the commit that was checked out.
	head string
	// call and path are keys of the call, and of a file that it is known to have written.
	call, path string
	// from and to are when a call ran that may have written any file. Other notes have no from.
	from, to time.Time
}

func shortHash(name string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(name))) }

func (n note) name() string {
	from := ""
	if !n.from.IsZero() {
		from = strconv.FormatInt(n.from.UnixNano(), 10)
	}
	return strings.Join([]string{string(n.cause), n.session, n.head, n.call, n.path, from}, "+")
}

func notesDirs(repo *gitint.Repo, treeDir string) []string {
	return []string{filepath.Join(treeDir, notesDir), filepath.Join(repo.GitDir, spareNotesDir)}
}

// readNotes returns a work tree's notes, newest first.
func readNotes(repo *gitint.Repo, treeDir string) (notes []note) {
	for _, dir := range notesDirs(repo, treeDir) {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			fields := strings.Split(file.Name(), "+")
			if len(fields) != 6 {
				continue
			}
			n := note{cause: event.LossCause(fields[0]), session: fields[1], head: fields[2], call: fields[3], path: fields[4]}
			if from, err := strconv.ParseInt(fields[5], 10, 64); err == nil {
				n.from = time.Unix(0, from)
			}
			n.file = filepath.Join(dir, file.Name())
			n.to = statefile.Modified(n.file)
			notes = append(notes, n)
		}
	}
	slices.SortFunc(notes, func(a, b note) int { return b.to.Compare(a.to) })
	return notes
}

// add notes the loss of an event that began after from, with what it may have written.
func (l Log) add(cause event.LossCause, e event.Event, from time.Time) (err error) {
	const mostNotes, mostPaths = 1000, 50
	like := note{cause: cause, session: l.name(), head: l.Repo.HeadID()}
	if cause == event.Unscanned {
		like.call = shortHash(e.CallID)
	}
	notes := []note{like}
	if scan.EndsCall(e) && scan.MayWriteUnseen(e) && !e.Scanned {
		notes[0].from = from
	}
	paths := changedPaths(e)
	for _, name := range paths[:min(len(paths), mostPaths)] {
		like.path = shortHash(name)
		notes = append(notes, like)
	}
	for _, dir := range notesDirs(l.Repo, l.treeDir()) {
		err = os.MkdirAll(dir, 0o700)
		for _, n := range notes {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, n.name()), nil, 0o600))
		}
		if err == nil {
			break
		}
	}
	all := readNotes(l.Repo, l.treeDir())
	for _, old := range all[min(len(all), mostNotes):] {
		err = errors.Join(err, os.RemoveAll(old.file))
	}
	return err
}

// changedPaths returns the files that a call is seen to have changed, or that its command line says it changes.
func changedPaths(e event.Event) (paths []string) {
	if e.Kind == event.Disk || e.Status == event.Started || e.Status == event.Denied {
		return nil
	}
	for _, change := range e.Changes {
		paths = append(paths, change.Path)
	}
	if e.Kind != event.Command || e.Scanned {
		return paths
	}
	steps, _ := shell.Parse(e.CommandLine())
	for _, step := range steps {
		names := step.Outputs
		if step.InPlace() || step.Program() == "tee" || step.Program() == "rm" {
			names = slices.Concat(names, step.Operands())
		}
		for _, name := range names {
			if !event.IsAbs(name) {
				paths = append(paths, path.Join(e.Dir, step.Dir, name))
			}
		}
	}
	return paths
}
