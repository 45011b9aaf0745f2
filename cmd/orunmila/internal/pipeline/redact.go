package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/lazy"
	"github.com/orunmila-dev/orunmila/internal/pathlist"
	"github.com/orunmila-dev/orunmila/report"
)

const redactPath = ".orunmila/redact"

// RedactorFor hides secrets, the home folder and the paths in .orunmila/redact.
func RedactorFor(j Judgement) (*report.Redactor, error) { return NewRedactor(j, false) }

// NewRedactor is RedactorFor with a choice about the home folder.
func NewRedactor(j Judgement, keepHome bool) (*report.Redactor, error) {
	paths, err := redactedPaths(j)
	if err != nil {
		return nil, fmt.Errorf("cannot tell what to hide: %w", err)
	}
	options := report.RedactOptions{Paths: paths, Sessions: j.Input.Sessions, Files: j.Files}
	if !keepHome {
		options.Homes = homesIn(j.Input.Sessions)
	}
	return report.NewRedactor(options), nil
}

// redactedPaths joins the lists of this repository and of any other that a transcript worked in.
func redactedPaths(j Judgement) (pathlist.List, error) {
	paths, err := redactedIn(j.Repo, j.bases)
	seen := map[string]bool{"": true}
	if j.Repo != nil {
		seen[j.Repo.Root] = true
	}
	for _, session := range j.Input.Sessions {
		if !seen[session.Root] {
			seen[session.Root] = true
			other, _ := gitint.Find(session.Root) // it may be on another machine
			list, unreadable := redactedIn(other, nil)
			paths, err = append(paths, list...), errors.Join(err, unreadable)
		}
	}
	for _, file := range j.Files { // a bare diff has no base to read
		if file.Path == redactPath || file.OldPath == redactPath {
			removed, _ := pathlist.Read(strings.NewReader(strings.Join(file.Removed(), "\n")))
			paths = append(paths, removed...)
		}
	}
	return paths, err
}

// redactedIn adds the committed lists to the work tree's, so that a change to the list reveals nothing.
func redactedIn(repo *gitint.Repo, bases []string) (pathlist.List, error) {
	paths, err := pathList(repo, "", redactPath)
	mended := len(paths) > 0
	for _, revision := range append([]string{"HEAD"}, bases...) {
		list, unreadable := pathList(repo, revision, redactPath)
		if paths = append(paths, list...); !mended {
			err = cmp.Or(err, unreadable)
		}
	}
	return paths, err
}

func rangeEnds(spec string) []string {
	return slices.DeleteFunc(strings.Split(strings.Replace(spec, "...", "..", 1), ".."), func(end string) bool { return end == "" })
}

var usualHome = lazy.Regexp(`^(?:/home/|/Users/|[A-Za-z]:[/\\]Users[/\\])[^/\\]+`)

// homesIn returns the user's home folder and those that the sessions worked under, which may be another machine's.
func homesIn(sessions []event.Session) []string {
	own, _ := os.UserHomeDir()
	homes := []string{own}
	for _, session := range sessions {
		homes = append(homes, usualHome().FindString(session.Root))
	}
	return homes
}

// JournalRedactor hides secrets, the home folder, and the paths that this repository or any in the journal lists.
func JournalRedactor(store capture.Store) (*report.Redactor, error) {
	roots, err := store.WorkTrees()
	if err != nil {
		return nil, err
	}
	var j Judgement
	j.Repo, _ = gitint.Find(".")
	for _, root := range roots {
		j.Input.Sessions = append(j.Input.Sessions, event.Session{Root: root})
	}
	return RedactorFor(j)
}
