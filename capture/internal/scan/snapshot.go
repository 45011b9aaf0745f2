package scan

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// The files in a scanner's folder. The others are contents, named by their hash.
const (
	lastLook = "last.json"
	gaveUp   = "gave-up"
)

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
}

func (s Scanner) path(name string) string { return filepath.Join(s.Dir, name) }

// load returns nil for the files if there was no earlier look, or if its record is damaged.
func (s Scanner) load() snapshot {
	var stored storedSnapshot
	if data, err := os.ReadFile(s.path(lastLook)); err != nil || json.Unmarshal(data, &stored) != nil {
		return snapshot{}
	}
	last := snapshot{Head: stored.Head, Taken: stored.Taken, Files: map[string]entry{}}
	for _, file := range stored.Files {
		last.Files[string(file.Path)] = file
	}
	return last
}

// save stores the look and drops the contents that it does not refer to.
func (s Scanner) save(now snapshot) error {
	needed := map[string]bool{}
	for _, file := range now.Files {
		needed[file.Hash] = true
	}
	data, err := json.Marshal(storedSnapshot{now.Head, now.Taken, slices.Collect(maps.Values(now.Files))})
	return errors.Join(err, s.keepOnly(needed), os.WriteFile(s.path(lastLook), data, 0o600))
}

func (s Scanner) keepOnly(needed map[string]bool) error {
	stored, err := os.ReadDir(s.Dir)
	for _, file := range stored {
		if !needed[file.Name()] {
			if err := os.Remove(s.path(file.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return err
}

// keep stores a content for the next comparison. Of a binary one it keeps only enough to show that it is binary.
func (s Scanner) keep(hash string, content []byte) error {
	const headSize = 1024
	if head := content[:min(len(content), headSize)]; bytes.IndexByte(head, 0) >= 0 {
		content = head
	}
	return os.WriteFile(s.path(hash), content, 0o600)
}

func (s Scanner) content(hash string) ([]byte, error) {
	if hash == "" {
		return nil, nil
	}
	return os.ReadFile(s.path(hash))
}
