package gitint

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// Shelved is work that is in no work tree's files, and can still be committed.
type Shelved struct {
	// Base is the commit that it was made on.
	Base  string
	Files []diff.File
}

// Stashed returns the staged and the whole change of each stash entry, and of what a rebase or merge has stashed in this work tree.
func (r *Repo) Stashed() (work []Shelved, err error) {
	ids, err := r.git("stash", "list", "--format=%H")
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
		id, _ := os.ReadFile(filepath.Join(r.GitDir, name))
		ids += "\n" + string(id)
	}
	for id := range strings.FieldsSeq(ids) {
		// An entry's parents are its base, the index and, if it has any, the untracked files.
		staged, err := r.Between(id+"^", id+"^2")
		if err != nil {
			return nil, err
		}
		whole, err := r.Between(id+"^", id)
		if err == nil && r.revision(id+"^3") != "" {
			var untracked []diff.File
			untracked, err = r.Between(id+"^3^", id+"^3")
			whole = append(whole, untracked...)
		}
		if err != nil {
			return nil, err
		}
		work = append(work, Shelved{id + "^", staged}, Shelved{id + "^", whole})
	}
	return work, nil
}

// Unmerged returns what a squash of each local branch would bring to HEAD.
func (r *Repo) Unmerged() (work []Shelved, err error) {
	if r.revision("HEAD") == "" {
		return nil, nil
	}
	tips, err := r.git("for-each-ref", "--no-merged=HEAD", "--format=%(objectname)", "refs/heads")
	for tip := range strings.FieldsSeq(tips) {
		base, unrelated := r.git("merge-base", "HEAD", tip)
		if base = strings.TrimSpace(base); unrelated != nil {
			continue
		}
		files, err := r.Between(base, tip)
		if err != nil {
			return nil, err
		}
		work = append(work, Shelved{base, files})
	}
	return work, err
}
