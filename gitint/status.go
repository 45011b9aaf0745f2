package gitint

import (
	"context"
	"strings"
)

// Dirty is a path that differs from HEAD in the index or the work tree.
type Dirty struct {
	Path     string
	HeadBlob string // empty when HEAD lacks the file
}

// Status returns HEAD's id (empty before the first commit) and the dirty paths.
// It takes no lock, so it cannot get in the way of an agent's own git commands.
func (r *Repo) Status(ctx context.Context) (head string, dirty []Dirty, err error) {
	out, err := r.status(ctx, "--branch", "--no-ahead-behind")
	if err != nil {
		return "", nil, err
	}
	seen := map[string]bool{}
	add := func(path, blob string) {
		if strings.Trim(blob, "0") == "" {
			blob = ""
		}
		// A trailing slash is a nested repository. `git rm --cached` lists a path twice.
		if !strings.HasSuffix(path, "/") && !seen[path] {
			seen[path] = true
			dirty = append(dirty, Dirty{path, blob})
		}
	}
	for record := range strings.SplitSeq(out, "\x00") {
		kind, rest, _ := strings.Cut(record, " ")
		switch kind {
		case "#":
			if id, ok := strings.CutPrefix(rest, "branch.oid "); ok && id != "(initial)" {
				head = id
			}
		case "?":
			add(rest, "")
		case "1":
			if f := strings.SplitN(rest, " ", 8); len(f) == 8 && f[2] != submoduleMode && f[3] != submoduleMode {
				add(f[7], f[5])
			}
		case "u":
			if f := strings.SplitN(rest, " ", 10); len(f) == 10 {
				add(f[9], f[7])
			}
		}
	}
	return head, dirty, nil
}

// Ignored returns the paths that match one of git's ignore rules. A folder ends in a slash, and stands for all that it holds.
func (r *Repo) Ignored(ctx context.Context) (paths []string, err error) {
	out, err := r.status(ctx, "--ignored=matching")
	for record := range strings.SplitSeq(out, "\x00") {
		if path, ok := strings.CutPrefix(record, "! "); ok {
			paths = append(paths, path)
		}
	}
	return paths, err
}

func (r *Repo) status(ctx context.Context, options ...string) (string, error) {
	always := []string{"status", "--porcelain=v2", "-z", "-uall", "--no-renames", "--ignore-submodules=all"}
	return r.run(ctx, nil, append(always, options...)...)
}
