package scan

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/goccy/go-json"
)

// mostLooks is how many sessions' last looks a work tree keeps.
const mostLooks = 12

// snapshot lists only dirty files: git holds the content of the rest.
type snapshot struct {
	Head  string
	Taken time.Time
	Files map[string]entry

	headBlobs map[string]string
}

// storedSnapshot has a list for its files, since a JSON key cannot hold a name that is not UTF-8.
type storedSnapshot struct {
	Head  string    `json:"head"`
	Taken time.Time `json:"taken"`
	Files []entry   `json:"files"`
}

type entry struct {
	Path     []byte    `json:"path"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	Hash     string    `json:"hash"` // empty for a deleted file
	Lines    int       `json:"lines"`
}

func (s Scanner) looksDir() string { return filepath.Join(s.Dir, "looks") }

// load returns nil for the files if there was no such look, or if its record is damaged.
func (s Scanner) load(name string) snapshot {
	var stored storedSnapshot
	if data, err := os.ReadFile(filepath.Join(s.looksDir(), name)); err != nil || json.Unmarshal(data, &stored) != nil {
		return snapshot{}
	}
	last := snapshot{Head: stored.Head, Taken: stored.Taken, Files: map[string]entry{}}
	for _, file := range stored.Files {
		last.Files[string(file.Path)] = file
	}
	return last
}

func (s Scanner) save(now snapshot) error {
	data, err := json.Marshal(storedSnapshot{now.Head, now.Taken, slices.Collect(maps.Values(now.Files))})
	return errors.Join(err, os.WriteFile(filepath.Join(s.looksDir(), s.Name), data, 0o600))
}

// newestFirst lists a folder. What cannot be listed is not there.
func newestFirst(dir string) (files []fs.FileInfo) {
	entries, _ := os.ReadDir(dir)
	for _, each := range entries {
		if info, err := each.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}

// latest returns the last look by anyone. It spares a new session reading the files that have not changed since.
func (s Scanner) latest() snapshot {
	if names := s.Names(); len(names) > 0 {
		return s.load(names[0])
	}
	return snapshot{}
}

// Names returns those of the latest looks at the work tree, newest first.
func (s Scanner) Names() (names []string) {
	for _, look := range newestFirst(s.looksDir()) {
		names = append(names, look.Name())
	}
	return names
}

// Forget drops this scanner's last look.
func (s Scanner) Forget() error {
	return errors.Join(os.RemoveAll(filepath.Join(s.looksDir(), s.Name)), s.Tidy())
}

// Tidy drops the looks of all but the latest sessions, and the fingerprints that no look needs.
func (s Scanner) Tidy() (err error) {
	needed := map[string]bool{}
	for i, look := range newestFirst(s.looksDir()) {
		if i >= mostLooks {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.looksDir(), look.Name())))
			continue
		}
		for _, file := range s.load(look.Name()).Files {
			needed[file.Hash] = true
		}
	}
	stored, _ := os.ReadDir(s.fingerprintsDir())
	for _, file := range stored {
		if needed[file.Name()] {
			continue
		}
		// Another session's scan may be about to save the look that needs it.
		if info, unknown := file.Info(); unknown == nil && time.Since(info.ModTime()).Abs() > 2*Deadline {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.fingerprintsDir(), file.Name())))
		}
	}
	return err
}
