package gitint

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Logged is a commit without its content.
type Logged struct {
	ID, Author, Subject string
	// Time is when it was first made, which a rebase keeps.
	Time  time.Time
	Paths []string
}

// Log lists the commits, merges aside, that git's arguments select. A revision that does not exist selects none.
func (r *Repo) Log(selection ...string) (commits []Logged, err error) {
	const recordMark = "\x01"
	options := []string{"log", "-z", "--ignore-missing", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--root", "--name-only",
		"--no-renames", "--format=" + recordMark + "%H%x00%at%x00%an%x00%s"}
	out, err := r.git(slices.Concat(options, selection, []string{"--"})...)
	for record := range strings.SplitSeq("\x00"+strings.TrimSuffix(out, "\x00"), "\x00"+recordMark) {
		if f := strings.Split(record, "\x00"); len(f) >= 4 {
			seconds, _ := strconv.ParseInt(f[1], 10, 64)
			commit := Logged{ID: f[0], Time: time.Unix(seconds, 0).UTC(), Author: f[2], Subject: f[3], Paths: f[4:]}
			if len(commit.Paths) > 0 {
				commit.Paths[0] = strings.TrimPrefix(commit.Paths[0], "\n")
			}
			commits = append(commits, commit)
		}
	}
	return commits, err
}
