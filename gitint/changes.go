package gitint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

const submoduleMode = "160000"

// Staged returns what the next commit would add to HEAD. During a merge, rebase,
// cherry-pick or revert that is the conflict resolution alone.
func (r *Repo) Staged() ([]diff.File, error) {
	files, err := r.indexAgainst("HEAD")
	if err != nil && r.revision("HEAD") == "" {
		var empty string
		if empty, err = r.treeOrEmpty("HEAD"); err == nil {
			files, err = r.indexAgainst(empty)
		}
	}
	theirs := r.incoming()
	if err != nil || theirs == "" {
		return files, err
	}
	againstTheirs, err := r.indexAgainst(theirs)
	return newToBoth(files, againstTheirs), err
}

// Amended returns the whole change of the commit that would replace HEAD with what is staged.
func (r *Repo) Amended() ([]diff.File, error) {
	base, err := r.treeOrEmpty("HEAD^")
	if err != nil {
		return nil, err
	}
	return r.indexAgainst(base)
}

func (r *Repo) indexAgainst(base string) ([]diff.File, error) {
	return r.rawDiff("diff-index", "--cached", "--ita-invisible-in-index", base)
}

// Replaying reports whether a merge, rebase, cherry-pick or revert is under way.
func (r *Repo) Replaying() bool { return r.incoming() != "" }

func (r *Repo) incoming() string {
	switch {
	case r.hasState("MERGE_HEAD"):
		return "MERGE_HEAD"
	case r.hasRef("CHERRY_PICK_HEAD"):
		return "CHERRY_PICK_HEAD"
	case r.hasRef("REVERT_HEAD"):
		return r.revision("REVERT_HEAD^")
	case r.hasState("rebase-merge"), r.hasState("rebase-apply"):
		return r.revision("REBASE_HEAD")
	}
	return ""
}

// newToBoth keeps the hunks that add a line which neither side of a merge had.
func newToBoth(ours, theirs []diff.File) (resolved []diff.File) {
	fresh := map[[2]string]bool{}
	for _, file := range theirs {
		for _, line := range file.Added() {
			fresh[[2]string{file.Path, "+" + line}] = true
		}
	}
	for _, file := range ours {
		file.Hunks = slices.DeleteFunc(file.Hunks, func(hunk diff.Hunk) bool {
			return !slices.ContainsFunc(hunk.Lines, func(line string) bool { return fresh[[2]string{file.Path, line}] })
		})
		if len(file.Hunks) > 0 {
			resolved = append(resolved, file)
		}
	}
	return resolved
}

// WorkTree returns every uncommitted change, untracked files included.
func (r *Repo) WorkTree() ([]diff.File, error) {
	_, dirty, err := r.Status(context.Background())
	if err != nil {
		return nil, err
	}
	var files []diff.File
	for _, entry := range dirty {
		before, err := r.Blob(entry.HeadBlob)
		if err != nil {
			return nil, err
		}
		after, err := r.WorkFile(entry.Path)
		gone := errors.Is(err, fs.ErrNotExist)
		switch {
		case gone && entry.HeadBlob == "":
		case gone:
			files = append(files, diff.Compare(entry.Path, diff.Deleted, before, nil))
		case err != nil:
			files = append(files, diff.File{Path: entry.Path, Op: diff.Modified, Opaque: true})
		case entry.HeadBlob == "":
			files = append(files, diff.Compare(entry.Path, diff.Added, nil, after))
		default:
			files = append(files, diff.Compare(entry.Path, diff.Modified, before, after))
		}
	}
	return files, nil
}

// Between returns the change from one revision to another. If from does not
// exist, as the parent of a first commit, every file is new.
func (r *Repo) Between(from, to string) ([]diff.File, error) {
	base, err := r.treeOrEmpty(from)
	if err != nil {
		return nil, err
	}
	return r.rawDiff("diff-tree", "-r", base, to)
}

func (r *Repo) rawDiff(command string, args ...string) ([]diff.File, error) {
	out, err := r.git(slices.Concat([]string{command, "--raw", "-z", "--no-abbrev", "-M"}, args, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	var files []diff.File
	for fields := strings.Split(out, "\x00"); len(fields) > 2; {
		meta := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		if len(meta) != 5 {
			return nil, fmt.Errorf("git %s printed an unexpected record: %q", command, fields[0])
		}
		op, oldPath := diff.Modified, ""
		switch meta[4][0] {
		case 'A':
			op = diff.Added
		case 'D':
			op = diff.Deleted
		case 'R':
			op, oldPath, fields = diff.Renamed, fields[1], fields[1:]
		}
		file := diff.File{Path: fields[1], Op: op, Opaque: true}
		if meta[0] != submoduleMode && meta[1] != submoduleMode && meta[4] != "U" {
			before, errBefore := r.Blob(meta[2])
			after, errAfter := r.Blob(meta[3])
			if err := errors.Join(errBefore, errAfter); err != nil {
				return nil, fmt.Errorf("%s: %w", file.Path, err)
			}
			file = diff.Compare(file.Path, op, before, after)
		}
		file.OldPath = oldPath
		files, fields = append(files, file), fields[2:]
	}
	return files, nil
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
	return nulFields(out), err
}
