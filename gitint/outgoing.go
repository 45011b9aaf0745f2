package gitint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/internal/diff"
)

// Push is what a pre-push hook is told: the revisions to send, and those of the remote that they replace.
type Push struct{ Tips, Replaced []string }

// Outgoing is the work in a push that no remote has yet.
type Outgoing struct {
	// Patches holds each commit's own change, oldest first, and Messages their messages. A merge's own is its conflict resolution.
	Patches  []diff.Patch
	Messages []string
	// Published are the revisions that remotes are known to have.
	Published []string
}

// Outgoing reads the newest commits of a push. They are bounded, since a first push may hold years of history.
func (r *Repo) Outgoing(push Push) (out Outgoing, err error) {
	const mostCommits = "--max-count=200"
	tracked, err := r.git("rev-parse", "--remotes")
	if err != nil {
		return out, err
	}
	out.Published = slices.Concat(strings.Fields(tracked), push.Replaced)
	revisions := strings.Join(push.Tips, "\n") + "\n"
	for _, id := range out.Published {
		revisions += "^" + id + "\n"
	}
	// A forced push may replace a commit that was never fetched.
	log, err := r.piped(revisions, "log", "-z", "--reverse", mostCommits, "--no-show-signature", "--encoding=UTF-8",
		"--format=%H%n%P%n%ct%n%B", "--ignore-missing", "--stdin", "--")
	for record := range strings.SplitSeq(log, "\x00") {
		if f := strings.SplitN(record, "\n", 4); len(f) == 4 {
			files, err := r.ownChange(f[0], strings.Contains(f[1], " "))
			if err != nil {
				return out, err
			}
			seconds, _ := strconv.ParseInt(f[2], 10, 64)
			out.Patches = append(out.Patches, diff.Patch{Time: time.Unix(seconds, 0), Files: files})
			out.Messages = append(out.Messages, f[3])
		}
	}
	return out, err
}

func (r *Repo) ownChange(id string, isMerge bool) ([]diff.File, error) {
	files, err := r.Between(id+"^", id)
	if !isMerge {
		return files, err
	}
	againstTheirs, errTheirs := r.Between(id+"^2", id)
	return newToBoth(files, againstTheirs), cmp.Or(err, errTheirs)
}

// HasRemote reports whether there is anywhere to push to.
func (r *Repo) HasRemote() bool {
	names, _ := r.git("remote")
	return names != ""
}

// ChangedSince returns the files in which HEAD differs from what it was at a time. It returns none where git keeps no reflog.
func (r *Repo) ChangedSince(then time.Time) []string {
	names, _ := r.git("diff-tree", "-r", "-z", "--name-only", "HEAD@{"+then.UTC().Format("2006-01-02 15:04:05 -0700")+"}", "HEAD", "--")
	return nulFields(names)
}
