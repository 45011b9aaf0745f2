// Package scan finds what changed in a work tree between two moments, by content.
package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture/internal/event"
	"github.com/orunmila-dev/orunmila/gitint"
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
	// Dir keeps the last look and the contents of the files that were dirty then.
	Dir string
	// Ignored says which paths to leave out.
	Ignored func(path string) bool
}

// ErrFirstLook means that there was no earlier look to compare with. The next scan has one.
var ErrFirstLook = errors.New("no earlier scan")

// ErrPaused means that no scan was tried, because a recent one passed the Deadline.
var ErrPaused = errors.New("scans are paused")

// Scan returns the changes since the last scan, within the Deadline. With committed set, the
// caller knows that HEAD moved by a commit, whose content then counts as written here.
func (s Scanner) Scan(committed bool) ([]gitint.File, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Deadline)
	defer cancel()
	return s.scanWithin(ctx, committed)
}

func (s Scanner) scanWithin(ctx context.Context, committed bool) (changes []gitint.File, err error) {
	if info, err := os.Stat(s.path(gaveUp)); err == nil && time.Since(info.ModTime()).Abs() < pause {
		return nil, ErrPaused
	}
	last := s.load()
	// A scan that fails must not leave its changes to be blamed on the next call.
	_ = os.Remove(s.path(lastLook))
	now, err := s.look(ctx, last)
	if err == nil {
		changes, err = s.advance(ctx, last, now, committed)
	}
	if err != nil && ctx.Err() != nil {
		err = errors.Join(fmt.Errorf("given up after %v; scans resume in %v", Deadline, pause), s.keepOnly(nil), os.WriteFile(s.path(gaveUp), nil, 0o600))
	}
	return changes, err
}

// Follow is Scan for a caller that has time, and does not know which commands ran. What a checkout
// or a pull brought is left out. After a failure, the next call reports the changes.
func (s Scanner) Follow(ctx context.Context) ([]gitint.File, error) {
	last := s.load()
	now, err := s.look(ctx, last)
	if err != nil {
		return nil, err
	}
	committed := last.Files != nil && last.Head != now.Head && s.Repo.OnlyCommittedSince(last.Head)
	changes, err := s.advance(ctx, last, now, committed)
	if last.Head != now.Head && !committed {
		changes = slices.DeleteFunc(changes, func(change gitint.File) bool {
			_, isDirty := now.Files[change.Path]
			return !isDirty
		})
	}
	return changes, err
}

func (s Scanner) advance(ctx context.Context, last, now snapshot, committed bool) ([]gitint.File, error) {
	if last.Files == nil {
		return nil, cmp.Or(s.save(now), ErrFirstLook)
	}
	changes, err := s.compare(ctx, last, now, committed)
	if err != nil {
		return nil, err
	}
	return changes, s.save(now)
}

func (s Scanner) look(ctx context.Context, last snapshot) (snapshot, error) {
	now := snapshot{Taken: time.Now(), Files: map[string]entry{}, headBlobs: map[string]string{}}
	head, dirty, err := s.Repo.Status(ctx)
	if err = errors.Join(err, os.MkdirAll(s.Dir, 0o700)); err != nil {
		return now, err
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
	content := []byte("\x00" + info.ModTime().String()) // stands in for what is too large or cannot be read
	if info.Size() <= gitint.MaxContent {
		if read, err := s.Repo.WorkFile(path); err == nil {
			content = read
		} else if errors.Is(err, fs.ErrNotExist) {
			return deleted, nil
		}
	}
	found := entry{Path: []byte(path), Size: info.Size(), Modified: info.ModTime(), Hash: event.HashOf(content)}
	if found.Hash == known.Hash {
		return found, nil
	}
	return found, s.keep(found.Hash, content)
}

func (s Scanner) compare(ctx context.Context, last, now snapshot, committed bool) ([]gitint.File, error) {
	candidates := maps.Clone(now.Files)
	maps.Copy(candidates, last.Files)
	maps.DeleteFunc(candidates, func(path string, _ entry) bool { return s.Ignored(path) })
	var changes []gitint.File
	if committed && last.Head != now.Head && now.Head != "" {
		inCommit, err := s.Repo.Between(last.Head, now.Head)
		if err != nil {
			return nil, err
		}
		changes = slices.DeleteFunc(inCommit, func(file gitint.File) bool {
			_, wasDirty := last.Files[file.Path]
			return wasDirty || s.Ignored(file.Path)
		})
	}
	for _, path := range slices.Sorted(maps.Keys(candidates)) {
		before, wasDirty := last.Files[path]
		after, isDirty := now.Files[path]
		if !isDirty {
			var err error
			if after, err = s.examine(path, last); err != nil {
				return nil, err
			}
		}
		if wasDirty && before.Hash == after.Hash {
			continue
		}
		old, err := s.content(before.Hash)
		existed := before.Hash != ""
		if !wasDirty {
			old, err = s.Repo.Blob(now.headBlobs[path])
			existed = now.headBlobs[path] != ""
		}
		current, errNow := s.content(after.Hash)
		if err = errors.Join(err, errNow, ctx.Err()); err != nil {
			return nil, err
		}
		if change, ok := changeOf(path, existed, after.Hash != "", old, current); ok {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func changeOf(path string, existed, exists bool, before, after []byte) (gitint.File, bool) {
	switch {
	case existed && exists:
		change := gitint.Compare(path, gitint.Modified, before, after)
		return change, change.Opaque || len(change.Hunks) > 0
	case exists:
		return gitint.Compare(path, gitint.Added, nil, after), true
	}
	return gitint.Compare(path, gitint.Deleted, before, nil), existed
}
