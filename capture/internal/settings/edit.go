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
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/atomicfile"
	"github.com/orunmila-dev/orunmila/internal/event"
)

// Edit is a reversible change to one file. Both functions get nil for a missing file.
type Edit struct {
	Path string
	// Marker is the part of our command line by which it is known again.
	Marker string
	Add    func(content []byte) ([]byte, error)
	// Remove may return nil to have the file deleted.
	Remove func(content []byte) ([]byte, error)
}

// File returns an edit that adds a whole file of our own.
func File(path, marker, content string) Edit {
	return Edit{
		Path: path, Marker: marker,
		Add: func(old []byte) ([]byte, error) {
			if len(old) > 0 && !bytes.Contains(old, []byte(marker)) {
				return nil, errors.New("it was not written by orunmila")
			}
			if string(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))) == content { // as git checks it out on Windows
				return old, nil
			}
			return []byte(content), nil
		},
		Remove: func(old []byte) ([]byte, error) {
			if bytes.Contains(old, []byte(marker)) {
				return nil, nil
			}
			return old, nil
		},
	}
}

// StartingFrom returns the edit with content to stand in for a missing or blank file. A file that Remove reduces to that is deleted.
func (e Edit) StartingFrom(blank string) Edit {
	add, remove := e.Add, e.Remove
	e.Remove = func(content []byte) ([]byte, error) {
		left, err := remove(content)
		emptied := !bytes.Equal(left, content) && slices.Equal(strings.Fields(string(left)), strings.Fields(blank))
		if emptied && !isLink(e.Path) {
			return nil, err
		}
		return left, err
	}
	e.Add = func(content []byte) ([]byte, error) {
		if len(bytes.TrimSpace(bytes.TrimPrefix(content, []byte(byteOrderMark)))) == 0 {
			content = []byte(blank)
		}
		return add(content)
	}
	return e
}

// Program returns how the file now starts orunmila, or "" if it does not.
func (e Edit) Program() string {
	content, _ := os.ReadFile(e.Path)
	before, _, found := bytes.Cut(content, []byte(e.Marker))
	for start := len(before) - 1; found && start > 0; start-- {
		if before[start] == '"' && before[start-1] != '\\' {
			var program string
			_ = json.Unmarshal(append(before[start:], '"'), &program)
			return program
		}
	}
	return ""
}

// Applied reports whether Install would have nothing to add.
func (e Edit) Applied() (bool, error) {
	before, err := os.ReadFile(e.Path)
	if err != nil {
		return false, err
	}
	after, err := e.Add(before)
	return bytes.Equal(before, after), err
}

// undo lets Uninstall restore a file byte for byte, if nobody has changed it since.
type undo struct {
	Original []byte `json:"original"`
	Existed  bool   `json:"existed"`
	Written  string `json:"written"`
	// Folders counts those above the file that were made for it.
	Folders int `json:"folders"`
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
		saved = undo{Folders: saved.Folders}
	}
	return content, saved, err
}

// Install applies the edit and reports whether the file changed. undoDir keeps the original.
func (e Edit) Install(undoDir string) (bool, error) {
	before, saved, err := e.read(undoDir)
	if err != nil {
		return false, err
	}
	if before == nil && isLink(e.Path) {
		return false, fmt.Errorf("%s is left untouched: it links to a file that does not exist", e.Path)
	}
	after, err := e.Add(before)
	if err != nil {
		return false, fmt.Errorf("%s is left untouched: %w", e.Path, err)
	}
	if bytes.Equal(before, after) {
		return false, nil
	}
	if saved.Written == "" {
		saved = undo{Original: before, Existed: before != nil, Folders: max(saved.Folders, missingFolders(e.Path))}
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
	if err != nil {
		return false, err
	} else if before == nil {
		_ = os.Remove(e.undoPath(undoDir))
		return false, nil
	}
	if saved.Written != "" && !saved.Existed {
		_ = os.Remove(e.undoPath(undoDir))
		return true, removeFile(e.Path, saved.Folders)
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
		return true, removeFile(e.Path, max(saved.Folders, 1))
	case bytes.Equal(before, after):
		return false, nil
	}
	return true, replaceFile(e.Path, after)
}

func missingFolders(path string) (count int) {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if _, err := os.Lstat(dir); err == nil {
			break
		}
		count++
	}
	return count
}

func removeFile(path string, folders int) error {
	err := os.Remove(path)
	for range folders {
		if path = filepath.Dir(path); isLink(path) || os.Remove(path) != nil { // it fails unless the folder is empty
			break
		}
	}
	return err
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// replaceFile swaps the content in one step, and keeps the file's mode and any link to it.
func replaceFile(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, content, 0o644)
}
