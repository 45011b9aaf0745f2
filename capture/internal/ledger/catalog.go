package ledger

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// catalogFile is a chain that notes each file's beginning and pruning, so that a file cannot vanish unnoticed.
const catalogFile = "catalog" + Extension

// Listing is a line of the catalog.
type Listing struct {
	// File is GROUP/NAME.jsonl.
	File   string    `json:"file"`
	Time   time.Time `json:"time"`
	Pruned bool      `json:"pruned,omitempty"`
	// Lines and Head say where a pruned file's chain ended.
	Lines int    `json:"lines,omitempty"`
	Head  string `json:"head,omitempty"`
}

func noteInCatalog(path string, listing Listing) error {
	group := filepath.Dir(path)
	listing.File, listing.Time = filepath.Base(group)+"/"+filepath.Base(path), time.Now().UTC()
	return extend(filepath.Join(filepath.Dir(group), catalogFile), &Header{ID: "catalog", Agent: Self}, func(c *chain) error {
		return c.add(Line{Listing: &listing})
	})
}

// Catalog returns the last listing for each file of the ledger in dir, by the file's path.
func Catalog(dir string) (map[string]Listing, error) {
	listings, path := map[string]Listing{}, filepath.Join(dir, catalogFile)
	err := Lines(path, func(_ int, raw []byte) error {
		var line Line
		if json.Unmarshal(raw, &line) == nil && line.Listing != nil && isSessionName(line.Listing.File) {
			listings[filepath.Join(dir, line.Listing.File)] = *line.Listing
		}
		return CheckVersion(path, line.Version)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return listings, nil
	}
	return listings, err
}

// isSessionName keeps an edited catalog from naming a file outside the ledger.
func isSessionName(name string) bool {
	return filepath.IsLocal(name) && strings.Count(name, "/") == 1 && strings.HasSuffix(name, Extension)
}

// Files returns the session files of all groups in dir.
func Files(dir string) (paths []string, err error) {
	groups, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, group := range groups {
		if group.IsDir() && group.Name() != SidecarDir(catalogFile) {
			files, unreadable := FilesOfGroup(filepath.Join(dir, group.Name()))
			paths, err = append(paths, files...), errors.Join(err, unreadable)
		}
	}
	return paths, err
}

// FilesOfGroup returns the session files in one folder.
func FilesOfGroup(group string) (paths []string, err error) {
	files, err := os.ReadDir(group)
	for _, file := range files {
		if strings.HasSuffix(file.Name(), Extension) && file.Type().IsRegular() {
			paths = append(paths, filepath.Join(group, file.Name()))
		}
	}
	return paths, err
}

// Remove deletes a session with its sidecars. The catalog is told first, so an interruption leaves no unexplained gap.
func Remove(path string) error {
	if _, err := ReadHeader(path); errors.Is(err, ErrNewer) {
		return err
	}
	unlock, err := lockSession(path)
	if err != nil {
		return err
	}
	end := readHead(path)
	if err = noteInCatalog(path, Listing{Pruned: true, Lines: end.next, Head: end.hash}); err == nil {
		err = errors.Join(os.RemoveAll(headPath(path)), os.RemoveAll(path))
	}
	if unlock(); err != nil { // Windows cannot remove a lock that is held
		return err
	}
	return os.RemoveAll(SidecarDir(path))
}
