package main

import (
	"errors"
	"os"
	"strings"

	"github.com/orunmila-dev/orunmila/capture"
	"github.com/orunmila-dev/orunmila/reconcile"
	"github.com/orunmila-dev/orunmila/report"
)

// gateCall is the gate for an agent whose commits skip git's hooks. It answers the hook before the command.
func gateCall(commit *capture.Commit) (problem error) {
	r := request{forCommit: true, onInvalidPolicy: func(err error) { problem = errors.Join(problem, err) }}
	var text strings.Builder
	refuse := false
	broke := guarded(func() error {
		j, err := r.judgeCall(commit)
		if err != nil {
			return err
		}
		refuse = j.Fails()
		redactor, err := redactorFor(j)
		if err != nil {
			return err
		}
		return report.Text(&text, redactor.Verdict(j.Verdict), report.TextOptions{Commit: true})
	})
	if broke != nil {
		own, _ := r.settings(commit.Repo, "")
		text.WriteString("this commit could not be checked: " + errorText(broke))
		refuse = refuse || own.policy.FailOnError
	}
	if problem != nil {
		text.WriteString("\n" + errorText(problem))
	}
	if text.Len() == 0 {
		return nil
	}
	reply, unrecorded := commit.Reply("orunmila: "+strings.TrimSpace(text.String()), refuse)
	_, err := os.Stdout.Write(reply)
	return errors.Join(problem, broke, unrecorded, err)
}

func (r request) judgeCall(commit *capture.Commit) (judgement, error) {
	files, err := commit.Files()
	if err != nil {
		return judgement{}, err
	}
	committer := &reconcile.Committer{Agent: commit.Agent, Session: commit.Session}
	in := reconcile.Input{Change: &reconcile.Change{Name: "the commit", Files: files, Committer: committer, OnlyAgentWork: true}}
	if commit.Message != "" && !commit.Repo.Replaying() {
		message := reconcile.Description{Name: "the commit message", Text: commit.Message}
		if commit.Amends {
			message.Replaces = commit.Repo.HeadMessage()
			if message.Also, err = commit.Repo.Between("HEAD^", "HEAD"); err != nil {
				return judgement{}, err
			}
		}
		in.Descriptions = append(in.Descriptions, message)
	}
	if err := r.gatherSessions(commit.Repo, "HEAD", &in); err != nil {
		return judgement{}, err
	}
	return r.decide(commit.Repo, in)
}
