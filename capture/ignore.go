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

	"github.com/git-pkgs/gitignore"

	"github.com/orunmila-dev/orunmila/capture/internal/adapter"
	"github.com/orunmila-dev/orunmila/capture/internal/event"
)

// PathList is a list such as .orunmila/ignore, or several appended. A "!" line reaches only into its own list.
type PathList []listFile

// listFile reads each line both as a piece of a path and as a gitignore pattern.
type listFile struct {
	fragments []string
	patterns  *gitignore.Matcher
}

const largestList = 1 << 20

// ReadPathList reads one list.
func ReadPathList(r io.Reader) (PathList, error) {
	data, err := io.ReadAll(io.LimitReader(adapter.Text(r), largestList+1))
	if len(data) > largestList {
		return nil, fmt.Errorf("larger than %d MiB", largestList>>20)
	} else if slices.Contains(data, 0) {
		return nil, errors.New("not text; save it as UTF-8")
	}
	list := listFile{patterns: gitignore.New("")}
	for line := range strings.Lines(strings.NewReplacer("\r", "\n", "\t#", " #").Replace(string(data))) {
		line, _, _ = strings.Cut(line, " #")
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			list.fragments = append(list.fragments, strings.TrimPrefix(filepath.ToSlash(line), "./"))
			list.patterns.AddPatterns([]byte(strings.TrimPrefix(line, "./")), "")
		}
	}
	if len(list.fragments) == 0 {
		return nil, err
	}
	return PathList{list}, err
}

// Match reports whether a path from the repository's root matches the patterns, or holds one of the fragments.
func (l PathList) Match(path string) bool {
	holds := func(fragment string) bool { return strings.Contains("/"+path, fragment) }
	return slices.ContainsFunc(l, func(file listFile) bool {
		return slices.ContainsFunc(file.fragments, holds) || file.patterns.Match(path)
	})
}

// Lines returns the entries as text.
func (l PathList) Lines() (lines []string) {
	for _, file := range l {
		lines = append(lines, file.fragments...)
	}
	return lines
}

const ignoreList = ".orunmila/ignore"

func readIgnoreList(path string) (PathList, error) {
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
	return ReadPathList(file)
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
