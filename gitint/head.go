package gitint

import (
	"os"
	"path/filepath"
	"strings"
)

// HeadID returns the commit that HEAD names, or "" before the first. Unless its branch is packed, that starts no process.
func (r *Repo) HeadID() string {
	head, _ := os.ReadFile(filepath.Join(r.GitDir, "HEAD"))
	if branch, attached := strings.CutPrefix(string(head), "ref: "); attached {
		head, _ = os.ReadFile(resolve(r.CommonDir, branch))
	}
	if id := strings.TrimSpace(string(head)); id != "" && strings.Trim(id, "0123456789abcdef") == "" {
		return id
	}
	return r.revision("HEAD")
}

// PathsBetween returns the paths that differ between two revisions. One that does not exist has no files.
func (r *Repo) PathsBetween(from, to string) ([]string, error) {
	before, err := r.treeOrEmpty(from)
	if err != nil {
		return nil, err
	}
	after, err := r.treeOrEmpty(to)
	if err != nil {
		return nil, err
	}
	out, err := r.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", before, after, "--")
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}
