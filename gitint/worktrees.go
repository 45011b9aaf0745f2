package gitint

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// UngatedFile is a file in a work tree's git folder. Git's hooks serve every work tree, and skip those that have it.
const UngatedFile = "orunmila-ungated"

// WorkTrees returns this work tree, and then the repository's others that are on disk.
func (r *Repo) WorkTrees() []*Repo {
	trees := []*Repo{r}
	for _, root := range r.Siblings() {
		if tree, err := Find(root); err == nil && isWorkTree(root) {
			trees = append(trees, tree)
		}
	}
	return trees
}

// Gated is false once SetGated has exempted the work tree.
func (r *Repo) Gated() bool { return !r.hasState(UngatedFile) }

// RemoveNotes removes what hooks have left in the work tree's git folder.
func (r *Repo) RemoveNotes() error {
	entries, err := os.ReadDir(r.GitDir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "orunmila-") && name != UngatedFile && name != originFile {
			err = errors.Join(err, os.RemoveAll(filepath.Join(r.GitDir, name)))
		}
	}
	return err
}

// SetGated says whether the hooks that the work trees share are to check this one.
func (r *Repo) SetGated(gated bool) error {
	if gated {
		return os.RemoveAll(filepath.Join(r.GitDir, UngatedFile))
	}
	return os.WriteFile(filepath.Join(r.GitDir, UngatedFile), nil, 0o644)
}

const squashMessage = "SQUASH_MSG"

// Squashing reports whether the next commit is that of a squash merge.
func (r *Repo) Squashing() bool { return r.hasState(squashMessage) }

// Took reports whether a file came from what another work tree has checked out: as it is in one of the tips or, given none, staged.
func (r *Repo) Took(path string, other *Repo, tips []string) bool {
	pointer, _ := os.ReadFile(filepath.Join(other.GitDir, "HEAD")) // in a hook, git would answer for this work tree
	head := r.revision(strings.TrimSpace(strings.TrimPrefix(string(pointer), "ref:")))
	if head == "" {
		return false
	}
	if len(tips) == 0 {
		if squashed, err := os.ReadFile(filepath.Join(r.GitDir, squashMessage)); err == nil {
			return strings.Contains(string(squashed), head)
		}
		tips = []string{":0"}
	}
	theirs := r.revision(head + ":" + path)
	return theirs != "" && slices.ContainsFunc(tips, func(tip string) bool { return r.revision(tip+":"+path) == theirs })
}

// Siblings returns the roots of the repository's other work trees. It starts no process.
func (r *Repo) Siblings() (roots []string) {
	if r.GitDir != r.CommonDir && filepath.Base(r.CommonDir) == ".git" {
		roots = append(roots, filepath.Dir(r.CommonDir))
	}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, entry := range linked {
		dir := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		if pointer, err := os.ReadFile(filepath.Join(dir, "gitdir")); err == nil && dir != r.GitDir {
			roots = append(roots, filepath.Dir(resolve(dir, string(pointer))))
		}
	}
	return roots
}
