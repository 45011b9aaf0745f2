package gitint

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// fetchDepths are tried in turn. Most pull requests need only the first.
var fetchDepths = []string{"--depth=64", "--depth=1024", "--unshallow"}

// Usable returns git's reason for refusing the repository, if it does.
func (r *Repo) Usable() error {
	_, err := r.git("rev-parse", "--git-dir")
	return err
}

// Parents returns a commit's parents, also where a shallow clone hides them.
func (r *Repo) Parents(commit string) (parents []string) {
	object, _ := r.git("cat-file", "commit", commit)
	header, _, _ := strings.Cut(object, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if id, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, id)
		}
	}
	return parents
}

// FetchBranch returns the tip of one of origin's branches. Beside an error it returns the last tip that this clone knew, if any.
func (r *Repo) FetchBranch(ctx context.Context, branch string) (string, error) {
	return r.FetchRef(ctx, "refs/heads/"+branch, "refs/remotes/origin/"+branch)
}

// FetchRef is FetchBranch for any of origin's refs, and the ref that tracks it here.
func (r *Repo) FetchRef(ctx context.Context, ref, tracking string) (string, error) {
	err := r.fetchAt(ctx, fetchDepths[0], "+"+ref+":"+tracking)
	return r.revision(tracking), err
}

// FetchHistory makes sure that this clone has two commits, given by id, and all that lies between them and their merge base.
func (r *Repo) FetchHistory(ctx context.Context, a, b string) error {
	for _, depth := range fetchDepths {
		if r.joins(a, b) {
			return nil
		}
		if err := r.fetchAt(ctx, depth, a, b); err != nil {
			return err
		}
	}
	if !r.joins(a, b) {
		return errors.New("they share no history")
	}
	return nil
}

func (r *Repo) fetchAt(ctx context.Context, depth string, refspecs ...string) error {
	args := slices.Clone(quietFetch)
	if r.shallow() {
		args = append(args, depth)
	}
	return r.remote(ctx, slices.Concat(args, []string{"--", "origin"}, refspecs)...)
}

func (r *Repo) shallow() bool {
	_, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil
}

// joins asks for more than a merge base. Where history is cut on either side, git gives a wrong one, or too few commits, without a word.
func (r *Repo) joins(a, b string) bool {
	if _, err := r.git("merge-base", "--end-of-options", a, b); err != nil || !r.shallow() {
		return err == nil
	}
	cut, err := r.git("rev-list", "--max-parents=0", a+"..."+b, "--")
	return err == nil && cut == ""
}
