package sentinel

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/orunmila-dev/orunmila/gitint"
)

var errCannotWatch = errors.New("the folders cannot be watched")

// folders watches each folder of a work tree that is not ignored: fsnotify does not descend by itself.
type folders struct {
	repo      *gitint.Repo
	most      int
	withFiles bool
	// stale means that folders or ignore rules may have changed since the last refresh.
	stale bool

	watcher *fsnotify.Watcher
	skipped func(name string) bool // a folder's name ends in a slash
	count   int
}

func (f *folders) close() {
	if f.watcher != nil {
		_ = f.watcher.Close()
	}
}

// refresh starts afresh, because a watch follows a folder that was renamed and keeps its old name.
func (f *folders) refresh(ctx context.Context, ignored func(string) bool) error {
	names, err := f.repo.Ignored(ctx)
	if err != nil {
		return err
	}
	byGit := map[string]bool{}
	for _, name := range names {
		byGit[name] = true
	}
	f.skipped = func(name string) bool { return byGit[name] || path.Base(name) == ".git" || ignored(name) }
	f.close()
	f.count, f.stale = 0, false
	if f.watcher, err = fsnotify.NewWatcher(); err == nil {
		err = f.watch(".")
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errCannotWatch, err)
	}
	return nil
}

// watch adds a folder before it lists it, so that no new subfolder can slip in between.
func (f *folders) watch(name string) error {
	full := filepath.Join(f.repo.Root, name)
	if _, err := os.Lstat(filepath.Join(full, ".git")); err == nil && name != "." {
		return nil // another repository
	}
	if err := f.watcher.Add(full); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return fmt.Errorf("the system has run out of watches (%w)", err)
	}
	entries, _ := os.ReadDir(full) // if it has just gone, its parent's watch says so
	if f.count++; f.withFiles {
		f.count += len(entries)
	}
	if f.count > f.most {
		return fmt.Errorf("that takes more than %d watches", f.most)
	}
	for _, entry := range entries {
		if child := path.Join(name, entry.Name()); entry.IsDir() && !f.skipped(child+"/") {
			if err := f.watch(child); err != nil {
				return err
			}
		}
	}
	return nil
}

// awaitQuiet sleeps until something changes, and then until nothing has for a while.
func (f *folders) awaitQuiet(ctx context.Context, quiet, longest time.Duration) {
	var settled, overdue <-chan time.Time
	for {
		select {
		case notice := <-f.watcher.Events:
			if !f.matters(notice) {
				continue
			}
		case <-f.watcher.Errors: // the queue overflowed, so notices of new folders may be lost too
			f.stale = true
		case <-settled:
			return
		case <-overdue:
			return
		case <-ctx.Done():
			return
		}
		if settled = time.After(quiet); overdue == nil {
			overdue = time.After(longest)
		}
	}
}

func (f *folders) matters(notice fsnotify.Event) bool {
	name, err := filepath.Rel(f.repo.Root, notice.Name)
	if name = filepath.ToSlash(name); err != nil || notice.Op == fsnotify.Chmod || f.skipped(name) {
		return false
	}
	if path.Base(name) == ".gitignore" || name == ".orunmila/ignore" {
		f.stale = true
	} else if notice.Has(fsnotify.Create) && !f.stale {
		info, err := os.Lstat(notice.Name)
		f.stale = err == nil && info.IsDir()
	}
	return true
}
