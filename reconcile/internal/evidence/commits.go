package evidence

import (
	"path"
	"slices"
	"strings"
)

// MadeCommit is a commit that an agent's command made in the work tree.
type MadeCommit struct {
	Place
	// Hash is the start of its id, and Subject its first line, if git printed them.
	Hash, Subject string
	Amends        bool
	// Paths are all that it can hold, if the command line names them.
	Paths []string
}

// MayHold reports whether the commit can have taken a file in.
func (c MadeCommit) MayHold(file string) bool {
	return len(c.Paths) == 0 || slices.ContainsFunc(c.Paths, func(named string) bool {
		matches, _ := path.Match(named, file)
		return matches || named == "." || within(file, named)
	})
}

// Commits returns those that are known to have been made, in order.
func (r *Record) Commits() (made []MadeCommit) {
	nth := map[int]int{}
	for _, action := range r.Actions {
		if action.Kind != Commit || action.Name != "git commit" || action.Result != Passed || action.Event.ByPerson {
			continue
		}
		commit, n := MadeCommit{Place: action.Place}, nth[action.At]
		nth[action.At]++
		if printed := commitMade().FindAllString(action.Event.Output, -1); n < len(printed) {
			head, subject, _ := strings.Cut(printed[n], "] ")
			commit.Hash, commit.Subject = head[strings.LastIndex(head, " ")+1:], strings.TrimSpace(subject)
		}
		if r.readCommitStep(&commit, n) {
			made = append(made, commit)
		}
	}
	return made
}

// readCommitStep adds what the line says of its nth commit. It reports false if that was made in another repository.
func (r *Record) readCommitStep(commit *MadeCommit, n int) (isHere bool) {
	here := reader{Record: r}
	for _, s := range parse(commit.Place).steps {
		switch {
		case s.git == "add":
			for _, arg := range s.gitArgs {
				if !strings.HasPrefix(arg, "-") {
					commit.Paths = append(commit.Paths, here.pathFrom(s, arg))
				}
			}
		case s.git == "commit" && n > 0:
			commit.Paths, n = nil, n-1
		case s.git == "commit":
			if commit.Amends = s.hasArg("--amend"); s.hasFlag("a") || s.hasArg("--all") {
				commit.Paths = nil
			}
			dir := "."
			if i := slices.Index(s.Args, "-C"); i == 1 {
				dir = s.Args[i+1]
			}
			return !Outside(here.pathFrom(s, dir)) && !s.hasArg("--dry-run")
		}
	}
	return true // a sealed turn keeps no command line
}
