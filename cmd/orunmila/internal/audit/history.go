package audit

import (
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile"
)

const (
	// longestSession bounds how far before its last word a session can have made a commit.
	longestSession = 30 * 24 * time.Hour
	// longestWait bounds how long after a session a person's commit is compared with it.
	longestWait = 3 * 24 * time.Hour
	// longestCommit allows for the checks that one command can run before its commit.
	longestCommit = time.Hour
)

// history is what git knows of the audited time.
type history struct {
	// commits are those that the sessions may have had a part in, oldest first.
	commits   []gitint.Logged
	receipted []gitint.Logged
	// change is the diff of the range, if there is one.
	change []diff.File
}

func readHistory(repo *gitint.Repo, spec string, since time.Time, sessions [][]capture.Ref) (h history, err error) {
	own, shared := []string{"--branches", "HEAD"}, []string{"HEAD"}
	if spec != "" {
		commits, err := repo.Range(spec)
		if err != nil {
			return h, err
		}
		own, h.change = []string{commits.Head, "^" + commits.Base}, commits.Files
		shared = own
	}
	withReceipt := []string{"--fixed-strings", "--grep=" + reconcile.ReceiptTrailer + ":"}
	if h.receipted, err = repo.Log(append(withReceipt, shared...)...); err != nil {
		return h, err
	}
	h.receipted = slices.DeleteFunc(h.receipted, func(commit gitint.Logged) bool { return commit.Time.Before(since) })
	if len(sessions) == 0 {
		return h, nil
	}
	oldest := lastWritten(slices.MinFunc(sessions, func(a, b []capture.Ref) int { return lastWritten(a).Compare(lastWritten(b)) }))
	if spec == "" {
		own = append(own, "--since="+oldest.Add(-longestSession).Format(time.RFC3339))
	}
	h.commits, err = repo.Log(own...)
	slices.SortStableFunc(h.commits, func(a, b gitint.Logged) int { return a.Time.Compare(b.Time) })
	return h, err
}

// between returns the commits that were made in [from, to). Git keeps whole seconds.
func (h history) between(from, to time.Time) []gitint.Logged {
	indexOf := func(at time.Time) int {
		return sort.Search(len(h.commits), func(i int) bool { return h.commits[i].Time.Unix() >= at.Unix() })
	}
	return h.commits[indexOf(from):max(indexOf(from), indexOf(to))]
}

// find returns what became of an agent's commit. A rebase changes its id, but not its time or subject.
func (h history) find(made reconcile.MadeCommit) (gitint.Logged, bool) {
	hasHash := func(c gitint.Logged) bool { return made.Hash != "" && strings.HasPrefix(c.ID, made.Hash) }
	if i := slices.IndexFunc(h.commits, hasHash); i >= 0 {
		return h.commits[i], true
	}
	near := h.between(made.Time, made.Time.Add(longestCommit))
	if i := slices.IndexFunc(near, func(c gitint.Logged) bool { return made.HasSubject(c.Subject) }); i >= 0 {
		return near[i], true
	}
	return gitint.Logged{}, false
}
