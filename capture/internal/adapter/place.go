package adapter

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/event"
)

// Either returns the work tree's settings folder or, for a global place, the user's.
func (p Place) Either(inProject, ofUser string) string {
	if p.Global {
		return ofUser
	}
	return filepath.Join(p.Root, inProject)
}

// Holds reports whether dir is the work tree, lies in it or is nearby, by its name or through a symbolic link.
func (p Place) Holds(dir string) bool {
	if dir == "" {
		return false
	}
	if p.Origins != nil {
		dir = p.Origins.resolve(dir)
	}
	return slices.Contains(p.Nearby, dir) || event.Inside(dir, p.Root)
}

// Slug is the lossy form of a path that agents use as a folder's name.
func Slug(path string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, path)
}

// Find returns the files below dir that match a pattern, which has forward slashes. It reads only folders that it must.
func Find(dir, pattern string) (found []string) {
	first, rest, deeper := strings.Cut(pattern, "/")
	if !strings.Contains(pattern, "*") {
		return []string{filepath.Join(dir, pattern)}
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if matches, _ := filepath.Match(first, entry.Name()); matches && deeper {
			found = append(found, Find(filepath.Join(dir, entry.Name()), rest)...)
		} else if matches {
			found = append(found, filepath.Join(dir, entry.Name()))
		}
	}
	return found
}

// Origin is what the first bytes of a transcript tell: its session, and the folder where that began.
type Origin struct{ Session, Dir string }

// Select returns the transcripts that began in the work tree. originOf gets the first size bytes of a file not seen before.
func (p Place) Select(paths []string, size int64, originOf func(path string, head []byte) Origin) (found []Transcript) {
	for _, path := range paths {
		origin, known := p.Origins.lookUp(path)
		if !known {
			head, whole := excerpt(path, size)
			if origin = originOf(path, head); origin.Dir != "" || len(head) > 0 && !whole || settled(path) {
				p.Origins.note(path, origin)
			}
		}
		if origin.Session != "" && p.Holds(origin.Dir) {
			found = append(found, Transcript{Session: origin.Session, Path: path})
		}
	}
	return found
}

// settled reports whether a file that names no folder is unlikely ever to do so.
func settled(path string) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) > 30*24*time.Hour
}
