package gitint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// Patches returns what the commits that revisions have gained since a time did to the paths. Merges are left out.
func (r *Repo) Patches(revisions, paths []string, since time.Time) (patches []diff.Patch, err error) {
	paths = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(path string) bool {
		return !filepath.IsLocal(path) || strings.ContainsAny(path, "\r\n")
	})
	if len(paths) == 0 {
		return nil, nil
	}
	input := strings.Join(revisions, "\n") + "\n--\n" + strings.Join(paths, "\n") + "\n"
	out, err := r.piped(input, "log", "--ignore-missing", "--stdin", "--root", "--patch", "--unified=1", "--no-renames",
		"--no-color", "--no-textconv", "--no-ext-diff", "--no-follow", "--no-show-signature", "--src-prefix=a/", "--dst-prefix=b/",
		"--format=%x00%ct", "--since="+since.Add(-time.Second).Format(time.RFC3339))
	if err != nil && r.revision(revisions[0]) == "" { // before the first commit
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, commit := range strings.Split("\n"+out, "\n\x00")[1:] {
		stamp, text, _ := strings.Cut(commit, "\n")
		seconds, _ := strconv.ParseInt(stamp, 10, 64)
		files, err := diff.Parse(strings.NewReader(text + "\n"))
		if err != nil {
			return nil, fmt.Errorf("git log: %w", err)
		}
		patches = append(patches, diff.Patch{Time: time.Unix(seconds, 0), Files: files})
	}
	return patches, nil
}

// CommitTime returns a revision's date, or the zero time if there is no such revision.
func (r *Repo) CommitTime(revision string) time.Time {
	out, _ := r.git("log", "-1", "--no-show-signature", "--format=%cI", revision, "--")
	at, _ := time.Parse(time.RFC3339, strings.TrimSpace(out))
	return at
}
