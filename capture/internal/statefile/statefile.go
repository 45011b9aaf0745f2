// Package statefile reads and writes the small private files in which hooks keep state. A file that cannot be read is empty.
package statefile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Append adds text to a file, and makes the file and its folder if they are missing.
func Append(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// AppendToLog is Append, but a file of more than largest bytes first replaces PATH.1.
func AppendToLog(path, text string, largest int64) error {
	if info, err := os.Stat(path); err == nil && info.Size() > largest {
		_ = os.Rename(path, path+".1")
	}
	return Append(path, text)
}

// List returns the items of a list file.
func List(path string) []string {
	data, _ := os.ReadFile(path)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}

// SetList replaces the items of a list file.
func SetList(path string, items []string) error {
	return os.WriteFile(path, []byte(listText(items)), 0o600)
}

// AddToList adds items to a list file.
func AddToList(path string, items []string) error { return Append(path, listText(items)) }

func listText(items []string) string { return strings.Join(append(slices.Clip(items), ""), "\x00") }

// Modified returns the zero time for a file that does not exist.
func Modified(path string) (at time.Time) {
	if info, err := os.Stat(path); err == nil {
		at = info.ModTime()
	}
	return at
}

// Names lists a folder, in no order.
func Names(dir string) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(-1)
	return names
}
