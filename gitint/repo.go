// Package gitint reads changes from git and manages git hook files.
//
// git decides which entries changed, because it alone understands every index
// layout. go-git reads the objects and compares their lines.
package gitint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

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

func resolve(base, path string) string {
	path = filepath.FromSlash(strings.TrimSpace(path))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// command inherits the environment: under `commit -a` and `commit PATH` it names the index to read.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "--literal-pathspecs"}, args...)...)
	cmd.Dir = r.Root
	cmd.WaitDelay = time.Second // a filter or monitor that git started may outlive it, and hold its output open
	return cmd
}

func (r *Repo) gitContext(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		if cause, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n"); cause != "" {
			return "", fmt.Errorf("git %s: %s", args[0], cause)
		}
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(out), nil
}

func (r *Repo) git(args ...string) (string, error) {
	return r.gitContext(context.Background(), args...)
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

const originFile = "orunmila-origin"

// SaveOrigin notes where the work tree is, so that its record can follow it if it is moved.
func (r *Repo) SaveOrigin() error {
	return os.WriteFile(filepath.Join(r.GitDir, originFile), []byte(r.Origin()), 0o644)
}

// Origin returns the path under which the work tree's record is kept: where it
// was saved if it has moved since, and otherwise Root. A copy gets a record of its own.
func (r *Repo) Origin() string {
	saved, _ := os.ReadFile(filepath.Join(r.GitDir, originFile))
	if origin := string(saved); origin != r.Root && filepath.IsAbs(origin) {
		if _, stillThere := gitDirAt(origin); !stillThere {
			return origin
		}
	}
	return r.Root
}
