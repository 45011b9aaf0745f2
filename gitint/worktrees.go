package gitint

import (
	"os"
	"path/filepath"
	"strings"
)

// UngatedMark is a file in a work tree's git folder. Git's hooks serve every work tree, and skip those that have it.
const UngatedMark = "orunmila-ungated"

// WorkTrees returns this work tree, and then the repository's others that are on disk.
func (r *Repo) WorkTrees() ([]*Repo, error) {
	list, err := r.git("worktree", "list", "--porcelain")
	trees := []*Repo{r}
	for line := range strings.Lines(list) {
		if root, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "worktree "); ok {
			tree, _ := Find(root)
			if isAnother := tree != nil && tree.Root != r.Root && exists(filepath.Join(root, ".git")); isAnother {
				trees = append(trees, tree)
			}
		}
	}
	return trees, err
}

// Gated is false once SetGated has exempted the work tree.
func (r *Repo) Gated() bool { return !r.hasState(UngatedMark) }

// SetGated says whether the hooks that the work trees share are to check this one.
func (r *Repo) SetGated(gated bool) error {
	if gated {
		return os.RemoveAll(filepath.Join(r.GitDir, UngatedMark))
	}
	return os.WriteFile(filepath.Join(r.GitDir, UngatedMark), nil, 0o644)
}

// UnmarkOrigin undoes MarkOrigin, unless the work tree has moved and its record is found by the mark alone.
func (r *Repo) UnmarkOrigin() error {
	if r.Origin() != r.Root {
		return nil
	}
	return os.RemoveAll(filepath.Join(r.GitDir, originFile))
}
