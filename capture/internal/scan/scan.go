// Package scan finds what changed in a work tree between two moments, by content.
package scan

import (
	"context"
	"encoding/json"
	"errors"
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

// snapshot lists only dirty files: git holds the content of the rest.
type snapshot struct {
	Head  string           `json:"head"`
	Taken time.Time        `json:"taken"`
	Files map[string]entry `json:"files"`
}

type entry struct {
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	Hash     string    `json:"hash"` // empty for a deleted file
}

// ErrFirstLook means that there was no earlier look to compare with. The next scan has one.
var ErrFirstLook = errors.New("no earlier scan")

// Scan returns the changes since the last scan. With committed set, the caller
// knows that HEAD moved by a commit, whose content then counts as written here.
func (s Scanner) Scan(committed bool) ([]gitint.File, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Deadline)
	defer cancel()
	var last snapshot
	if data, err := os.ReadFile(s.path("last.json")); err == nil && json.Unmarshal(data, &last) != nil {
		last = snapshot{}
	}
	// A scan that fails must not leave its changes to be blamed on the next call.
	_ = os.Remove(s.path("last.json"))
	now, headBlobs, err := s.look(ctx, last)
	if err != nil {
		return nil, err
	}
	var changes []gitint.File
	if last.Files != nil {
		if changes, err = s.compare(ctx, last, now, headBlobs, committed); err != nil {
			return nil, err
		}
	}
	if err := s.save(now); err != nil || last.Files != nil {
		return changes, err
	}
	return nil, ErrFirstLook
}

func (s Scanner) path(name string) string { return filepath.Join(s.Dir, name) }

func (s Scanner) look(ctx context.Context, last snapshot) (snapshot, map[string]string, error) {
	now := snapshot{Taken: time.Now(), Files: map[string]entry{}}
	head, dirty, err := s.Repo.Status(ctx)
	if err = errors.Join(err, os.MkdirAll(s.Dir, 0o700)); err != nil {
		return now, nil, err
	}
	now.Head = head
	headBlobs := map[string]string{}
	for _, file := range dirty {
		if s.Ignored(file.Path) {
			continue
		}
		headBlobs[file.Path] = file.HeadBlob
		if now.Files[file.Path], err = s.examine(file.Path, last); err != nil {
			return now, nil, err
		}
		if ctx.Err() != nil {
			return now, nil, ctx.Err()
		}
	}
	return now, headBlobs, nil
}

func (s Scanner) examine(path string, last snapshot) (entry, error) {
	info, err := os.Lstat(filepath.Join(s.Repo.Root, path))
	if err != nil {
		return entry{}, nil
	}
	known := last.Files[path]
	if known.Size == info.Size() && known.Modified.Equal(info.ModTime()) && last.Taken.Sub(known.Modified) > clockGrain {
		return known, nil
	}
	content := []byte("\x00" + info.ModTime().String()) // stands in for what is too large or cannot be read
	if info.Size() <= gitint.MaxContent {
		if read, err := s.Repo.WorkFile(path); err == nil {
			content = read
		}
	}
	found := entry{Size: info.Size(), Modified: info.ModTime(), Hash: event.HashOf(content)}
	if found.Hash == known.Hash {
		return found, nil
	}
	return found, os.WriteFile(s.path(found.Hash), content, 0o600)
}

func (s Scanner) compare(ctx context.Context, last, now snapshot, headBlobs map[string]string, committed bool) ([]gitint.File, error) {
	candidates := maps.Clone(now.Files)
	maps.Copy(candidates, last.Files)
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
			old, err = s.Repo.Blob(headBlobs[path])
			existed = headBlobs[path] != ""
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

func (s Scanner) content(hash string) ([]byte, error) {
	if hash == "" {
		return nil, nil
	}
	return os.ReadFile(s.path(hash))
}

// save stores the look and drops the contents that it does not refer to.
func (s Scanner) save(now snapshot) error {
	needed := map[string]bool{}
	for _, file := range now.Files {
		needed[file.Hash] = true
	}
	stored, err := os.ReadDir(s.Dir)
	for _, file := range stored {
		if !needed[file.Name()] {
			if err := os.Remove(s.path(file.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	data, errEncode := json.Marshal(now)
	return errors.Join(err, errEncode, os.WriteFile(s.path("last.json"), data, 0o600))
}
