package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/reconcile"
)

// gather reads everything that the request names.
func (r request) gather(repo *gitint.Repo) (in reconcile.Input, err error) {
	in.LastTurn = r.lastTurn
	base := "HEAD"
	switch {
	case r.commitRange != "" && r.diffFile != "":
		err = errors.New("give --range or --diff, not both")
	case r.diffFile == "-" && r.messageFile == "-":
		err = errors.New("only one of --diff and --message-file can be standard input")
	case r.diffFile != "":
		in.Change, err = readDiff(r.diffFile)
	case r.proposal != nil:
		base, in.Descriptions = r.proposal.commits.Base, r.proposal.descriptions
		err = addCommits(repo, r.commitRange, r.proposal.commits, &in)
	case r.commitRange != "":
		base, err = gatherRange(repo, r.commitRange, &in)
	case r.judgesNextCommit():
		in.Change, err = r.nextCommit(repo)
	}
	if err != nil {
		return in, err
	}
	if r.messageFile != "" && (!r.judgesNextCommit() || !repo.Replaying()) {
		description, err := readDescription(repo, r.messageFile)
		if err != nil {
			return in, err
		}
		in.Descriptions = slices.Insert(in.Descriptions, 0, description)
	}
	if in.TestReports, err = readTestReports(r.junit); err != nil {
		return in, err
	}
	if err = r.gatherSessions(repo, base, &in); err != nil {
		return in, err
	}
	if willBeJudged := len(in.Descriptions) > 0 && (len(in.Sessions) > 0 || !r.forCommit); willBeJudged && r.judgesNextCommit() {
		err = allowForAmend(repo, &in.Descriptions[0])
	}
	return in, err
}

// allowForAmend lets the next commit's message describe HEAD's change too, unless the commit is known to be a new one.
func allowForAmend(repo *gitint.Repo, message *reconcile.Description) (err error) {
	if amends, known := capture.Amending(); amends || !known {
		message.Replaces, message.MayBeNew = repo.HeadMessage(), !known
	}
	if message.Replaces != "" {
		message.Also, err = repo.Amended()
	}
	return err
}

func (r request) nextCommit(repo *gitint.Repo) (*reconcile.Change, error) {
	files, err := repo.Staged()
	change := &reconcile.Change{Name: "the staged change", Files: files, Saved: map[string]time.Time{}, WithLatestTurn: !r.forCommit, OnlyAgentWork: r.forCommit}
	if err == nil && len(files) == 0 && !r.forCommit && !repo.Replaying() {
		change.Name = "the work tree"
		change.Files, err = repo.WorkTree()
	}
	for _, file := range change.Files {
		if info, err := os.Lstat(filepath.Join(repo.Root, file.Path)); err == nil {
			change.Saved[file.Path] = info.ModTime()
		}
	}
	if agent, session, inside := capture.AgentShell(); inside {
		change.Committer = &reconcile.Committer{Agent: agent, Session: session}
	}
	return change, err
}

// gatherRange adds the commits' diff, messages and receipts, and returns their base.
func gatherRange(repo *gitint.Repo, spec string, in *reconcile.Input) (string, error) {
	commits, err := repo.Range(spec)
	if err != nil {
		return "", err
	}
	return commits.Base, addCommits(repo, spec, commits, in)
}

func addCommits(repo *gitint.Repo, name string, commits gitint.Range, in *reconcile.Input) (err error) {
	in.Change = &reconcile.Change{Name: name, Files: commits.Files}
	for _, each := range commits.Commits {
		commit := reconcile.Commit{Name: "commit " + each.ID[:7], Message: each.Message, Merge: each.Merge}
		if !each.Merge {
			// A later commit of the range may have undone this one.
			if commit.Files, err = repo.Between(each.ID+"^", each.ID); err != nil {
				return err
			}
			in.Descriptions = append(in.Descriptions, reconcile.Description{Name: commit.Name, Text: commit.Message, Also: commit.Files})
		}
		in.Commits = append(in.Commits, commit)
	}
	in.Receipts, err = repo.Receipts(receiptIDs(commits.Commits))
	return err
}

func readDiff(name string) (*reconcile.Change, error) {
	data, err := readInput("diff", name)
	if err != nil {
		return nil, err
	}
	files, err := diff.Parse(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("diff %s: %w", name, err)
	}
	return &reconcile.Change{Name: "the diff", Files: files}, nil
}

func readDescription(repo *gitint.Repo, name string) (reconcile.Description, error) {
	data, err := readInput("message", name)
	description := reconcile.Description{Name: "the message", Text: string(data)}
	switch {
	case err != nil:
	case bytes.IndexByte(data, 0) >= 0:
		err = fmt.Errorf("message %s: not text; save it as UTF-8", name)
	case repo != nil && filepath.Base(name) == "COMMIT_EDITMSG":
		description.Name = "the commit message"
		description.Text, err = repo.CleanMessage(description.Text)
	}
	if err == nil && len(description.Text) > largestMessage { // only now, since `commit -v` puts the diff in the file
		err = fmt.Errorf("message %s: larger than %d MiB", name, largestMessage>>20)
	}
	return description, err
}

func readTestReports(patterns []string) (reports []reconcile.TestReport, err error) {
	for _, pattern := range patterns {
		names, err := doublestar.FilepathGlob(pattern, doublestar.WithFilesOnly())
		if err != nil {
			return nil, fmt.Errorf("test reports %s: %w", pattern, err)
		} else if len(names) == 0 {
			return nil, fmt.Errorf("test reports %s: no file matches", pattern)
		}
		for _, name := range names {
			data, err := readInput("test report", name)
			if err != nil {
				return nil, err
			} else if len(data) > largestReport {
				return nil, fmt.Errorf("test report %s: larger than %d MiB", name, largestReport>>20)
			}
			reports = append(reports, reconcile.TestReport{Name: filepath.ToSlash(name), XML: data})
		}
	}
	return reports, nil
}

const (
	largestInput   = 256 << 20
	largestMessage = 1 << 20
	largestReport  = 64 << 20
)

// readInput reads a file that the user named, or standard input for "-", as UTF-8.
func readInput(what, name string) (data []byte, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err == nil {
			defer file.Close()
		}
	}
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), largestInput+1))
	}
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		err = pathError.Err
	} else if len(data) > largestInput {
		err = fmt.Errorf("larger than %d MiB", largestInput>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", what, name, err)
	}
	return data, nil
}
