// Package gitint reads changes from git and manages git hook files.
//
// git decides which entries changed, because it alone understands every index
// layout. go-git reads the objects and compares their lines.
package gitint

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/gitint/internal/objects"
)

// ErrNoRepository means that a folder is not inside a git work tree.
var ErrNoRepository = errors.New("not inside a git repository")

// Repo is one work tree. Its paths are absolute, with symbolic links resolved.
type Repo struct {
	Root      string
	GitDir    string
	CommonDir string // differs from GitDir in a linked worktree

	objects *objects.Store
}

// Find returns the work tree that holds dir. It starts no process, so agent hooks can afford it.
func Find(dir string) (*Repo, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(start); err == nil {
		start = resolved
	}
	for root := start; ; root = filepath.Dir(root) {
		if gitDir, ok := gitDirAt(root); ok {
			repo := &Repo{Root: root, GitDir: gitDir, CommonDir: gitDir}
			if pointer, err := os.ReadFile(filepath.Join(gitDir, "commondir")); err == nil {
				repo.CommonDir = resolve(gitDir, string(pointer))
			}
			return repo, nil
		}
		if root == filepath.Dir(root) {
			return nil, fmt.Errorf("%s: %w", start, ErrNoRepository)
		}
	}
}

func gitDirAt(root string) (string, bool) {
	dir := filepath.Join(root, ".git")
	if info, err := os.Stat(dir); err == nil && info.Mode().IsRegular() {
		pointer, _ := os.ReadFile(dir)
		dir = resolve(root, strings.TrimPrefix(string(pointer), "gitdir:"))
	}
	_, err := os.Stat(filepath.Join(dir, "HEAD"))
	return dir, err == nil
}

func isWorkTree(root string) bool {
	_, found := gitDirAt(root)
	return found
}

func resolve(base, path string) string {
	path = filepath.FromSlash(strings.TrimSpace(path))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// revision returns the object id that name stands for, or "".
func (r *Repo) revision(name string) string {
	out, _ := r.git("rev-parse", "-q", "--verify", "--end-of-options", name)
	return strings.TrimSpace(out)
}

// treeOrEmpty falls back to the empty tree, whose id depends on the repository's hash function.
func (r *Repo) treeOrEmpty(name string) (string, error) {
	if id := r.revision(name + "^{tree}"); id != "" {
		return id, nil
	}
	out, err := r.git("hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(out), err
}

func (r *Repo) hasState(name string) bool {
	_, err := os.Stat(filepath.Join(r.GitDir, name))
	return err == nil
}

// hasRef starts git only where refs are not files.
func (r *Repo) hasRef(name string) bool {
	return r.hasState(name) || r.hasState("reftable") && r.revision(name) != ""
}
