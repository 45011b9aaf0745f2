// Package settings adds our hooks to agents' config files, and takes them out again.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/orunmila-dev/orunmila/capture/internal/event"
)

// Edit is a reversible change to one file. Both functions get nil for a missing file.
type Edit struct {
	Path string
	Add  func(content []byte) ([]byte, error)
	// Remove may return nil to have the file deleted.
	Remove func(content []byte) ([]byte, error)
}

// undo lets Uninstall restore a file byte for byte, if nobody has changed it since.
type undo struct {
	Original []byte `json:"original"`
	Existed  bool   `json:"existed"`
	Written  string `json:"written"`
}

func (e Edit) undoPath(dir string) string {
	return filepath.Join(dir, event.HashOf([]byte(e.Path))[:32]+".json")
}

func (e Edit) read(undoDir string) (content []byte, saved undo, err error) {
	if content, err = os.ReadFile(e.Path); errors.Is(err, fs.ErrNotExist) {
		return nil, saved, nil
	}
	data, _ := os.ReadFile(e.undoPath(undoDir))
	if json.Unmarshal(data, &saved) != nil || saved.Written != event.HashOf(content) {
		saved = undo{}
	}
	return content, saved, err
}

// Install applies the edit and reports whether the file changed. undoDir keeps the original.
func (e Edit) Install(undoDir string) (bool, error) {
	before, saved, err := e.read(undoDir)
	if err != nil {
		return false, err
	}
	after, err := e.Add(before)
	if err != nil {
		return false, fmt.Errorf("%s is left untouched: %w", e.Path, err)
	}
	if bytes.Equal(before, after) {
		return false, nil
	}
	if saved.Written == "" {
		saved = undo{Original: before, Existed: before != nil}
	}
	saved.Written = event.HashOf(after)
	data, _ := json.Marshal(saved)
	if err := os.MkdirAll(undoDir, 0o700); err != nil {
		return false, err
	}
	if err := os.WriteFile(e.undoPath(undoDir), data, 0o600); err != nil {
		return false, err
	}
	return true, replaceFile(e.Path, after)
}

// Uninstall reverses the edit and reports whether the file changed.
func (e Edit) Uninstall(undoDir string) (bool, error) {
	before, saved, err := e.read(undoDir)
	if err != nil || before == nil {
		return false, err
	}
	if saved.Written != "" && !saved.Existed {
		_ = os.Remove(e.undoPath(undoDir))
		return true, removeFile(e.Path)
	}
	source := before
	if saved.Written != "" {
		source = append([]byte{}, saved.Original...) // Remove still runs: the original may hold an older copy of our hooks
	}
	after, err := e.Remove(source)
	if err != nil {
		return false, fmt.Errorf("%s is left untouched: %w", e.Path, err)
	}
	_ = os.Remove(e.undoPath(undoDir))
	switch {
	case after == nil:
		return true, removeFile(e.Path)
	case bytes.Equal(before, after):
		return false, nil
	}
	return true, replaceFile(e.Path, after)
}

func removeFile(path string) error {
	err := os.Remove(path)
	_ = os.Remove(filepath.Dir(path)) // succeeds only if that leaves it empty
	return err
}

// replaceFile swaps the content in one step, and keeps the file's mode and any link to it.
func replaceFile(path string, content []byte) error {
	mode := fs.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft := path + ".orunmila-new"
	defer os.Remove(draft)
	if err := os.WriteFile(draft, content, mode); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
