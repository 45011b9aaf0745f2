package capture

import (
	"errors"
	"fmt"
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

const largestList = 1 << 20

// ReadFragments reads such a list.
func ReadFragments(r io.Reader) (Fragments, error) {
	data, err := io.ReadAll(io.LimitReader(adapter.Text(r), largestList+1))
	if len(data) > largestList {
		return nil, fmt.Errorf("larger than %d MiB", largestList>>20)
	} else if slices.Contains(data, 0) {
		return nil, errors.New("not text; save it as UTF-8")
	}
	var list Fragments
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(strings.ReplaceAll(line, "\t#", " #"), " #")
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

const ignoreList = ".orunmila/ignore"

func readIgnoreList(path string) (Fragments, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && !info.Mode().IsRegular() { // to open a pipe would hang the hook
		return nil, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadFragments(file)
}

// ignoredIn returns what scans leave out: the work tree's ignore list, and the ledger's
// folder if it lies inside. Our own settings are always watched.
func ignoredIn(root, ledgerDir string) (func(path string) bool, error) {
	list, err := readIgnoreList(filepath.Join(root, ignoreList))
	if err != nil {
		err = fmt.Errorf("%s: %w", ignoreList, err)
	}
	if resolved, err := filepath.EvalSymlinks(ledgerDir); err == nil {
		ledgerDir = resolved
	}
	own := event.Relative(ledgerDir, "", root) + "/"
	return func(path string) bool {
		return strings.HasPrefix(path, own) || list.Match(path) && !strings.HasPrefix(path, ".orunmila/")
	}, err
}
