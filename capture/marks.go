package capture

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

	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/shell"
)

// marksDir lies in a work tree's folder of the ledger. Where that cannot be written, spareMarksDir lies in git's folder.
const (
	marksDir      = "lost"
	spareMarksDir = "orunmila-lost"
)

// mark says that a hook lost something. It is an empty file whose name says it all, since a full disk has room for no more.
type mark struct {
	file    string
	cause   Cause
	session string
	// head is the commit that was checked out.
	head string
	// call and path are keys of the call, and of a file that it is known to have written.
	call, path string
	// from and to are when a call ran that may have written any file. Other marks have no from.
	from, to time.Time
}

func shortHash(name string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(name))) }

func (m mark) name() string {
	from := ""
	if !m.from.IsZero() {
		from = strconv.FormatInt(m.from.UnixNano(), 10)
	}
	return strings.Join([]string{string(m.cause), m.session, m.head, m.call, m.path, from}, "+")
}

func marksDirs(repo *gitint.Repo, treeDir string) []string {
	return []string{filepath.Join(treeDir, marksDir), filepath.Join(repo.GitDir, spareMarksDir)}
}

// readMarks returns a work tree's marks, newest first.
func readMarks(repo *gitint.Repo, treeDir string) (marks []mark) {
	for _, dir := range marksDirs(repo, treeDir) {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			fields := strings.Split(file.Name(), "+")
			if len(fields) != 6 {
				continue
			}
			m := mark{cause: Cause(fields[0]), session: fields[1], head: fields[2], call: fields[3], path: fields[4]}
			if from, err := strconv.ParseInt(fields[5], 10, 64); err == nil {
				m.from = time.Unix(0, from)
			}
			m.file = filepath.Join(dir, file.Name())
			m.to = modified(m.file)
			marks = append(marks, m)
		}
	}
	slices.SortFunc(marks, func(a, b mark) int { return b.to.Compare(a.to) })
	return marks
}

// markUnwritten notes events that the ledger did not take. since is when it last took any.
func (w watcher) markUnwritten(events []event.Event, since time.Time) (err error) {
	marks := readMarks(w.repo, w.treeDir())
	if i := slices.IndexFunc(marks, func(m mark) bool { return m.session == w.name() && m.cause == Unwritten }); i >= 0 {
		since = later(since, marks[i].to)
	}
	for _, e := range events {
		err = errors.Join(err, w.mark(Unwritten, e, since))
	}
	return err
}

// mark notes the loss of an event that began after from, with what it may have written.
func (w watcher) mark(cause Cause, e event.Event, from time.Time) (err error) {
	const mostMarks, mostPaths = 1000, 50
	like := mark{cause: cause, session: w.name(), head: w.repo.HeadID()}
	if cause == Unscanned {
		like.call = shortHash(e.CallID)
	}
	marks := []mark{like}
	if endsCall(e) && mayWriteUnseen(e) && !e.Scanned {
		marks[0].from = from
	}
	paths := writtenPaths(e)
	for _, name := range paths[:min(len(paths), mostPaths)] {
		like.path = shortHash(name)
		marks = append(marks, like)
	}
	for _, dir := range marksDirs(w.repo, w.treeDir()) {
		err = os.MkdirAll(dir, 0o700)
		for _, m := range marks {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, m.name()), nil, 0o600))
		}
		if err == nil {
			break
		}
	}
	all := readMarks(w.repo, w.treeDir())
	for _, old := range all[min(len(all), mostMarks):] {
		err = errors.Join(err, os.RemoveAll(old.file))
	}
	return err
}

// writtenPaths returns the files that a call is seen to have changed, or that its command line says it changes.
func writtenPaths(e event.Event) (paths []string) {
	if e.Kind == event.Disk || e.Status == event.Started || e.Status == event.Denied {
		return nil
	}
	for _, change := range e.Changes {
		paths = append(paths, change.Path)
	}
	if e.Kind != event.Command || e.Scanned {
		return paths
	}
	steps, _ := shell.Parse(e.Text)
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
