package main

import (
	"bytes"
	"fmt"
	"os"
	"regexp"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/report"
)

const redactPath = ".orunmila/redact"

// redactorFor hides secrets, the home folder and the paths in .orunmila/redact.
func redactorFor(j judgement) (*report.Redactor, error) { return newRedactor(j, false) }

func newRedactor(j judgement, keepHome bool) (*report.Redactor, error) {
	paths, err := redactedPaths(j)
	if err != nil {
		return nil, fmt.Errorf("cannot tell what to hide: %w", err)
	}
	options := report.RedactOptions{Paths: paths, Sessions: j.input.Sessions, Files: j.Files}
	if !keepHome {
		options.Homes = homesIn(j.input.Sessions)
	}
	return report.NewRedactor(options), nil
}

// redactedPaths joins the lists of this repository and of any other that a transcript worked in.
func redactedPaths(j judgement) (paths capture.Fragments, err error) {
	repos, revisions := []*gitint.Repo{j.repo}, []string{""}
	for _, session := range j.input.Sessions {
		if session.Root != "" && (j.repo == nil || session.Root != j.repo.Root) {
			other, _ := gitint.Find(session.Root) // it may be on another machine
			repos = append(repos, other)
		}
	}
	if j.ConfigChanged { // an agent's edit to the list reveals nothing
		revisions = append(revisions, "HEAD")
	}
	for _, repo := range repos {
		for _, revision := range revisions {
			data, err := settingsFile(repo, revision, redactPath)
			if err != nil {
				return nil, err
			}
			list, err := capture.ReadFragments(bytes.NewReader(data))
			if err != nil {
				return nil, err
			}
			paths = append(paths, list...)
		}
	}
	return paths, nil
}

// homesIn returns the user's home folder and those that the sessions worked under, which may be another machine's.
func homesIn(sessions []capture.Session) []string {
	own, _ := os.UserHomeDir()
	homes := []string{own}
	usual := regexp.MustCompile(`^(?:/home/|/Users/|[A-Za-z]:[/\\]Users[/\\])[^/\\]+`)
	for _, session := range sessions {
		homes = append(homes, usual.FindString(session.Root))
	}
	return homes
}

func sayHidden(what string) { fmt.Fprintf(os.Stderr, "orunmila: hid %s\n", what) }
