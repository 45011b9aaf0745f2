// Package atomicfile replaces a file in one step, so that no reader sees half of it.
package atomicfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write is Stream for content that is already at hand.
func Write(path string, content []byte, mode fs.FileMode) error {
	return Stream(path, mode, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
}

// Stream keeps the old content unless write succeeds. A file keeps its mode, a new one gets the given mode,
// and a link is replaced, not followed. Writers of one path must take turns: they share a draft, so crashes leave only one behind.
func Stream(path string, mode fs.FileMode, write func(io.Writer) error) error {
	old, err := os.Lstat(path)
	exists := err == nil && old.Mode().IsRegular()
	if exists {
		mode = old.Mode().Perm()
	}
	draftPath := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".new")
	_ = os.Remove(draftPath)
	draft, err := os.OpenFile(draftPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draftPath)
	if exists {
		_ = draft.Chmod(mode) // the umask has narrowed it; some file systems have no modes
	}
	out := bufio.NewWriter(draft)
	if err := errors.Join(write(out), out.Flush(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draftPath, path)
}
