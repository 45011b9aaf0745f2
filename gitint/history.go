package gitint

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// Commit is one commit of a range.
type Commit struct {
	ID          string
	AuthorEmail string
	Message     string
	Merge       bool
	// Squashed holds the diffs of the commits that were squashed into it. It is for the caller to set.
	Squashed []diff.File
}

// Range is the work that one revision adds to another.
type Range struct {
	Base    string // the merge base
	Head    string
	Files   []diff.File
	Commits []Commit // oldest first
}

// Range reads "A..B". The diff starts at the merge base, so what A gained in the meantime is left out.
func (r *Repo) Range(spec string) (Range, error) {
	from, to, ok := strings.Cut(strings.Replace(spec, "...", "..", 1), "..")
	if !ok {
		return Range{}, fmt.Errorf("range %q: write it as A..B, such as main..HEAD", spec)
	}
	if from == to+"^" && r.revision(from) == "" && r.revision(to+"^{commit}") != "" {
		return r.firstCommit(to)
	}
	var ends [2]string
	for i, name := range []string{cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")} {
		if ends[i] = r.revision(name + "^{commit}"); ends[i] == "" {
			return Range{}, fmt.Errorf("range %q: %q is not a commit in this repository", spec, name)
		}
	}
	base, err := r.git("merge-base", ends[0], ends[1])
	if err != nil {
		return Range{}, fmt.Errorf("range %q: its ends share no history here (in a shallow clone, fetch more of it)", spec)
	}
	return r.readRange(Range{Base: strings.TrimSpace(base), Head: ends[1]}, ends[0]+".."+ends[1])
}

// firstCommit reads the range C^..C of a commit that has no parent.
func (r *Repo) firstCommit(name string) (Range, error) {
	if object, _ := r.git("cat-file", "commit", name); strings.Contains(strings.SplitN(object, "\n\n", 2)[0], "\nparent ") {
		return Range{}, fmt.Errorf("the parent of %s is not here (in a shallow clone, fetch more of it)", name)
	}
	empty, err := r.treeOrEmpty(name + "^")
	if err != nil {
		return Range{}, err
	}
	head := r.revision(name + "^{commit}")
	return r.readRange(Range{Base: empty, Head: head}, head)
}

func (r *Repo) readRange(result Range, revisions string) (_ Range, err error) {
	if result.Files, err = r.Between(result.Base, result.Head); err != nil {
		return Range{}, err
	}
	log, err := r.git("log", "-z", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%P%n%ae%n%B", revisions, "--")
	for record := range strings.SplitSeq(log, "\x00") {
		if f := strings.SplitN(record, "\n", 4); len(f) == 4 {
			result.Commits = append(result.Commits, Commit{ID: f[0], Merge: strings.Contains(f[1], " "), AuthorEmail: f[2], Message: f[3]})
		}
	}
	return result, err
}

// OnlyCommittedSince reports whether HEAD came from the given commit ("" for none) by new
// commits alone, and by no checkout, merge or reset. It is false where git keeps no reflog.
func (r *Repo) OnlyCommittedSince(id string) bool {
	out, err := r.git("log", "--walk-reflogs", "--max-count=100", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
	for line := range strings.Lines(out) {
		reached, action, _ := strings.Cut(line, " ")
		if reached == id {
			return true
		}
		if !strings.HasPrefix(action, "commit") || strings.HasPrefix(action, "commit (merge)") {
			return false
		}
	}
	return err == nil && out != "" && id == ""
}
