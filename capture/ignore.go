package capture

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/event"
)

// Fragments is a list such as .orunmila/ignore: one piece of a path a line, with # comments.
type Fragments []string

// ReadFragments reads such a list.
func ReadFragments(r io.Reader) (Fragments, error) {
	data, err := io.ReadAll(adapter.Text(r))
	var list Fragments
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(line, " #")
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			list = append(list, strings.TrimPrefix(filepath.ToSlash(line), "./"))
		}
	}
	return list, err
}

// Match reports whether a path holds one of the fragments. A leading slash also matches the path's start.
func (f Fragments) Match(path string) bool {
	return slices.ContainsFunc(f, func(fragment string) bool { return strings.Contains("/"+path, fragment) })
}

// ignoredIn returns what scans leave out: the work tree's ignore list, and the ledger's
// folder if it lies inside. Our own settings are always watched.
func ignoredIn(root, ledgerDir string) (func(path string) bool, error) {
	var list Fragments
	file, err := os.Open(filepath.Join(root, ".orunmila", "ignore"))
	if err == nil {
		defer file.Close()
		list, err = ReadFragments(file)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if resolved, err := filepath.EvalSymlinks(ledgerDir); err == nil {
		ledgerDir = resolved
	}
	own := event.Relative(ledgerDir, "", root) + "/"
	return func(path string) bool {
		return strings.HasPrefix(path, own) || list.Match(path) && !strings.HasPrefix(path, ".orunmila/")
	}, err
}
