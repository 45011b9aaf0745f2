package pipeline

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/gitint"
	"github.com/orunmila-dev/orunmila/internal/diff"
	"github.com/orunmila-dev/orunmila/internal/event"
	"github.com/orunmila-dev/orunmila/internal/gitcall"
	"github.com/orunmila-dev/orunmila/reconcile"
)

const workTree = "the work tree"

// gather reads everything that a request names.
func gather(r Request) (in reconcile.Input, err error) {
	in.LastTurn = r.LastTurn
	bases, err := addChange(r, &in)
	if err != nil {
		return in, err
	}
	if r.MessageFile != "" && (!r.judgesNextCommit() || !r.Repo.Replaying()) {
		description, err := ReadMessage(r.Repo, r.MessageFile)
		if err != nil {
			return in, err
		}
		in.Descriptions = slices.Insert(in.Descriptions, 0, description)
	}
	if in.TestReports, err = readTestReports(r.JUnit); err != nil {
		return in, err
	}
	if err = gatherSessions(r, bases, &in); err != nil {
		return in, err
	}
	if r.AlsoCommitted && isClean(in.Change) && len(in.Descriptions) == 0 {
		keepLatestTurn(&in)
	}
	if willBeJudged := len(in.Descriptions) > 0 && (len(in.Sessions) > 0 || !r.ForCommit); willBeJudged && r.judgesNextCommit() {
		err = allowForAmend(r.Repo, &in.Descriptions[0])
	}
	return in, err
}

func isClean(change *reconcile.Change) bool {
	return change != nil && change.Name == workTree && len(change.Files) == 0
}

// keepLatestTurn puts the latest turn, on its own record, in the place of an empty change.
func keepLatestTurn(in *reconcile.Input) {
	isOfTurn := func(e event.Event) bool {
		return e.Kind == event.Prompt || e.Kind == event.Message || e.Kind == event.Sealed
	}
	isIdle := func(session event.Session) bool { return !slices.ContainsFunc(session.Events, isOfTurn) }
	if active := slices.DeleteFunc(slices.Clone(in.Sessions), isIdle); len(active) > 0 {
		in.Sessions, in.Change, in.LastTurn = active, nil, true
	}
}

// addChange adds the change, if the request has one, and the messages that come with it. It returns the revisions that it follows.
func addChange(r Request, in *reconcile.Input) (bases []string, err error) {
	base := "HEAD"
	switch {
	case r.Range != "" && r.DiffFile != "":
		err = errors.New("give --range or --diff, not both")
	case r.DiffFile == "-" && r.MessageFile == "-":
		err = errors.New("only one of --diff and --message-file can be standard input")
	case r.DiffFile != "":
		in.Change, err = readDiff(r.DiffFile)
	case r.Proposal != nil:
		base, in.Descriptions = r.Proposal.Commits.Base, r.Proposal.Descriptions
		err = addCommits(r.Repo, r.Range, r.Proposal.Commits, in)
	case r.Range != "":
		base, err = gatherRange(r.Repo, r.Range, in)
	case r.Call != nil:
		err = addCall(r.Call, in)
	case r.Push != nil:
		return addPush(r.Repo, *r.Push, in)
	case r.Shelved != nil:
		base, in.Change = r.Shelved.Base, &reconcile.Change{Files: r.Shelved.Files}
	case r.judgesNextCommit():
		in.Change, err = nextCommit(r.Repo, r.ForCommit)
	}
	return []string{base}, err
}

func addCall(call *capture.PlannedCommit, in *reconcile.Input) error {
	files, err := call.Files()
	committer := &reconcile.Committer{Agent: call.Agent, Session: call.Session}
	in.Change = &reconcile.Change{Name: "the commit", Files: files, Committer: committer, OnlyAgentWork: true}
	if err != nil || call.Message == "" || call.Repo.Replaying() {
		return err
	}
	message := reconcile.Description{Name: "the commit message", Text: call.Message}
	if call.Amends {
		message.Replaces = call.Repo.HeadMessage()
		message.Also, err = call.Repo.Between("HEAD^", "HEAD")
	}
	in.Descriptions = append(in.Descriptions, message)
	return err
}

// allowForAmend lets the next commit's message describe HEAD's change too, unless the commit is known to be a new one.
func allowForAmend(repo *gitint.Repo, message *reconcile.Description) (err error) {
	if amends, known := gitcall.Amending(); amends || !known {
		message.Replaces, message.MayBeNew = repo.HeadMessage(), !known
	}
	if message.Replaces != "" {
		message.Also, err = repo.Amended()
	}
	return err
}

func nextCommit(repo *gitint.Repo, forCommit bool) (*reconcile.Change, error) {
	files, err := repo.Staged()
	change := &reconcile.Change{Name: "the staged change", Files: files, WithLatestTurn: !forCommit, OnlyAgentWork: forCommit}
	if err == nil && len(files) == 0 && !forCommit && !repo.Replaying() {
		change.Name = workTree
		change.Files, err = repo.WorkTree()
	}
	var paths []string
	for _, file := range change.Files {
		paths = append(paths, file.Path)
	}
	change.Saved = lastWritten(repo, paths)
	if agent, session, inside := capture.AgentShell(); inside {
		change.Committer = &reconcile.Committer{Agent: agent, Session: session}
	}
	return change, err
}

func lastWritten(repo *gitint.Repo, paths []string) map[string]time.Time {
	times := map[string]time.Time{}
	for _, path := range paths {
		if info, err := os.Lstat(filepath.Join(repo.Root, path)); err == nil {
			times[path] = info.ModTime()
		}
	}
	return times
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
	in.Change = &reconcile.Change{Name: name, Files: commits.Files, Head: commits.Head}
	for _, each := range commits.Commits {
		commit := reconcile.CommitDiff{Name: "commit " + each.ID[:7], Message: each.Message, Merge: each.Merge, ByAgent: ByAgent(each)}
		if !each.Merge {
			// A later commit of the range may have undone this one.
			if commit.Files, err = repo.Between(each.ID+"^", each.ID); err != nil {
				return err
			}
			also := slices.Concat(commit.Files, each.Squashed)
			in.Descriptions = append(in.Descriptions, reconcile.Description{Name: commit.Name, Text: commit.Message, Also: also})
		}
		in.Commits = append(in.Commits, commit)
	}
	in.Receipts, err = repo.Receipts(ReceiptIDs(commits.Commits))
	return err
}

// ReceiptIDs returns the receipts that commits name.
func ReceiptIDs(commits []gitint.Commit) (ids []string) {
	for _, commit := range commits {
		ids = append(ids, reconcile.ReceiptIDs(commit.Message)...)
	}
	return ids
}

// searchTree returns the files that hold each of some names, if the request has a tree and any file does.
func searchTree(r Request, change *reconcile.Change, names []string) map[string][]diff.File {
	holding := map[string][]diff.File{}
	if change == nil || change.Head == "" && !r.judgesNextCommit() {
		return holding
	}
	for _, name := range names {
		if files := r.Repo.Holding(change.Head, name); len(files) > 0 {
			holding[name] = files
		}
	}
	return holding
}
