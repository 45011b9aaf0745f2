// Package pathlist reads lists of paths, such as .orunmila/ignore.
package pathlist

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
	"github.com/orunmila-dev/orunmila/internal/plaintext"
)

// List is a list such as .orunmila/ignore, or several appended. A "!" line reaches only into its own list.
type List []listFile

// listFile reads each line both as a piece of a path and as a gitignore pattern.
type listFile struct {
	fragments []string
	patterns  *gitignore.Matcher
}

const largestList = 1 << 20

// Read reads one list.
func Read(r io.Reader) (List, error) {
	data, err := io.ReadAll(io.LimitReader(plaintext.Reader(r), largestList+1))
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
	return List{list}, err
}

// Match reports whether a path from the repository's root matches the patterns, or holds one of the fragments.
func (l List) Match(path string) bool {
	holds := func(fragment string) bool { return strings.Contains("/"+path, fragment) }
	return slices.ContainsFunc(l, func(file listFile) bool {
		return slices.ContainsFunc(file.fragments, holds) || file.patterns.Match(path)
	})
}

// Lines returns the entries as text.
func (l List) Lines() (lines []string) {
	for _, file := range l {
		lines = append(lines, file.fragments...)
	}
	return lines
}
