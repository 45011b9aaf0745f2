// Package scan finds what changed in a work tree between two moments, by content.
package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/statefile"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/secret"
)

// Deadline bounds one scan. Past it the scan is given up.
const Deadline = 2 * time.Second

// pause is how long no scan is tried after one was given up, so that a slow tree does not delay every call.
const pause = time.Minute

// clockGrain is how long after a write a second one can go unnoticed by the file's timestamp.
const clockGrain = 20 * time.Millisecond

// Scanner compares a work tree with its own last look. Its caller keeps two from running at once.
type Scanner struct {
	Repo *gitint.Repo
	// Dir keeps the last looks at the work tree. Name says which of them is this scanner's.
	Dir, Name string
	// Ignored says which paths to leave out.
	Ignored func(path string) bool
	// Recall, if set, returns lines that a file is known to have held. They give removed lines their text.
	Recall func(path string) []string
	// Since, if set, stands in for an earlier look where there is none: the files written since then are compared with HEAD.
	Since time.Time
}

// ErrFirstLook means that there was no earlier look to compare with. The next scan has one.
var ErrFirstLook = errors.New("no earlier scan")

// ErrPaused means that no scan was tried, because a recent one passed the Deadline.
var ErrPaused = errors.New("scans are paused")

// Scan returns the changes since the last scan, within the Deadline. With committed set, the
// caller knows that HEAD moved by a commit, whose content then counts as written here.
// After a failure, the next call reports the changes.
func (s Scanner) Scan(committed bool) ([]diff.File, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Deadline)
	defer cancel()
	return s.scanWithin(ctx, committed)
}

func (s Scanner) pauseFile() string { return filepath.Join(s.Dir, "paused") }

// Resume ends a pause early.
func (s Scanner) Resume() error { return os.RemoveAll(s.pauseFile()) }

func (s Scanner) scanWithin(ctx context.Context, committed bool) (changes []diff.File, err error) {
	if time.Since(statefile.Modified(s.pauseFile())).Abs() < pause {
		return nil, ErrPaused
	}
	last := s.load(s.Name)
	now, err := s.look(ctx, last)
	if err == nil {
		changes, err = s.advance(ctx, last, now, committed)
	}
	if err != nil && ctx.Err() != nil {
		err = errors.Join(fmt.Errorf("given up after %v; scans resume in %v", Deadline, pause), os.WriteFile(s.pauseFile(), nil, 0o600))
	}
	return changes, err
}

// Follow is Scan for a caller that has time, and does not know which commands ran. What a checkout
// or a pull brought is left out.
func (s Scanner) Follow(ctx context.Context) ([]diff.File, error) {
	last := s.load(s.Name)
	now, err := s.look(ctx, last)
	if err != nil {
		return nil, err
	}
	committed := last.Files != nil && last.Head != now.Head && s.Repo.OnlyCommittedSince(last.Head)
	changes, err := s.advance(ctx, last, now, committed)
	if last.Head != now.Head && !committed {
		changes = slices.DeleteFunc(changes, func(change diff.File) bool {
			_, isDirty := now.Files[change.Path]
			return !isDirty
		})
	}
	return changes, err
}

func (s Scanner) advance(ctx context.Context, last, now snapshot, committed bool) ([]diff.File, error) {
	if last.Files == nil && s.Since.IsZero() {
		return nil, cmp.Or(s.save(now), ErrFirstLook)
	}
	if last.Files == nil {
		last = snapshot{Head: now.Head, Files: maps.Clone(now.Files)}
		maps.DeleteFunc(last.Files, func(path string, _ entry) bool { return !ChangedAt(s.Repo, path).Before(s.Since) })
	}
	changes, err := s.compare(ctx, last, now, committed)
	if err != nil {
		return nil, err
	}
	return changes, s.save(now)
}

// ChangedAt returns when a file was last written or, if it is gone, when the nearest folder was.
func ChangedAt(repo *gitint.Repo, path string) time.Time {
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Lstat(filepath.Join(repo.Root, path)); err == nil {
			return info.ModTime()
		}
		if path == filepath.Dir(path) {
			return time.Time{}
		}
	}
}

func (s Scanner) look(ctx context.Context, last snapshot) (snapshot, error) {
	now := snapshot{Taken: time.Now(), Files: map[string]entry{}, headBlobs: map[string]string{}}
	head, dirty, err := s.Repo.Status(ctx)
	if err = errors.Join(err, os.MkdirAll(s.looksDir(), 0o700), os.MkdirAll(s.fingerprintsDir(), 0o700)); err != nil {
		return now, err
	}
	if last.Files == nil {
		last = s.latest()
	}
	now.Head = head
	for _, file := range dirty {
		if s.Ignored(file.Path) {
			continue
		}
		now.headBlobs[file.Path] = file.HeadBlob
		if now.Files[file.Path], err = s.examine(file.Path, last); err != nil {
			return now, err
		}
		if ctx.Err() != nil {
			return now, ctx.Err()
		}
	}
	return now, nil
}

func (s Scanner) examine(path string, last snapshot) (entry, error) {
	info, err := os.Lstat(filepath.Join(s.Repo.Root, path))
	deleted := entry{Path: []byte(path)}
	if err != nil {
		return deleted, nil
	}
	known := last.Files[path]
	if known.Size == info.Size() && known.Modified.Equal(info.ModTime()) && last.Taken.Sub(known.Modified) > clockGrain {
		return known, nil
	}
	content, exists := s.read(path)
	if !exists {
		return deleted, nil
	}
	found := entry{Path: []byte(path), Size: info.Size(), Modified: info.ModTime(), Hash: event.HashOf(content), Lines: known.Lines}
	if found.Hash != known.Hash {
		found.Lines, err = s.keepFingerprints(path, found.Hash, content)
	}
	return found, err
}

// read gives a binary stand-in for a file that is too large, or cannot be read.
func (s Scanner) read(path string) (content []byte, exists bool) {
	info, err := os.Lstat(filepath.Join(s.Repo.Root, path))
	if err != nil {
		return nil, false
	}
	if info.Size() <= diff.MaxContent {
		if content, err := s.Repo.WorkFile(path); err == nil || errors.Is(err, fs.ErrNotExist) {
			return content, err == nil
		}
	}
	return []byte("\x00" + info.ModTime().String()), true
}

func (s Scanner) compare(ctx context.Context, last, now snapshot, committed bool) ([]diff.File, error) {
	candidates := maps.Clone(now.Files)
	maps.Copy(candidates, last.Files)
	maps.DeleteFunc(candidates, func(path string, _ entry) bool { return s.Ignored(path) })
	var changes []diff.File
	if committed && last.Head != now.Head && now.Head != "" {
		inCommit, err := s.Repo.Between(last.Head, now.Head)
		if err != nil {
			return nil, err
		}
		changes = slices.DeleteFunc(inCommit, func(file diff.File) bool {
			_, wasDirty := last.Files[file.Path]
			return wasDirty || s.Ignored(file.Path)
		})
	}
	lastBlobs := sync.OnceValue(func() map[string]string { return s.Repo.BlobsAt(ctx, last.Head) })
	for _, path := range slices.Sorted(maps.Keys(candidates)) {
		before, wasDirty := last.Files[path]
		if after, isDirty := now.Files[path]; wasDirty && isDirty && before.Hash == after.Hash {
			continue
		}
		if !wasDirty && last.Head != now.Head && lastBlobs() != nil {
			// git reset makes a file dirty by moving HEAD, without writing to it.
			if change, err := s.changeTo(path, last, lastBlobs()[path]); err == nil && !isChange(change) {
				continue
			}
		}
		change, err := s.changeTo(path, last, now.headBlobs[path])
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		if isChange(change) {
			changes = append(changes, change)
		}
	}
	for i := range changes {
		if secret.File(changes[i].Path) {
			changes[i] = Withheld(changes[i])
		}
	}
	return changes, nil
}

func isChange(change diff.File) bool {
	return change.From != change.To && (change.Op != diff.Modified || change.Opaque || len(change.Hunks) > 0)
}

// Withheld returns a change without its lines.
func Withheld(change diff.File) diff.File {
	change.Hunks, change.Opaque = nil, true
	return change
}

func (s Scanner) changeTo(path string, last snapshot, headBlob string) (diff.File, error) {
	committed, err := s.Repo.Blob(headBlob)
	current, exists := s.read(path)
	from, to := "", ""
	if exists {
		to = event.HashOf(current)
	}
	before, wasDirty := last.Files[path]
	old, isKnown := committed, true
	switch {
	case wasDirty && (before.Hash == "" || before.Hash == to):
		from, old = before.Hash, nil
	case wasDirty:
		from = before.Hash
		if old, isKnown = s.rebuild(before, committed, current); bytes.Contains(old, []byte(unknownLine)) && s.Recall != nil {
			old, isKnown = s.rebuild(before, committed, current, []byte(strings.Join(s.Recall(path), "\n")+"\n"))
		}
	case headBlob != "":
		from = event.HashOf(committed)
	}
	change := diff.File{Path: path, Op: opBetween(from, to), Opaque: true}
	if isKnown && from != to {
		change = withoutUnknown(diff.Compare(path, change.Op, old, current))
	}
	change.From, change.To = contentID(from), contentID(to)
	return change, err
}

func opBetween(from, to string) diff.Op {
	switch {
	case from == "":
		return diff.Added
	case to == "":
		return diff.Deleted
	}
	return diff.Modified
}

func contentID(hash string) string {
	const digits = 12
	return cmp.Or(hash[:min(len(hash), digits)], "absent")
}

// ContentID identifies a file's content as a scan would: in a revision or, given none, in the work tree.
func ContentID(repo *gitint.Repo, revision, path string) string {
	if revision != "" {
		if content, err := repo.FileAt(revision, path); len(content) > diff.MaxContent {
			return "" // a scan knows so large a file only by its time
		} else if err == nil {
			return contentID(event.HashOf(content))
		}
	} else if content, exists := (Scanner{Repo: repo}).read(path); exists {
		return contentID(event.HashOf(content))
	}
	return contentID("")
}
